package stream

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var anchor = regexp.MustCompile(`&[\w-]`)

// CheckLimits holds a YAML text that another library will read to the limits on size and on aliases.
// It leaves faults of syntax to that library.
func CheckLimits(text string) error {
	if len(text) > MaxStreamSize {
		return ErrTooLarge
	}
	allowance := maxAliased
	for s := range sections(text) {
		if !strings.Contains(s.text, "*") || !anchor.MatchString(s.text) {
			continue
		}
		if root, _ := s.root(); root != nil {
			check := syntaxCheck{section: s, allowance: &allowance, weights: map[*yaml.Node]int{}}
			if _, fault := check.weigh(root, 0); fault != nil {
				return fault
			}
		}
	}
	return nil
}
