// Package mask decides which values of an object may not be shown, by place and by value.
// It is pure. [Secrets] are found once for a bundle, and give a [Masker] for each object.
package mask

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/spelling"
	"terraform-provider-kubernetes/internal/tree"
)

// Options say what is masked in one object, besides the bundle's secrets.
type Options struct {
	Ref kinds.Ref
	// Text is the object's key in [Source.Texts], or empty if it is no longer declared.
	Text string
	// All is hide_values, and Fields is sensitive_fields.
	All    bool
	Fields tree.Paths
	// Rendered is the object as a chart has rendered it, whose own text may be shown. It is nil for other objects.
	Rendered tree.Object
	// WasMasked is what [Masker.EverMasked] last said of the object.
	WasMasked bool
}

// A Masker knows which values of one object may not be shown. The zero value masks nothing.
type Masker struct {
	all, wasMasked bool
	fields         tree.Paths
	listed, ofText *spelling.Finder
	inMessages     *report.Secrets
	// given is nil if free text is shown.
	given    func() *spelling.Finder
	rendered tree.Object
}

// Masker returns the masker of one object.
func (s *Secrets) Masker(o Options) Masker {
	// A kind's own sensitive fields are always masked: a bundle has no attribute to read them from.
	fields := slices.Concat(kinds.For(o.Ref.GroupKind()).Sensitive, o.Fields)
	if len(fields) > 0 {
		// kubectl's annotation repeats the whole manifest.
		fields = append(fields, kinds.LastApplied)
	}
	return Masker{
		all: o.All, wasMasked: o.WasMasked, fields: fields,
		listed: s.listed, ofText: s.byText[o.Text], inMessages: s.inMessages, given: s.given, rendered: o.Rendered,
	}
}

// Covers reports whether a path or pattern leads to a masked value, or to something that holds one. Free
// text does not count, since naming it is how to see it.
func (m Masker) Covers(manifest tree.Object, path tree.Path) bool {
	return m.all && !kinds.Naming.Contain(path) || m.fields.Overlap(path) || m.places(manifest).Overlap(path)
}

// EverMasked reports whether the object has a known secret, or has had one. The cluster may then hold a secret
// that the configuration no longer names. The manifest may be one that [Unmasked] has returned.
func (m Masker) EverMasked(manifest tree.Object) bool {
	return m.wasMasked || len(m.places(manifest)) > 0 || lacksSecret(manifest)
}

func (m Masker) goesByValue() bool { return m.listed != nil || m.ofText != nil }

// masks returns the places of a manifest that have a mask, in no order.
func (m Masker) masks(manifest tree.Object) tree.Paths {
	places := m.places(manifest)
	if m.given == nil || m.all {
		return places
	}
	covered := places.Set()
	for _, scalar := range freeScalars(manifest) {
		if v := scalar.Get(manifest); !covered.Cover(scalar) && !isMask(v) && !m.isChartsOwn(scalar, v) {
			places = append(places, scalar)
		}
	}
	return places
}

// isChartsOwn reports whether a chart has rendered a value, without any of the strings that it was given.
func (m Masker) isChartsOwn(place tree.Path, v any) bool {
	text, _ := tree.ScalarText(v)
	return m.rendered != nil && tree.Equal(place.Get(m.rendered), v) && !holds(text, m.given())
}

// places returns the places of a manifest that are known to be secret, in no order. Each is a scalar, or a map with a secret among its keys.
func (m Masker) places(manifest tree.Object) tree.Paths {
	if !m.all && len(m.fields) == 0 && !m.goesByValue() {
		return nil
	}
	return m.find(manifest, nil, func(path tree.Path, text string) bool {
		return m.all && !kinds.Naming.Contain(path) || m.fields.Cover(path) || m.reveals(text)
	})
}

// find returns the scalars that are hidden, and the maps whose keys reveal a secret, in the value at a path.
func (m Masker) find(root any, at tree.Path, isHidden func(path tree.Path, text string) bool) (found tree.Paths) {
	var visit func(v any, path tree.Path)
	visit = func(v any, path tree.Path) {
		switch v := v.(type) {
		case tree.Object:
			if m.hasSecretKey(v, path) {
				found = append(found, slices.Clone(path))
				return
			}
			for key, child := range v {
				visit(child, append(path, tree.Key(key)))
			}
		case []any:
			for i, child := range v {
				visit(child, append(path, tree.Index(i)))
			}
		default:
			if text, isScalar := tree.ScalarText(v); isScalar && isHidden(path, text) {
				found = append(found, slices.Clone(path))
			}
		}
	}
	visit(root, slices.Clone(at))
	return found
}

// hasSecretKey spares the maps that say which object this is, whose keys are Kubernetes' own.
func (m Masker) hasSecretKey(object tree.Object, path tree.Path) bool {
	if !m.goesByValue() || path.Covers(kinds.NamePath) {
		return false
	}
	for key := range object {
		if m.reveals(key) {
			return true
		}
	}
	return false
}

func (m Masker) reveals(text string) bool { return m.goesByValue() && holds(text, m.listed, m.ofText) }

// holds also looks inside a value that is base64 as a whole, as many layers deep as it has.
func holds(text string, finders ...*spelling.Finder) bool {
	const mostLayers = 4
	for layer := 0; text != "" && layer < mostLayers; layer++ {
		if slices.ContainsFunc(finders, func(f *spelling.Finder) bool { return f.Finds(text) }) {
			return true
		}
		text = unwrapped(text)
	}
	return false
}

// unwrapped undoes base64encode or base64gzip. It returns "" for a text that is neither.
func unwrapped(text string) string {
	const longestUnzipped = 16 << 20
	if strings.Contains(text, " ") {
		return ""
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return ""
	}
	if bytes.HasPrefix(decoded, []byte("\x1f\x8b")) {
		if zipped, err := gzip.NewReader(bytes.NewReader(decoded)); err == nil {
			decoded, _ = io.ReadAll(io.LimitReader(zipped, longestUnzipped))
		}
	}
	return string(decoded)
}
