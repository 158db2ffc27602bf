package place

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// Owner returns the text outside a line that says whose value it holds, if any: the flag before an item of a list,
// or the user beside a password.
func (f *Field) Owner(lines Lines, at int) string {
	if flag := f.flag(); flag != "" {
		return flag
	}
	return lines.userOf(at)
}

// flag returns the item before the field, if the two are such as --password and its value.
func (f *Field) flag() string {
	if len(f.At) == 0 {
		return ""
	}
	index, _ := f.At[len(f.At)-1].(tree.Index)
	items := f.siblings()
	if index == 0 || !flagValue.MatchString(textOf(items[index])) || !flagName.MatchString(textOf(items[index-1])) {
		return ""
	}
	return textOf(items[index-1])
}

var flagName, flagValue = regexp.MustCompile(`^-[\w.-]+$`), regexp.MustCompile(`^[^-\s]\S*$`)

func (f *Field) siblings() []any {
	items, _ := f.At[:len(f.At)-1].Get(f.blank).([]any)
	return items
}

// valueOfFlag returns the item of another list that follows the field's flag, or nil. A repeated flag goes by order.
func (f *Field) valueOfFlag(others []any) tree.Step {
	flag := f.flag()
	valuesIn := func(items []any) (values []tree.Step) {
		for i := 1; i < len(items); i++ {
			if items[i-1] == flag {
				values = append(values, tree.Index(i))
			}
		}
		return values
	}
	if n, values := slices.Index(valuesIn(f.siblings()), f.At[len(f.At)-1]), valuesIn(others); n < len(values) {
		return values[n]
	}
	return nil
}

// These match settings as INI, TOML, YAML, JSON and XML write them. A longer name, such as DB_PASSWORD, says itself
// what it is for.
var (
	passwordLine = settingOf("password|passwd|pass|secret|token")
	userLine     = settingOf("user|username")
	itemNameLine = settingOf("user|username|name|id")
	// itemHeading matches a heading that is the same for all items of a list.
	itemHeading = regexp.MustCompile(`^(\W*\{|\[\[.*|\W*user\W*)$`)
)

func settingOf(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*["<]?(` + names + `)"?\s*[=:>]`)
}

// userOf returns the line that names the user of a password's line.
func (l Lines) userOf(at int) string {
	if !passwordLine.MatchString(l[at]) {
		return ""
	}
	names := userLine
	if headings := l.headings(at); headings != nil && itemHeading.MatchString(headings[0]) {
		names = itemNameLine
	}
	above, below := l.nearest(at, -1, names), l.nearest(at, +1, names)
	if above == "" || below == "" {
		return above + below
	}
	// The first user shows whether a name comes before its password.
	if first := slices.IndexFunc(l, func(line string) bool { return names.MatchString(line) || passwordLine.MatchString(line) }); names.MatchString(l[first]) {
		return above
	}
	return below
}

// nearest looks up or down a line's paragraph for another that is indented alike and matches.
func (l Lines) nearest(at, direction int, wanted *regexp.Regexp) string {
	for i := at + direction; l.isNear(i, at, l.indent(at)); i += direction {
		if l.indent(i) == l.indent(at) && wanted.MatchString(l[i]) {
			return strings.Trim(l[i], " \t\r,")
		}
	}
	return ""
}
