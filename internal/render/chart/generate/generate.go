// Package generate renders a chart so that what it generates stays in its place. It is pure.
//
// It first runs the templates with stand-ins for their draws, and changes those to see where each one lands. A call
// then gets the draw that landed there before, or else a new one. Where no draws are at hand, it reads them back from
// the objects that exist, or leaves those objects' fields whole.
package generate

import (
	"slices"
	"time"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/tree"
)

// Templates are those of a chart, with their inputs.
type Templates interface {
	// Run renders them. disguise has them see other values in the Secrets that they look up.
	Run(recorder *draw.Recorder, disguise bool) (Output, error)
	// SawSecrets reports whether they have looked up a Secret with data.
	SawSecrets() bool
	// Existing returns the live object for each ref, or nil.
	Existing(refs []kinds.Ref) []tree.Object
}

// An Output is what one run of the templates makes.
type Output struct {
	Objects []Object
	Notes   string
}

// An Object is a manifest, which is never changed in place.
type Object struct {
	File     string
	Manifest tree.Object
	// Generated places depend on a draw, on the time, or on a Secret that was looked up. Timed are those of the time.
	Generated, Timed tree.Paths
}

// A Request asks for a render.
type Request struct {
	Templates Templates
	// Namespace is that of the objects that name none.
	Namespace string
	Now       time.Time
	// Previous are the objects of the last render, and Earlier its draws.
	Previous []Object
	Earlier  []draw.Draw
	// Renews means that expired certificates, and annotations that ask for a restart, are drawn anew.
	Renews bool
	// Repeats means that times and checksums stay as Previous has them too, if nothing else in their fields changes.
	Repeats bool
}

// Everything stands in Generated for an object of which it is not known what was generated.
var Everything = tree.Paths{{}}

// A Result is a render.
type Result struct {
	Output
	Draws  []draw.Draw
	Losses []Loss
	// Derived are the checksums and passwords that the templates have worked out. They reveal their inputs, or are secrets.
	Derived []string
	// Unmarked means that Generated may lack places, because the templates failed with other secrets or at another time.
	Unmarked bool
	// Unnamed means that another render of the same inputs may give the objects other names.
	Unnamed bool
}

// Render answers a request.
func Render(request Request) (*Result, error) {
	s, err := newSurvey(request)
	if err != nil {
		return nil, err
	}
	c := &casting{survey: s, final: s.blank}
	c.findFormers()
	if s.twin != nil {
		if err := c.cast(); err != nil {
			return nil, err
		}
	}
	k := &keeper{casting: c, result: &Result{Unmarked: s.isUnmarked}, edits: map[int][]tree.Edit{}, unused: map[draw.Call]bool{}}
	k.guard()
	k.finish()
	return k.result, nil
}

// finish fills the result in.
func (k *keeper) finish() {
	r := k.result
	r.Objects, r.Notes = slices.Clone(k.final.Objects), k.final.Notes
	r.Unnamed = k.twin != nil && len(k.twin.Objects) != len(k.blank.Objects) && len(k.Previous) == 0
	for i, at := range positions(r.Objects, k.blank.Objects) {
		o := &r.Objects[i]
		var blank tree.Object
		if at >= 0 {
			blank = k.blank.Objects[at].Manifest
		}
		if edits := k.edits[at]; edits != nil {
			o.Manifest = tree.Edited(o.Manifest, edits)
		}
		k.mark(o, k.fieldsOf[at], place.Differences(o.Manifest, blank))
	}
	for _, u := range k.final.Uses {
		if !u.IsDerived() {
			k.store(u)
		} else if u.Result.Key == "" {
			// A certificate is only decoded, and so is found as its input is.
			r.Derived = append(r.Derived, u.Result.Value)
		}
	}
}

// mark takes the fields that the survey has found, and the places at which the object differs from the blank one.
func (k *keeper) mark(o *Object, fields []*field, differing tree.Paths) {
	var places tree.Paths
	for _, f := range fields {
		if places = append(places, f.At); f.isTimed && !kinds.Naming.Contain(f.At) {
			o.Timed = append(o.Timed, f.At)
		}
	}
	marked := &tree.PathSet{}
	for _, path := range append(places, differing...) {
		switch {
		case kinds.Naming.Contain(path):
			k.result.Unnamed = k.result.Unnamed || k.previous[k.identity(o.Manifest)] == nil
		case !marked.Cover(path):
			marked.Add(path)
			o.Generated = append(o.Generated, path)
		}
	}
}

func (r Request) identity(manifest tree.Object) kinds.Identity {
	return IdentityIn(r.Namespace, manifest)
}

// IdentityIn tells the objects of one release apart. It takes every kind for namespaced.
func IdentityIn(namespace string, manifest tree.Object) kinds.Identity {
	id := kinds.RefOf(manifest).Identity()
	if id.Namespace == "" {
		id.Namespace = namespace
	}
	return id
}

// HookEvents is empty for an object that is no hook.
func HookEvents(manifest tree.Object) string {
	return tree.Text(manifest, "metadata", "annotations", "helm.sh/hook")
}
