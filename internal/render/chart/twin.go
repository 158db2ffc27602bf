package chart

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/tree"
)

// Terraform's first plan cannot pass its draws to the second, so neither may show a field that depends on one.
// To find those fields the templates run once more, as a twin in which all that is generated differs.

// shortestSecret is the length from which a text is taken for a secret wherever it occurs.
const shortestSecret = 8

// runMarked runs the templates, and marks what they have generated.
func (j *job) runMarked(ctx context.Context, recorder *draw.Recorder) (*output, error) {
	out, err := j.runOnce(ctx, recorder, false)
	if err != nil {
		return nil, err
	}
	secrets := j.lookups.secrets()
	if len(recorder.Draws) > 0 || recorder.SawClock || len(secrets) > 0 {
		if err := j.markGenerated(ctx, out, len(secrets) > 0); err != nil {
			return nil, err
		}
	}
	if recorder.SawClock {
		later, err := j.runOnce(ctx, recorder.Later(), false)
		if err != nil {
			return nil, err
		}
		for i, other := range pair(out.objects, later.objects) {
			out.objects[i].Timed = differences(out.objects[i].Manifest, other)
		}
	}
	telltales := secrets
	for _, sum := range recorder.Checksums {
		// Charts often cut a checksum short.
		telltales = append(telltales, sum[:min(len(sum), shortestSecret)])
	}
	telltales = slices.DeleteFunc(telltales, func(text string) bool { return len(text) < shortestSecret })
	for i, o := range out.objects {
		out.objects[i].Revealing = PlacesOf(o.Manifest, telltales)
	}
	return out, nil
}

func (j *job) markGenerated(ctx context.Context, out *output, sawSecrets bool) error {
	twin, err := j.runOnce(ctx, out.recorder.Twin(), sawSecrets)
	if sawSecrets && (err != nil || !j.haveSameNames(out.objects, twin.objects)) {
		// The chart makes sense of what it reads. Then only the very texts of its Secrets can be found.
		j.next.Unmarked = true
		twin, err = j.runOnce(ctx, out.recorder.Twin(), false)
	}
	if err != nil {
		return fmt.Errorf("with other random values, or at another time: %w", err)
	}
	others := pair(out.objects, twin.objects)
	j.next.Unnamed = len(twin.objects) != len(out.objects) && len(j.previous.Objects) == 0
	for i, o := range out.objects {
		out.objects[i].Generated = differences(o.Manifest, others[i])
		wasRendered := slices.ContainsFunc(j.previous.Objects, func(old Object) bool { return j.identity(old) == j.identity(o) })
		if identityIn(j.release.Namespace, others[i]) != j.identity(o) && !wasRendered {
			j.next.Unnamed = true
		}
	}
	out.recorder.Locate(twin.recorder, func(d draw.Draw) (places []draw.Place) {
		for i, o := range out.objects {
			places = append(places, j.landings(d, o, others[i])...)
		}
		return places
	})
	return nil
}

func (j *job) haveSameNames(a, b []Object) bool {
	return slices.EqualFunc(a, b, func(a, b Object) bool { return j.identity(a) == j.identity(b) })
}

// pair returns, for each object, the manifest that has its position in the same file of another run, or nil.
func pair(objects, others []Object) []tree.Object {
	byFile := map[string][]tree.Object{}
	for _, other := range others {
		byFile[other.File] = append(byFile[other.File], other.Manifest)
	}
	paired := make([]tree.Object, len(objects))
	for i, o := range objects {
		if rest := byFile[o.File]; len(rest) > 0 {
			paired[i], byFile[o.File] = rest[0], rest[1:]
		}
	}
	return paired
}

// differences returns the places at which a manifest differs from another, apart from its name. A map or list
// whose entries are not the same ones is one place.
func differences(manifest, other tree.Object) (places Paths) {
	var compare func(at tree.Path, a, b any)
	compare = func(at tree.Path, a, b any) {
		switch steps := tree.Steps(a); {
		case tree.Equal(a, b) || kinds.Naming.Contain(at):
		case kinds.Naming.Overlap(at) || len(steps) > 0 && slices.Equal(steps, tree.Steps(b)):
			for _, step := range steps {
				compare(at.Child(step), tree.Path{step}.Get(a), tree.Path{step}.Get(b))
			}
		default:
			places = append(places, at)
		}
	}
	compare(nil, manifest, other)
	return places
}

// landings returns the places of an object at which its twin holds a draw.
func (j *job) landings(d draw.Draw, o Object, twin tree.Object) (places []draw.Place) {
	id := j.identity(o)
	for _, path := range o.Generated {
		text, _ := tree.ScalarText(path.Get(twin))
		if !holds(text, d.Value) {
			continue
		}
		place := draw.Place{Object: id.String(), Path: path.String()}
		if key, isKey := secretKey(id, path); isKey {
			place.Path, place.Role = key.String(), draw.SecretKey
		} else if text == d.Value && isPodAnnotation(path) {
			place.Role = draw.Restart
		}
		places = append(places, place)
	}
	return places
}

// secretKey returns where the server stores a place, if that is a key of a Secret.
func secretKey(id kinds.Identity, path tree.Path) (tree.Path, bool) {
	if id.GroupKind != secretKind || len(path) != 2 || path[0] != tree.Key("data") && path[0] != tree.Key("stringData") {
		return path, false
	}
	return tree.At("data").Child(path[1]), true
}

// Changes reports whether a manifest has another value at a place than the live object has there, if any.
func Changes(manifest, live tree.Object, path tree.Path) bool {
	declared, held := storedText(manifest, path), storedText(live, path)
	return held != "" && held != strings.ReplaceAll(declared, "\n", "") && held != declared
}

func isPodAnnotation(path tree.Path) bool {
	end := len(path) - 1
	return end >= 3 && slices.Equal(path[end-3:end], tree.At("template", "metadata", "annotations"))
}

// holds sees through a change of case, and through base64 once or twice.
func holds(text, value string) bool {
	for range 3 {
		if value != "" && strings.Contains(strings.ToLower(text), strings.ToLower(strings.TrimSpace(value))) {
			return true
		}
		decoded, _ := base64.StdEncoding.DecodeString(text)
		text = string(decoded)
	}
	return false
}

// PlacesOf returns the fields of a manifest, apart from its name, that hold one of the texts.
func PlacesOf(manifest tree.Object, texts []string) Paths {
	if len(texts) == 0 {
		return nil
	}
	places := tree.Find(manifest, func(v any) bool {
		field, isScalar := tree.ScalarText(v)
		return isScalar && slices.ContainsFunc(texts, func(text string) bool { return len(field) >= len(text) && holds(field, text) })
	})
	return Paths(slices.DeleteFunc(places, kinds.Naming.Contain))
}
