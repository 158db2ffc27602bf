package convert

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"terraform-provider-kubernetes/internal/kube/cluster"
)

// The exit statuses of the command line.
const (
	ExitOK      = 0
	ExitFailure = 1 // the input could not be converted, or the output not written
	ExitUsage   = 2 // the arguments make no sense
)

const usage = `Usage: terraform-provider-kubernetes convert [options] PATH...
       terraform-provider-kubernetes convert --from-state [options] [FILE]

Prints one kubernetes_manifest resource for each object in YAML or JSON
manifests, with their key order and comments. It needs no cluster.

A PATH is a file, - for standard input, or a folder, which is searched with
its subfolders for .yaml, .yml and .json files that are not hidden.

Status and the metadata that a cluster sets are dropped, a Secret's values are
marked sensitive, and depends_on is added so that one apply works. Your own
required_providers block must name this provider as "kubernetes".

With --tidy, names of other objects become references, a Secret's values become
variables, replicas are left to an autoscaler, and addresses lose kustomize's hash.

With --split, a large CRD stays YAML, in a file beside the .tf that reads it.

With --from-state, FILE or standard input is the output of "terraform show -json".
Each typed resource of hashicorp/kubernetes and each kubectl_manifest becomes a
kubernetes_manifest and a moved block. The objects are read from the cluster,
which --kubeconfig or the provider's variables, such as KUBE_CONFIG_PATH, name.
A comment on each resource says what it has lost. Run the command in the root
module, whose files show what state does not record.

Options:
%s
Examples:
  terraform-provider-kubernetes convert -o app.tf manifests/
  helm template shop ./chart | terraform-provider-kubernetes convert -n shop -
  kubectl get deploy,svc -o yaml | terraform-provider-kubernetes convert --import -
  terraform-provider-kubernetes convert --tidy --split -o shop/ manifests/
  terraform show -json | terraform-provider-kubernetes convert --from-state -o moved.tf
`

// Streams are the standard streams of a command.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Connect opens a cluster. Where kubeconfig or kubeContext is empty, the environment decides.
type Connect func(kubeconfig, kubeContext string) (Mover, error)

// The flags that suit only one kind of input.
var (
	manifestFlags = []string{"namespace", "import", "var-file", "split"}
	stateFlags    = []string{"module", "kubeconfig", "context"}
)

// A command is the parsed command line.
type command struct {
	Options
	paths []string
	help  bool

	output, varFile string
	force           bool

	fromState                       bool
	module, kubeconfig, kubeContext string
}

// Run carries out the arguments that follow "convert", and returns the exit status.
func Run(args []string, streams Streams, connect Connect) int {
	var c command
	if err := c.parse(args); err != nil {
		fmt.Fprintf(streams.Err, "Error: %v\nRun \"terraform-provider-kubernetes convert --help\" for usage.\n", err)
		return ExitUsage
	}
	if c.help {
		fmt.Fprintf(streams.Out, usage, new(command).flags().FlagUsages())
		return ExitOK
	}
	if err := c.run(streams, connect); err != nil {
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
	flags.BoolVar(&c.Tidy, "tidy", false, "write references and variables where a person would")
	flags.StringVar(&c.varFile, "var-file", "", "with --tidy, write the values of the variables to `FILE`")
	flags.BoolVar(&c.Split, "split", false, "write one .tf for each input file, into the folder that -o names")
	flags.BoolVar(&c.fromState, "from-state", false, "convert the resources of other providers in a state")
	flags.StringVar(&c.module, "module", "", "with --from-state, convert only the module at `ADDRESS`, or \"root\"")
	flags.StringVar(&c.kubeconfig, "kubeconfig", "", "with --from-state, read the cluster that `FILE` names")
	flags.StringVar(&c.kubeContext, "context", "", "with --from-state, use the kubeconfig's context `NAME`")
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
	if c.paths = flags.Args(); c.help {
		return nil
	}
	if c.fromState && len(c.paths) == 0 {
		c.paths = []string{standardStream}
	}
	return c.check(flags)
}

func (c *command) check(flags *pflag.FlagSet) error {
	if at := slices.IndexFunc(manifestFlags, flags.Changed); at >= 0 && c.fromState {
		return fmt.Errorf("--%s is for manifests, and cannot be used with --from-state", manifestFlags[at])
	}
	if at := slices.IndexFunc(stateFlags, flags.Changed); at >= 0 && !c.fromState {
		return fmt.Errorf("--%s needs --from-state", stateFlags[at])
	}
	switch {
	case len(c.paths) == 0:
		return errors.New("name a file, a folder, or - for standard input")
	case c.fromState && len(c.paths) > 1:
		return errors.New("--from-state reads one state: name one file, or none for standard input")
	case c.module != withoutKeys(c.module):
		return fmt.Errorf("--module cannot name an instance, because all instances of a module share its files. "+
			"Write --module %s, which converts them all", withoutKeys(c.module))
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
func (c *command) run(streams Streams, connect Connect) error {
	result, err := c.convert(streams.In, connect)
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

func (c *command) convert(stdin io.Reader, connect Connect) (Result, error) {
	if !c.fromState {
		sources, err := readPaths(c.paths, stdin)
		if err != nil {
			return Result{}, err
		}
		return Convert(sources, c.Options)
	}
	mover, err := connect(c.kubeconfig, c.kubeContext)
	if errors.Is(err, cluster.ErrNoConnection) {
		err = errors.New("--from-state reads the objects from their cluster. Name it with --kubeconfig FILE or KUBE_CONFIG_PATH")
	}
	if err != nil {
		return Result{}, err
	}
	state, err := readFile(c.paths[0], stdin)
	if err != nil {
		return Result{}, err
	}
	return FromState(context.Background(), state, StateOptions{Module: c.module, Tidy: c.Tidy, Folder: "."}, mover)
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
