// Package review says what a saved plan does to each Kubernetes object. It reads
// only the JSON that Terraform and OpenTofu print for a plan, and needs no cluster.
package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// The exit statuses. Wrong arguments are a failure too, so that a script can trust exitGate.
const (
	exitOK      = 0
	exitFailure = 1
	exitGate    = 2
)

const (
	// defaultLimit fits into a comment on GitHub, which takes 65,536 characters.
	defaultLimit = 60_000
	// defaultLines is about what people still read.
	defaultLines = 200
)

const usage = `Usage: terraform-provider-kubernetes review [options] [FILE]

Prints, as Markdown, what a saved plan does to the objects of each
kubernetes_bundle and kubernetes_manifest. It needs no cluster.

FILE or standard input is the output of "terraform show -json PLAN", of at most %d MiB.

Deletions and replacements come first, and are never left out. Without --limit,
an object's fields are also cut short to keep the review near %d lines.

The actions are %s.
The exit status is 2 if --fail-on finds one, and 1 after any error.

Options:
%s
Examples:
  terraform show -json saved.plan | terraform-provider-kubernetes review
  terraform-provider-kubernetes review --fail-on delete,replace,unknown plan.json
`

// A command is the parsed command line.
type command struct {
	path       string
	size       size
	failOn     []string
	json, help bool
}

// Run carries out the arguments that follow "review", and returns the exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var c command
	if err := c.parse(args); err != nil {
		fmt.Fprintf(stderr, "Error: %v\nRun \"terraform-provider-kubernetes review --help\" for usage.\n", err)
		return exitFailure
	}
	if c.help {
		fmt.Fprintf(stdout, usage, largestPlan>>20, defaultLines, actionNames(), new(command).flags().FlagUsages())
		return exitOK
	}
	r, err := c.read(stdin)
	if err == nil {
		err = c.write(stdout, r)
	}
	if err != nil {
		fmt.Fprintf(stderr, "Error: %v\n", err)
		return exitFailure
	}
	barred := slices.DeleteFunc(r.changes, func(found *change) bool {
		return !slices.Contains(c.failOn, string(found.Action))
	})
	if len(barred) == 0 {
		return exitOK
	}
	if !c.json {
		fmt.Fprintf(stderr, "Stopped by --fail-on: %s.\n", tally(barred))
	}
	return exitGate
}

func (c *command) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("review", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringSliceVar(&c.failOn, "fail-on", nil, "exit with 2 if the plan has one of these `ACTIONS`, as in a,b")
	flags.IntVar(&c.size.characters, "limit", defaultLimit, "print at most `N` characters, or all for 0")
	flags.BoolVar(&c.json, "json", false, "print a list of {address, key, action} instead")
	flags.BoolVarP(&c.help, "help", "h", false, "print this text")
	return flags
}

func (c *command) parse(args []string) error {
	flags := c.flags()
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 1:
		return errors.New("review reads one plan; name one file, or none for standard input")
	case c.size.characters < 0:
		return errors.New("--limit is negative; give a number of characters, or 0 for no limit")
	case flags.Changed("fail-on") && len(c.failOn) == 0:
		return fmt.Errorf("--fail-on names no action; choose from %s", actionNames())
	}
	for i, word := range c.failOn {
		if c.failOn[i] = strings.TrimSpace(word); !slices.Contains(actions, action(c.failOn[i])) {
			return fmt.Errorf("--fail-on names %q, which is no action; choose from %s", word, actionNames())
		}
	}
	if c.path = flags.Arg(0); !flags.Changed("limit") {
		c.size.lines = defaultLines
	}
	return nil
}

func (c *command) read(input io.Reader) (review, error) {
	if c.path != "" && c.path != "-" {
		file, err := os.Open(c.path)
		if err != nil {
			return review{}, err
		}
		defer file.Close()
		input = file
	}
	p, err := readPlan(input)
	if err != nil {
		return review{}, err
	}
	return reviewOf(p), nil
}

func (c *command) write(out io.Writer, r review) error {
	if !c.json {
		_, err := io.WriteString(out, markdown(r, c.size))
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(append([]*change{}, r.changes...))
}
