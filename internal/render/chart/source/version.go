package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// constraintOf reads a version or a range. As for Helm, none means the newest that is no pre-release.
func constraintOf(wanted string) (*semver.Constraints, error) {
	return semver.NewConstraint(cmp.Or(wanted, "*"))
}

func isExact(wanted string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(wanted, "v"))
	return err == nil
}

// Admits reports whether the argument version leaves room for a version.
func (s Source) Admits(version string) bool {
	_, err := choose(s.Version, []string{version})
	return s.Version == "" || err == nil
}

// choose returns the wanted version if it is offered, or else the newest in its range.
func choose(wanted string, offered []string) (string, error) {
	if slices.Contains(offered, wanted) {
		return wanted, nil
	}
	constraint, err := constraintOf(wanted)
	if err != nil {
		return "", err
	}
	var versions []*semver.Version
	for _, text := range offered {
		if version, err := semver.NewVersion(text); err == nil {
			versions = append(versions, version)
		}
	}
	slices.SortFunc(versions, (*semver.Version).Compare)
	for _, version := range slices.Backward(versions) {
		if constraint.Check(version) {
			return version.Original(), nil
		}
	}
	return "", lacksVersion(wanted, versions)
}

// lacksVersion names the versions around the wanted one, and the newest.
func lacksVersion(wanted string, versions []*semver.Version) error {
	const around = 5
	lack := "the repository has no version " + cmp.Or(wanted, "without a pre-release suffix") + " of it"
	if len(versions) == 0 {
		return fmt.Errorf("%s, and lists no other. Check name and repository", lack)
	}
	at := len(versions)
	if exact, err := semver.NewVersion(wanted); err == nil {
		at, _ = slices.BinarySearchFunc(versions, exact, (*semver.Version).Compare)
	}
	var near []string
	for _, version := range versions[max(0, at-around):min(len(versions), at+around)] {
		near = append(near, version.Original())
	}
	list := strings.Join(near, ", ")
	if others := len(versions) - len(near); others > 0 {
		list += fmt.Sprintf(" and %d others; the newest is %s", others, versions[len(versions)-1].Original())
	}
	return fmt.Errorf("%s. It has %s", lack, list)
}
