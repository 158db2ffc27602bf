package convert_test

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"terraform-provider-kubernetes/internal/command/convert"
)

var update = flag.Bool("update", false, "write the actual output into the scripts in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"convert": func() {
		os.Exit(convert.Run(os.Args[1:], convert.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
	}})
}

func TestCommand(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true})
}

// endless is input that would fill any memory if it were read to its end.
type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	var out, errs strings.Builder
	status := convert.Run([]string{"-"}, convert.Streams{In: endless{}, Out: &out, Err: &errs})
	if status != convert.ExitFailure || out.Len() > 0 || !strings.Contains(errs.String(), "standard input: the text is larger than 64 MiB") {
		t.Errorf("got status %d, output %q and errors %q", status, &out, &errs)
	}
}

func TestOverwrittenFileWithSecretsBecomesPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "app.tf")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o644)); err != nil {
		t.Fatal(err)
	}
	secret := strings.NewReader("{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}}")
	status := convert.Run([]string{"--force", "-o", path, "-"}, convert.Streams{In: secret, Err: io.Discard})
	if info, err := os.Stat(path); status != convert.ExitOK || err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got status %d, the file %v and %v", status, info, err)
	}
}
