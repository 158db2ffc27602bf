package apply

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/report"
)

// costlyCRD is the size in bytes from which the server spends long on the dry run of a CRD.
const costlyCRD = 32 << 10

// triedNote returns the note that the create of a large CRD has passed a dry run. Terraform's second plan
// of a create looks just like a first, so only a note can spare it that. It serves once, since the next
// plan may be another first. Any other create has no such note, and is always tried.
func (w *Writer) triedNote(ctx context.Context) note.Note {
	if w.Target.Kind.Rules.Bulk == nil {
		return note.Note{}
	}
	body, err := json.Marshal(w.Change.Declared)
	if err != nil || len(body) < costlyCRD {
		return note.Note{}
	}
	cluster, _ := w.Target.Object.Client.ID(ctx)
	sum := sha256.Sum256(append(body, cluster...))
	return note.Tried.About(hex.EncodeToString(sum[:]))
}

// tryNew is the dry run of creating an object under a free name.
func (w *Writer) tryNew(ctx context.Context) error {
	tried := w.triedNote(ctx)
	wasTried := tried.Exists()
	if tried.Remove(); wasTried {
		if live, err := w.Target.Object.Get(ctx); live == nil && err == nil {
			return nil
		}
	}
	_, err := w.sendNew(ctx, w.Change.Whole(nil), true)
	if err == nil {
		// Without the note, the dry run is only repeated.
		tried.Leave(report.Muted(ctx), "")
	}
	return err
}
