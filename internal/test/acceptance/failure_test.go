package acceptance

import (
	"regexp"
	"testing"
)

func TestOnlyACauseExplainsAFailure(t *testing.T) {
	failure := Result{Stdout: "  - finalizers = [\"example.com/hold\"]\n", Stderr: `
Error: Cannot update Deployment shop/web

  with kubernetes_manifest.it,
  on main.tf line 2, in resource "kubernetes_manifest" "it":
   2:   timeouts { update = "10s" }

The field spec.selector is
immutable.

Error: Invalid count argument
`}
	for pattern, want := range map[string]bool{
		"selector is immutable":  true,
		"web .* immutable":       true,
		"Invalid count argument": true,
		".":                      false,
		"Error":                  false,
		"Error:.*web":            false,
		"Cannot update":          false,
		"main.tf line 2":         false,
		"kubernetes_manifest.it": false,
		"timeouts":               false,
		"example.com/hold":       false,
	} {
		if got := namesCause(regexp.MustCompile(pattern), failure); got != want {
			t.Errorf("/%s/ names the cause: %t, want %t", pattern, got, want)
		}
	}
}

func TestAFailureInTheBackgroundMustBeLookedAt(t *testing.T) {
	const fails = "! exec $TF apply &\nkubectl get pods\nwait\n"
	for script, want := range map[string]bool{
		"exec $TF apply &\nwait\n":     false,
		fails + "prints cause\n":       false,
		fails + "stderr cause\n":       true,
		fails:                          true,
		fails + "state\n":              true,
		fails + "prints one\n" + fails: true,
	} {
		if got := ignoresBackgroundFailure(script); got != want {
			t.Errorf("got %t, want %t for:\n%s", got, want, script)
		}
	}
}
