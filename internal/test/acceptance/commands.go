package acceptance

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

// command is a word of the stories' language. The package's comment explains each.
type command struct {
	minArgs, maxArgs int
	run              func(s *story, args []string)
	// negated runs instead after a "!", where that has a meaning.
	negated func(s *story, args []string)
}

const many = math.MaxInt

var commands = map[string]command{
	"tf":          cliCommand(),
	"plan":        cliCommand("plan"),
	"apply":       cliCommand("apply", "-auto-approve"),
	"destroy":     cliCommand("destroy", "-auto-approve"),
	"no-changes":  {maxArgs: many, run: func(s *story, args []string) { s.record(s.NoChanges(args...)) }},
	"has-changes": {maxArgs: many, run: func(s *story, args []string) { s.record(s.HasChanges(args...)) }},
	"converge":    {run: func(s *story, _ []string) { s.record(s.Converge()) }},
	"use":         {minArgs: 1, maxArgs: 2, run: (*story).use},
	"var":         {minArgs: 2, maxArgs: 2, run: func(s *story, args []string) { s.Var(args[0], args[1]) }},

	"prints":       {minArgs: 1, maxArgs: 1, run: (*story).prints},
	"hides":        {minArgs: 1, maxArgs: 1, run: (*story).hides},
	"output":       {minArgs: 2, maxArgs: 2, run: func(s *story, args []string) { s.equal(s.Output(args[0]), args[1]) }},
	"state":        {maxArgs: many, run: (*story).state},
	"never-stored": {minArgs: 1, maxArgs: 1, run: (*story).neverStored},
	"in-plan":      {minArgs: 2, maxArgs: 2, run: (*story).inPlan, negated: (*story).notInPlan},
	"live":         {minArgs: 3, maxArgs: 6, run: (*story).live},
	"absent":       {minArgs: 1, maxArgs: 1, run: (*story).absent},

	"kubectl":           {minArgs: 1, maxArgs: many, run: func(s *story, args []string) { s.Kubectl(args...) }},
	"await-log":         {minArgs: 1, maxArgs: 1, run: (*story).awaitLog},
	"remember":          {minArgs: 1, maxArgs: 3, run: (*story).remember},
	"widgets":           {minArgs: 1, maxArgs: 2, run: (*story).widgets},
	"normalise-widgets": {run: func(s *story, _ []string) { s.MutateWidgets(normaliseWidget) }},
	"login":             {minArgs: 1, maxArgs: 1, run: func(s *story, args []string) { s.connectAs(s.Token(args[0])) }},
	"disconnect":        {run: (*story).disconnect},
	"reconnect":         {run: func(s *story, _ []string) { s.connectAs("") }},
	"kubelet":           {maxArgs: 1, run: func(s *story, args []string) { s.kubelet = s.StartKubelet(cmp.Or(strings.Join(args, ""), s.Namespace)) }},
	"ran":               {maxArgs: many, run: func(s *story, args []string) { s.equal(strings.Join(s.kubelet.Ran(), " "), strings.Join(args, " ")) }},
	"start-vault":       {run: func(s *story, _ []string) { s.StartVault() }},
}

func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	adapted := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range commands {
		adapted[name] = command.call
	}
	return adapted
}

func (c command) call(script *testscript.TestScript, negated bool, args []string) {
	s := storyOf(script)
	s.catchUp()
	switch {
	case len(args) < c.minArgs || len(args) > c.maxArgs:
		script.Fatalf("wrong number of arguments")
	case negated && c.negated == nil:
		script.Fatalf("this command cannot be negated")
	case negated:
		c.negated(s, args)
	default:
		c.run(s, args)
	}
}

func cliCommand(first ...string) command {
	return command{
		maxArgs: many,
		run:     func(s *story, args []string) { s.record(s.Succeed(slices.Concat(first, args)...)) },
		negated: func(s *story, args []string) { s.record(s.Fail(slices.Concat(first, args)...)) },
	}
}

func (s *story) use(args []string) {
	s.record(s.Use(args[0], strings.Join(args[1:], "")))
}

// remember refuses an empty value, to which anything missing would later be equal.
func (s *story) remember(args []string) {
	var value string
	switch len(args) {
	case 1:
		value = strings.TrimSpace(s.script.ReadFile("stdout"))
	case 3:
		value = s.Live(args[1], args[2])
	}
	if value == "" {
		s.script.Fatalf("nothing to remember")
	}
	s.Setenv(args[0], value)
}

func (s *story) widgets(args []string) {
	flags := newFlags()
	status := flags.Bool("status", false, "give the kind a status subresource")
	file := s.parse(flags, args, 1)[0]
	s.DefineWidgets(WidgetKind{Schema: s.Read(file), StatusSubresource: *status})
}

// connectAs takes an empty token for the administrator's.
func (s *story) connectAs(token string) {
	s.Connect(testcluster.Access{URL: s.proxyURL, Token: token})
}

func (s *story) disconnect([]string) {
	port, err := testcluster.FreePort()
	s.script.Check(err)
	s.Setenv("NOWHERE", testcluster.Loopback(port))
	s.Connect(testcluster.Access{URL: "https://" + testcluster.Loopback(port)})
}

// normaliseWidget does what an operator's defaulting webhook does by passing an
// object through Go types: it drops false, respells the duration "lifetime",
// and sorts the list "zones", to which it adds "fallback".
func normaliseWidget(spec map[string]any) {
	maps.DeleteFunc(spec, func(_ string, value any) bool { return value == false })
	if lifetime, err := time.ParseDuration(fmt.Sprint(spec["lifetime"])); err == nil {
		spec["lifetime"] = lifetime.String()
	}
	if zones, found, _ := unstructured.NestedStringSlice(spec, "zones"); found {
		spec["zones"] = sets.List(sets.New(zones...).Insert("fallback"))
	}
}
