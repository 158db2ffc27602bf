package acceptance

import (
	"encoding/base64"
	"flag"
	"regexp"
	"slices"
	"strings"
)

func (s *story) equal(got, want string) {
	if got != want {
		s.script.Fatalf("got %q, want %q", got, want)
	}
}

func (s *story) prints(args []string) {
	pattern := s.compile("(?i)" + args[0])
	if !pattern.MatchString(s.printed()) {
		s.script.Fatalf("the output lacks /%s/", args[0])
	}
	s.unexplained = s.unexplained && !namesCause(pattern, *s.last)
}

func (s *story) hides(args []string) {
	s.lacks("the output", s.printed(), args[0])
}

func (s *story) printed() string {
	if s.last == nil {
		s.script.Fatalf("the CLI has not run yet")
	}
	return s.last.Printed()
}

func (s *story) state(addresses []string) {
	slices.Sort(addresses)
	s.equal(strings.Join(s.State(), " "), strings.Join(addresses, " "))
}

func (s *story) neverStored(args []string) {
	s.lacks("the state", s.withPrivateParts([]byte(s.Read(StateFileName))), args[0])
}

func (s *story) inPlan(args []string) {
	if !s.compile(args[1]).MatchString(s.unpackPlan(args[0])) {
		s.script.Fatalf("the saved plan lacks /%s/", args[1])
	}
}

func (s *story) notInPlan(args []string) {
	s.lacks("the saved plan", s.unpackPlan(args[0]), args[1])
}

func (s *story) live(args []string) {
	flags := newFlags()
	namespace := flags.String("n", s.Namespace, "the object's namespace")
	encoded := flags.Bool("base64", false, "the live value is the wanted one in base64")
	args = s.parse(flags, args, 3)
	want := args[2]
	if *encoded {
		want = base64.StdEncoding.EncodeToString([]byte(want))
	}
	s.equal(s.liveIn(*namespace, args[0], args[1]), want)
}

func (s *story) absent(args []string) {
	if s.exists(args[0]) {
		s.script.Fatalf("the cluster has %s", args[0])
	}
}

func (s *story) lacks(what, text, pattern string) {
	if match := s.compile(pattern).FindStringSubmatch(text); match != nil {
		s.script.Fatalf("%s holds %q", what, match[0])
	}
}

func (s *story) compile(pattern string) *regexp.Regexp {
	compiled, err := regexp.Compile(pattern)
	s.script.Check(err)
	return compiled
}

func newFlags() *flag.FlagSet {
	return flag.NewFlagSet("", flag.ContinueOnError)
}

// parse returns the count arguments that must follow a command's flags.
func (s *story) parse(flags *flag.FlagSet, args []string, count int) []string {
	s.script.Check(flags.Parse(args))
	if flags.NArg() != count {
		s.script.Fatalf("wrong number of arguments")
	}
	return flags.Args()
}
