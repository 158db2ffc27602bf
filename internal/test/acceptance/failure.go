package acceptance

import (
	"regexp"
	"strings"
	"testing"
)

var (
	// blamesProvider is how the CLIs report a provider that broke the protocol's rules.
	blamesProvider = regexp.MustCompile(`(?i)\binconsistent|bug in the provider`)

	// errorFrame finds what an error holds whatever its cause: the word Error,
	// the step and the object, and the place in the configuration.
	errorFrame = regexp.MustCompile(`(?m)^(Error:( Cannot \w+ \w+ \S+$)?| +(with \S+,$|on \S+ line \d+.*|\d+: .*))`)

	// A story runs a CLI with exec to put it in the background, and has its output after wait.
	failsInBackground = regexp.MustCompile(`(?ms)^! exec \$TF [^\n]*&$.*?^wait\n(\w*)`)
)

// vet ends the test if a CLI blames the provider, whichever way the command was meant to end.
func (w *Workspace) vet(result Result) {
	w.tb.Helper()
	if blame := blamesProvider.FindString(result.Printed()); blame != "" {
		w.tb.Fatalf("the output holds %q%s", blame, w.unlogged(result))
	}
}

// namesCause reports whether a pattern tells this failure from any other of the same resources.
func namesCause(pattern *regexp.Regexp, failure Result) bool {
	frame := strings.Join(errorFrame.FindAllString(failure.Stderr, -1), " ")
	return pattern.MatchString(fold(failure.Stderr)) && !pattern.MatchString(fold(frame))
}

// ignoresBackgroundFailure reports whether a script waits for a CLI to fail, and does not look at why.
func ignoresBackgroundFailure(script string) bool {
	for _, match := range failsInBackground.FindAllStringSubmatch(script, -1) {
		if match[1] != "prints" {
			return true
		}
	}
	return false
}

const nameTheCause = `a command that must fail needs a "prints" after it whose pattern matches the cause in its error, and not just the object or the place`

// record makes a result the one that prints and hides look at.
func (s *story) record(result Result) {
	if s.unexplained {
		s.script.Fatalf("before this line, %s", nameTheCause)
	}
	s.last, s.unexplained = &result, result.Code == ExitError
}

// catchUp takes in what testscript's own commands have printed since the story's last one.
func (s *story) catchUp() {
	latest := s.latestOutput()
	if latest == s.seen {
		return
	}
	s.seen = latest
	s.vet(latest)
	if errorFrame.MatchString(latest.Stderr) {
		s.record(latest)
	}
}

// finish catches a failure that no later command is left to catch.
func (s *story) finish() {
	if s.unexplained && !s.tb.Failed() {
		s.tb.Errorf("at the story's end: %s", nameTheCause)
	}
}

func (s *story) latestOutput() Result {
	return Result{Stdout: s.script.ReadFile("stdout"), Stderr: s.script.ReadFile("stderr")}
}

// WantError requires that the error about the object of that name matches a pattern.
func WantError(t *testing.T, result Result, name, pattern string) {
	t.Helper()
	summary := regexp.MustCompile(`^Cannot \w+ \w+ (\S+/)?` + regexp.QuoteMeta(name) + ` `)
	for text := range strings.SplitSeq(result.Printed(), "Error: ") {
		if summary.MatchString(text) {
			if !regexp.MustCompile("(?i)" + pattern).MatchString(text) {
				t.Errorf("the error lacks /%s/: %s", pattern, text)
			}
			return
		}
	}
	t.Errorf("no error is about %s:\n%s", name, result.Stderr)
}
