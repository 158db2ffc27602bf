package chart

import (
	"regexp"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/generate"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/report/spelling"
	"terraform-provider-kubernetes/internal/tree"
)

// marked returns the objects of a result, with the places that a plan must not show.
func (j *job) marked(result *generate.Result) (objects []Object) {
	telltales := j.lookups.secrets()
	if result.Unmarked {
		telltales = append(telltales, j.partsOf(telltales)...)
	}
	telltales = slices.DeleteFunc(telltales, func(text string) bool { return len(text) < spelling.Distinctive })
	for _, derived := range result.Derived {
		if len(derived) >= spelling.Shortest {
			// Charts often cut a checksum short.
			telltales = append(telltales, derived[:min(len(derived), spelling.Distinctive)])
		}
	}
	finder := spelling.NewFinder(telltales)
	for _, o := range result.Objects {
		marks := Marks{Generated: Paths(o.Generated), Timed: Paths(o.Timed), Revealing: placesOf(o.Manifest, finder)}
		objects = append(objects, Object{File: o.File, Manifest: o.Manifest, Marks: marks})
	}
	return objects
}

// partPatterns match what a chart may parse out of a Secret: a text in quotes, the value of a setting, and a part of a URL.
var partPatterns = []*regexp.Regexp{
	regexp.MustCompile(`"((?:[^"\\]|\\.)*)"`), regexp.MustCompile(`(?m)^[^=:\n]*[=:] *(.*\S)`), regexp.MustCompile(`([^\s"'=:,;@&?<>{}]+)`),
}

// partsOf returns the parts of some secrets that may be secrets too. The chart's own words, such as the keys that it
// reads, are none.
func (j *job) partsOf(secrets []string) (parts []string) {
	for _, secret := range secrets {
		for _, pattern := range partPatterns {
			for _, match := range pattern.FindAllStringSubmatch(secret, -1) {
				parts = append(parts, match[1])
			}
		}
	}
	slices.Sort(parts)
	return slices.DeleteFunc(slices.Compact(parts), func(part string) bool { return len(part) < spelling.Shortest || mentions(j.chart, part) })
}

// Changes reports whether a manifest has another value at a place than the live object has there, if any.
func Changes(manifest, live tree.Object, path tree.Path) bool {
	held := place.Stored(live, path)
	return held != "" && held != place.Stored(manifest, path)
}

// PlacesOf returns the fields of a manifest, apart from its name, that hold one of the texts, also in base64.
func PlacesOf(manifest tree.Object, texts []string) Paths {
	return placesOf(manifest, spelling.NewFinder(texts))
}

func placesOf(manifest tree.Object, finder *spelling.Finder) Paths {
	if finder == nil {
		return nil
	}
	places := tree.Find(manifest, func(v any) bool {
		field, isScalar := tree.ScalarText(v)
		return isScalar && slices.ContainsFunc(place.Readings(field), finder.Finds)
	})
	return Paths(slices.DeleteFunc(places, kinds.Naming.Contain))
}
