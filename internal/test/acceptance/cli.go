package acceptance

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
)

// CLI is the name of a program on PATH that loads providers.
type CLI string

// The CLIs that the provider supports.
const (
	Terraform CLI = "terraform"
	Tofu      CLI = "tofu"
)

// Feature is something that not every CLI, or not every version, can do.
type Feature string

// The features that tests ask for. In a story, each is a condition.
const (
	TestCommand       Feature = "test-command"
	ImportExpressions Feature = "import-expressions"
	Functions         Feature = "functions"
	MoveAcrossTypes   Feature = "move-across-types"
	Ephemeral         Feature = "ephemeral"
	WriteOnly         Feature = "write-only"
	Identity          Feature = "identity"
	Query             Feature = "query"
)

// introduced holds the first version with each feature. A CLI that is not listed lacks it.
var introduced = map[Feature]map[CLI]string{
	TestCommand:       {Terraform: "1.6", Tofu: "1.6"},
	ImportExpressions: {Terraform: "1.6", Tofu: "1.7"},
	Functions:         {Terraform: "1.8", Tofu: "1.7"},
	MoveAcrossTypes:   {Terraform: "1.8", Tofu: "1.10"},
	Ephemeral:         {Terraform: "1.10", Tofu: "1.11"},
	WriteOnly:         {Terraform: "1.11", Tofu: "1.11"},
	Identity:          {Terraform: "1.12"},
	Query:             {Terraform: "1.14"},
}

var installed = map[CLI]func() (*version.Version, error){
	Terraform: sync.OnceValues(Terraform.askVersion),
	Tofu:      sync.OnceValues(Tofu.askVersion),
}

// ForEachCLI runs test as a subtest for each CLI, in turn unless it calls t.Parallel.
func ForEachCLI(t *testing.T, test func(t *testing.T, cli CLI)) {
	t.Helper()
	for _, cli := range []CLI{Terraform, Tofu} {
		t.Run(string(cli), func(t *testing.T) { test(t, cli) })
	}
}

// ForEachCLIGivenTime is [ForEachCLI] for a test in which the CLIs do not differ.
// It leaves OpenTofu to the runs that were given -slow.
func ForEachCLIGivenTime(t *testing.T, test func(t *testing.T, cli CLI)) {
	t.Helper()
	ForEachCLI(t, func(t *testing.T, cli CLI) {
		if cli != Terraform {
			NeedTime(t)
		}
		test(t, cli)
	})
}

// Need skips the test if the CLI on PATH lacks one of the features.
func (c CLI) Need(tb testing.TB, features ...Feature) {
	tb.Helper()
	for _, feature := range features {
		has, err := c.has(feature)
		check(tb, err)
		if !has {
			tb.Skipf("this %s has no %s", c, feature)
		}
	}
}

func (c CLI) has(feature Feature) (bool, error) {
	versions, known := introduced[feature]
	if !known {
		return false, fmt.Errorf("unknown feature %q", feature)
	}
	current, err := installed[c]()
	if err != nil {
		return false, err
	}
	first, ever := versions[c]
	return ever && current.AtLeast(version.MustParseGeneric(first)), nil
}

func (c CLI) askVersion() (*version.Version, error) {
	cmd := exec.Command(string(c), "version", "-json")
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("asking %s for its version: %w", c, err)
	}
	var answer struct {
		Version string `json:"terraform_version"`
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		return nil, err
	}
	return version.ParseGeneric(answer.Version)
}
