package migrate

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/pflag"

	"terraform-provider-kubernetes/internal/command/convert"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// Address is this provider's source, unless --source gives another.
const Address = "terraform.local/manifest/kubernetes"

const usage = `Usage: terraform-provider-kubernetes migrate [options] FOLDER...

Rewrites the .tf files of each folder, and of the local modules that it calls,
from hashicorp/kubernetes, hashicorp/helm and kubectl to this provider.
Variables, expressions and comments stay, and each resource gets a moved block.
It reads no state and no cluster. If one file fails, none changes.

What has no safe counterpart stays with its provider, and is listed.
If several folders call one module, name them all.

Options:
%s
Example:
  terraform-provider-kubernetes migrate .
  terraform init -upgrade && terraform plan
`

type command struct {
	folders    []string
	address    string
	diff, help bool
}

// Run carries out the arguments that follow "migrate", and returns the exit status.
func Run(args []string, stdout, stderr io.Writer) int {
	var c command
	flags := c.flags()
	err := flags.Parse(args)
	if c.folders = flags.Args(); slices.Contains(args, "-diff") {
		err = errors.New("write --diff, with two dashes")
	} else if err == nil && len(c.folders) == 0 && !c.help {
		err = errors.New(`name the folder of a root module, such as "."`)
	}
	if err != nil {
		fmt.Fprintf(stderr, "Error: %v\nRun \"terraform-provider-kubernetes migrate --help\" for usage.\n", err)
		return convert.ExitUsage
	}
	if c.help {
		fmt.Fprintf(stdout, usage, flags.FlagUsages())
	} else if err := c.run(stdout, stderr); err != nil {
		fmt.Fprintf(stderr, "Error: %v\nNo file has changed.\n", err)
		return convert.ExitFailure
	}
	return convert.ExitOK
}

func (c *command) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("migrate", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.BoolVar(&c.diff, "diff", false, "print the change, and write nothing")
	flags.StringVar(&c.address, "source", Address, "require this provider from `ADDRESS`")
	flags.BoolVarP(&c.help, "help", "h", false, "print this help")
	return flags
}

func (c *command) run(stdout, stderr io.Writer) error {
	result, err := Migrate(c.folders, c.address)
	if err != nil {
		return err
	}
	if !c.diff {
		if err := source.Write(result.Changes); err != nil {
			return err
		}
		c.report(stdout, result)
		return nil
	}
	for _, change := range result.Changes {
		path := filepath.ToSlash(change.Path)
		if _, err := stdout.Write(diff.Diff("a/"+path, []byte(change.Old), "b/"+path, []byte(change.New))); err != nil {
			return err
		}
	}
	c.report(stderr, result) // The standard output is a patch.
	return nil
}

func (c *command) report(out io.Writer, result Result) {
	verb, paths := "Migrated", []string(nil)
	if c.diff {
		verb = "Would migrate"
	}
	for _, change := range result.Changes {
		paths = append(paths, change.Path)
	}
	if len(paths) == 0 {
		fmt.Fprintln(out, "No file has changed.")
	}
	printList(out, fmt.Sprintf("%s %d of %d resources and data sources, in these files:", verb, result.Migrated, result.Migrated+len(result.Stays)), paths)
	printList(out, "\nThese stay with their old provider, and go on working:", result.Stays)
	printList(out, "\nGood to know:", result.Notices)
	if len(paths) > 0 && !c.diff {
		fmt.Fprintln(out, "\nNext, run \"terraform init -upgrade\" and \"terraform plan\". The plan should add and destroy nothing.\n"+
			"If other folders call these modules, migrate those too.")
	}
}

func printList(out io.Writer, heading string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintln(out, heading)
	}
	for _, line := range lines {
		fmt.Fprintln(out, "  "+line)
	}
}
