package convert

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

// The exit statuses of the command line.
const (
	ExitOK      = 0
	ExitFailure = 1 // the input could not be converted, or the output not written
	ExitUsage   = 2 // the arguments make no sense
)

const usage = `Usage: terraform-provider-kubernetes convert [options] PATH...

Prints one kubernetes_manifest resource for each object in YAML or JSON
manifests, with their key order and comments. It needs no cluster.

A PATH is a file, - for standard input, or a folder, which is searched with
its subfolders for .yaml, .yml and .json files that are not hidden.

Status and the metadata that a cluster sets are dropped, a Secret's values are
marked sensitive, and depends_on is added so that one apply works. Your own
required_providers block must name this provider as "kubernetes".

Options:
%s
Examples:
  terraform-provider-kubernetes convert -o app.tf manifests/
  helm template shop ./chart | terraform-provider-kubernetes convert -n shop -
  kubectl get deploy,svc -o yaml | terraform-provider-kubernetes convert --import -
`

// Streams are the standard streams of a command.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// A command is the parsed command line.
type command struct {
	Options
	paths  []string
	output string
	force  bool
	help   bool
}

// Run carries out the arguments that follow "convert", and returns the exit status.
func Run(args []string, streams Streams) int {
	var c command
	if err := c.parse(args); err != nil {
		fmt.Fprintf(streams.Err, "Error: %v\nRun \"terraform-provider-kubernetes convert --help\" for usage.\n", err)
		return ExitUsage
	}
	if c.help {
		fmt.Fprintf(streams.Out, usage, new(command).flags().FlagUsages())
		return ExitOK
	}
	if err := c.run(streams); err != nil {
		fmt.Fprintf(streams.Err, "Error: %v\n", err)
		return ExitFailure
	}
	return ExitOK
}

func (c *command) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("convert", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVarP(&c.Namespace, "namespace", "n", "", "put objects that name no namespace into `NS`")
	flags.BoolVar(&c.Import, "import", false, "add an import block for each object")
	flags.StringVarP(&c.output, "output", "o", "", "write to `FILE` instead of standard output")
	flags.BoolVar(&c.force, "force", false, "overwrite FILE if it exists")
	flags.BoolVarP(&c.help, "help", "h", false, "print this help")
	return flags
}

func (c *command) parse(args []string) error {
	// Terraform's own flags take one dash, but here -output would be read as -o utput.
	for _, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); len(name) > 2 && name[0] == '-' && c.flags().Lookup(name[1:]) != nil {
			return fmt.Errorf("write -%s, with two dashes", name)
		}
	}
	flags := c.flags()
	if err := flags.Parse(args); err != nil {
		return err
	}
	if c.paths = flags.Args(); len(c.paths) == 0 && !c.help {
		return errors.New("name a file, a folder, or - for standard input")
	}
	return nil
}

// run writes nothing until all of the input has been converted.
func (c *command) run(streams Streams) error {
	sources, err := readPaths(c.paths, streams.In)
	if err != nil {
		return err
	}
	result, err := Convert(sources, c.Options)
	if err != nil {
		return err
	}
	if c.output == "" || c.output == standardStream {
		_, err = streams.Out.Write(result.HCL)
	} else {
		err = writeFile(c.output, result, c.force)
	}
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintf(streams.Err, "Warning: %s.\n", warning)
	}
	if result.HoldsSecrets {
		fmt.Fprintln(streams.Err, "Warning: the output holds the values of Secrets. Move them into variables before you commit it.")
	}
	return nil
}
