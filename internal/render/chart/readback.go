package chart

import (
	"context"
	"encoding/base64"
	"slices"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/tree"
)

// Helm's record has no draws, and neither has the second plan of a replacement under create_before_destroy. But a
// draw that fills a whole field can be read back from the object that an earlier render of the same inputs made.

// A counterpart returns that object for one of ours, or nil.
type counterpart func(context.Context, Object) (tree.Object, error)

func (j *job) recorded(_ context.Context, o Object) (tree.Object, error) {
	if at := slices.IndexFunc(j.previous.Objects, func(old Object) bool { return j.isSame(o, old) }); at >= 0 {
		return j.previous.Objects[at].Manifest, nil
	}
	return nil, nil
}

func (j *job) live(ctx context.Context, o Object) (tree.Object, error) {
	ref := kinds.RefOf(o.Manifest)
	ref.Namespace = j.identity(o).Namespace
	if ref.Name == "" {
		return nil, nil
	}
	found, err := j.lookups.cluster.Lookup(ctx, ref)
	if err != nil {
		return nil, clusterError{err}
	}
	if len(found) == 0 {
		return nil, nil
	}
	return found[0], nil
}

// readBack takes a second round if it has found a CA or a key, since those are the arguments of further draws.
func (j *job) readBack(ctx context.Context, earlier counterpart) (found []draw.Draw, err error) {
	for range 2 {
		out, err := j.runMarked(ctx, draw.Replay(found, j.next.At))
		if err != nil {
			return nil, err
		}
		values, err := earlierValues(ctx, out.objects, earlier)
		if err != nil {
			return nil, err
		}
		if found = draw.Translated(out.recorder.Draws, values); !slices.ContainsFunc(found, draw.Draw.HasKey) {
			break
		}
	}
	return found, nil
}

// earlierValues returns, for the text of each generated field, the one that was in its place. Like [holds], it
// sees through base64.
func earlierValues(ctx context.Context, objects []Object, earlier counterpart) (map[string]string, error) {
	values := map[string]string{}
	for _, o := range slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return len(o.Generated) == 0 }) {
		old, err := earlier(ctx, o)
		if err != nil {
			return nil, err
		}
		for _, path := range o.Generated {
			for ours, theirs := storedText(o.Manifest, path), storedText(old, path); ours != "" && theirs != ""; {
				values[ours] = theirs
				ours, theirs = decoded(ours), decoded(theirs)
			}
		}
	}
	return values, nil
}

// storedText returns the text at a place as the server stores it, which for a Secret's stringData is in its data.
func storedText(object tree.Object, path tree.Path) string {
	stored, isKey := secretKey(kinds.RefOf(object).Identity(), path)
	if isKey {
		if plain, isPlain := tree.At("stringData").Child(path[1]).Get(object).(string); isPlain {
			return base64.StdEncoding.EncodeToString([]byte(plain))
		}
	}
	text, _ := tree.ScalarText(stored.Get(object))
	return text
}

// decoded is empty for a text that is not base64.
func decoded(text string) string {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return ""
	}
	return string(data)
}
