package convert_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"terraform-provider-kubernetes/internal/command/convert"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

var update = flag.Bool("update", false, "write the actual output into the scripts in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"convert": func() {
		os.Exit(convert.Run(os.Args[1:], convert.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, connect))
	}})
}

// quotedMover finds each object in the state itself, under "live". The guides' stories read a real cluster.
type quotedMover struct{}

func connect(string, string) (convert.Mover, error) { return quotedMover{}, nil }

func (quotedMover) Move(_ context.Context, _ string, state []byte) (tree.Object, error) {
	var values struct{ Live string }
	if err := json.Unmarshal(state, &values); err != nil || values.Live == "" {
		return nil, errors.New("it does not exist")
	}
	return stream.ReadObject(values.Live)
}

func TestCommand(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true})
}

// endless is input that would fill any memory if it were read to its end.
type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	var out, errs strings.Builder
	status := convert.Run([]string{"-"}, convert.Streams{In: endless{}, Out: &out, Err: &errs}, nil)
	if status != convert.ExitFailure || out.Len() > 0 || !strings.Contains(errs.String(), "standard input: the text is larger than 64 MiB") {
		t.Errorf("got status %d, output %q and errors %q", status, &out, &errs)
	}
}
