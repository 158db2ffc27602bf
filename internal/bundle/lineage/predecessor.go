package lineage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Predecessor is an earlier instance that no state tells a create of. Objects with the stamp of another
// instance are mostly those of another state, so only two things make one a predecessor: the note of the
// first plan, under create_before_destroy, and the mark or the note of a create that was killed.
type Predecessor struct {
	Exists bool
	// Purpose is what the create is to the hooks. IsReplaced means that a note has said so.
	Purpose    operation.Purpose
	IsReplaced bool
	// Revision and Version are those of the chart's render in the first plan, or zero.
	Revision int
	Version  string
	// Marked has the import IDs of the objects with the mark.
	Marked []string
}

// NoteReplacement tells the second plan of a replacement what the first has found.
func NoteReplacement(ctx context.Context, old []kinds.Stamp, purpose operation.Purpose, render *chart.Render) {
	render = cmp.Or(render, &chart.Render{})
	for _, stamp := range old {
		note.Replaced.About(string(stamp)).Leave(ctx, fmt.Sprintf("%s %d %s", purpose, render.Revision, render.Resolved))
	}
}

// ForgetReplacement takes that back.
func ForgetReplacement(old kinds.Stamp) { note.Replaced.About(string(old)).Remove() }

// NoteInstall lets the next create go on with an install that is killed while its mark moves to a webhook
// configuration, when no object has the mark. End takes the note back, unless Terraform may have been killed.
func NoteInstall(ctx context.Context, stamp kinds.Stamp, list *operation.List) (end func()) {
	if list.Purpose != operation.Install || !list.Has(operation.Unmark) {
		return func() {}
	}
	NoteReplacement(report.Muted(ctx), []kinds.Stamp{stamp}, list.Purpose, nil)
	return func() {
		if !errors.Is(ctx.Err(), context.Canceled) {
			ForgetReplacement(stamp)
		}
	}
}

// Find reads all declared objects. One that cannot be read says nothing, and its own plan reports that.
func Find(ctx context.Context, from target.Cluster, set *change.Set) Predecessor {
	var mu sync.Mutex
	var found Predecessor
	ctx, refs := report.Muted(ctx), change.Refs(set.Declared)
	listing := batch.List(ctx, from, refs)
	_ = batch.ForEach(refs, func(ref kinds.Ref) error {
		_, live, err := listing.Find(ctx, ref)
		if set.IsKin(live) {
			mu.Lock()
			defer mu.Unlock()
			found.learn(live)
		}
		return err
	})
	return found
}

func (p *Predecessor) learn(live tree.Object) {
	if mark := ownership.Noted(live, kinds.UnfinishedAnnotation); mark != "" {
		p.Exists, p.Marked = true, append(p.Marked, kinds.RefOf(live).ImportID())
		if purpose := operation.Purpose(mark); !p.IsReplaced && (purpose == operation.Install || purpose == operation.Upgrade) {
			p.Purpose = purpose
		}
	}
	if word, exists := note.Replaced.About(string(ownership.StampOf(live))).Read(); exists {
		purpose, revision, _ := strings.Cut(word, " ")
		revision, p.Version, _ = strings.Cut(revision, " ")
		p.Exists, p.IsReplaced, p.Purpose = true, true, operation.Purpose(purpose)
		p.Revision, _ = strconv.Atoi(revision)
	}
}
