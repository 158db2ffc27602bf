package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

func isVersion(a, b string) bool { return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v") }

// lacksVersion names the versions around the wanted one, and the newest.
func lacksVersion(wanted string, offered []string) error {
	const around = 5
	var versions []*semver.Version
	for _, text := range offered {
		if version, err := semver.NewVersion(text); err == nil {
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		return fmt.Errorf("the repository has no version %s of it, and lists no other. Check name and repository", wanted)
	}
	slices.SortFunc(versions, (*semver.Version).Compare)
	at, _ := slices.BinarySearchFunc(versions, semver.MustParse(wanted), (*semver.Version).Compare)
	var near []string
	for _, version := range versions[max(0, at-around):min(len(versions), at+around)] {
		near = append(near, version.Original())
	}
	list := strings.Join(near, ", ")
	if others := len(versions) - len(near); others > 0 {
		list += fmt.Sprintf(" and %d others; the newest is %s", others, versions[len(versions)-1].Original())
	}
	return fmt.Errorf("the repository has no version %s of it. It has %s", wanted, list)
}
