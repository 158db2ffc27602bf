package convert

import (
	"errors"
	"fmt"
	"io"
	"os"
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

Status and the metadata that a cluster sets are dropped, and so are hooks that an
install does not run. A Secret's values and their copies are marked sensitive, and
depends_on is added so that one apply works. An object that asks Helm or Argo CD
not to delete it gets deletion_policy = "keep". Your own required_providers block
must name this provider as "kubernetes".

With --tidy, names of other objects become references, a Secret's values become
variables, replicas are left to an autoscaler, and addresses lose kustomize's hash.

With --split, a large CRD stays YAML, in a file beside the .tf that reads it.

Options:
%s
Examples:
  terraform-provider-kubernetes convert -o app.tf manifests/
  helm template shop ./chart | terraform-provider-kubernetes convert -n shop -
  kubectl get deploy,svc -o yaml | terraform-provider-kubernetes convert --import -
  terraform-provider-kubernetes convert --tidy --split -o shop/ manifests/
`

// Streams are the standard streams of a command.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// A command is the parsed command line.
type command struct {
	Options
	paths []string
	help  bool

	output, varFile string
	force           bool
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
	flags.BoolVar(&c.Tidy, "tidy", false, "write other objects' names as references, and a Secret's values as variables")
	flags.StringVar(&c.varFile, "var-file", "", "with --tidy, write the values of the variables to `FILE`")
	flags.BoolVar(&c.Split, "split", false, "write one .tf for each input file, into the folder that -o names")
	flags.StringVarP(&c.output, "output", "o", "", "write to `FILE` instead of standard output")
	flags.BoolVar(&c.force, "force", false, "overwrite FILE if it exists")
	flags.BoolVarP(&c.help, "help", "h", false, "print this help")
	return flags
}

func (c *command) parse(args []string) error {
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if name == "--from-state" {
			return errors.New("--from-state is gone. To move the resources of other providers, run: terraform-provider-kubernetes migrate FOLDER")
		}
		// Terraform's own flags take one dash, but here -output would be read as -o utput.
		if len(name) > 2 && name[0] == '-' && c.flags().Lookup(name[1:]) != nil {
			return fmt.Errorf("write -%s, with two dashes", name)
		}
	}
	flags := c.flags()
	if err := flags.Parse(args); err != nil {
		return err
	}
	if c.paths = flags.Args(); c.help {
		return nil
	}
	return c.check()
}

func (c *command) check() error {
	switch {
	case len(c.paths) == 0:
		return errors.New("name a file, a folder, or - for standard input")
	case c.Split && c.printsOutput():
		return errors.New("--split needs a folder to write to: add -o FOLDER")
	case c.varFile != "" && !c.Tidy:
		return errors.New("--var-file needs --tidy")
	}
	return nil
}

func (c *command) printsOutput() bool {
	return c.output == "" || c.output == standardStream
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
	if err := c.write(result, streams.Out); err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintf(streams.Err, "Warning: %s.\n", warning)
	}
	if result.HoldsSecrets {
		fmt.Fprintln(streams.Err, "Warning: the output holds the values of Secrets. Move them into variables before you commit it.")
	}
	if len(result.Values) > 0 && c.varFile == "" {
		fmt.Fprintln(streams.Err, "Warning: the values of Secrets have become variables, which you must set. --var-file FILE writes them to a file.")
	}
	return nil
}

func (c *command) write(result Result, stdout io.Writer) error {
	var files []output
	switch {
	case c.Split:
		if err := os.MkdirAll(c.output, 0o777); err != nil {
			return err
		}
		files = splitInto(c.output, result)
	case !c.printsOutput():
		files = []output{{path: c.output, content: result.HCL, private: result.HoldsSecrets}}
	}
	if c.varFile != "" {
		files = append(files, output{path: c.varFile, content: result.Values, private: true})
	}
	if err := writeFiles(files, c.force); err != nil || !c.printsOutput() {
		return err
	}
	_, err := stdout.Write(result.HCL)
	return err
}
