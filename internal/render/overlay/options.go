package overlay

import (
	"fmt"

	"terraform-provider-kubernetes/internal/tree"
)

// Options lift the checks of a build.
type Options struct {
	// IgnoreUnmatched lets a patch match nothing, as kustomize does.
	IgnoreUnmatched bool
	// Unrestricted lets a kustomization read files outside its folder.
	Unrestricted bool
}

// ParseOptions reads the last argument of a function, which may be null.
func ParseOptions(argument any) (Options, error) {
	var options Options
	fields, isObject := tree.WithoutNulls(argument).(tree.Object)
	if !isObject && argument != nil {
		return options, fmt.Errorf(`the options are %s; give an object such as { unmatched_patches = "ignore" }`,
			tree.Describe(argument))
	}
	known := map[string]struct {
		strict, lenient string
		isLenient       *bool
	}{
		"unmatched_patches": {"error", "ignore", &options.IgnoreUnmatched},
		"load_restrictor":   {"root_only", "none", &options.Unrestricted},
	}
	for _, name := range tree.Keys(fields) {
		option, isKnown := known[name]
		if !isKnown {
			return options, fmt.Errorf("there is no option %q; use unmatched_patches or load_restrictor", name)
		}
		value := tree.Text(fields, name)
		if value != option.strict && value != option.lenient {
			return options, fmt.Errorf("the option %s must be %q or %q", name, option.strict, option.lenient)
		}
		*option.isLenient = value == option.lenient
	}
	return options, nil
}
