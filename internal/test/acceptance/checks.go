package acceptance

import (
	"encoding/base64"
	"encoding/json"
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
	if !s.compile("(?i)" + args[0]).MatchString(s.printed()) {
		s.script.Fatalf("the output lacks /%s/", args[0])
	}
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
	text := s.Read("terraform.tfstate")
	s.lacks("the state", text, args[0])

	var state struct {
		Resources []struct {
			Instances []struct {
				Private []byte `json:"private"`
			} `json:"instances"`
		} `json:"resources"`
	}
	s.script.Check(json.Unmarshal([]byte(text), &state))
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			s.lacks("the private state", string(instance.Private), args[0])
		}
	}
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
	s.equal(s.Live(args[0], args[1], "--namespace", *namespace), want)
}

func (s *story) absent(args []string) {
	s.equal(s.Kubectl("get", args[0], "--ignore-not-found", "--output=name"), "")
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
