package chart

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	helm "helm.sh/helm/v4/pkg/chart/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/tree"
)

// Records are the Secrets in which Helm keeps the revisions of one release.
type Records struct {
	Client          *cluster.Client
	Name, Namespace string
}

// A record is what we read of one, in the form that Helm 3 and 4 share.
type record struct {
	Version int `json:"version"`
	Info    struct {
		Notes string `json:"notes"`
	} `json:"info"`
	Chart    *helm.Chart `json:"chart"`
	Manifest string      `json:"manifest"`
	Hooks    []struct {
		Path     string `json:"path"`
		Manifest string `json:"manifest"`
	} `json:"hooks"`
}

func (r Records) String() string { return fmt.Sprintf("the Helm release %s/%s", r.Namespace, r.Name) }

func (r Records) list(ctx context.Context, owner string) ([]tree.Object, error) {
	// A bundle may have a name that no label can hold, and so no release.
	if len(validation.IsValidLabelValue(r.Name)) > 0 {
		return nil, nil
	}
	kind, err := r.Client.Kind(ctx, place.Secret.WithVersion("v1"))
	if err != nil {
		return nil, err
	}
	return r.Client.List(ctx, kind, cluster.Query{Namespace: r.Namespace, LabelSelector: "owner=" + owner + ",name=" + r.Name})
}

// Read returns the newest record as a render. It refuses a release that is not deployed.
func (r Records) Read(ctx context.Context) (*Render, error) {
	secrets, err := r.list(ctx, kinds.HelmOwner)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", r, err)
	}
	if len(secrets) == 0 {
		return nil, r.absence(ctx)
	}
	newest := newestOf(secrets)
	if status := statusOf(newest); status != "deployed" {
		return nil, fmt.Errorf("revision %d of %s is %s, so its objects may not be as its record has them. "+
			"Finish it with helm upgrade or helm rollback, and plan again", revisionOf(newest), r, status)
	}
	render, err := r.decode(dataOf(newest)["release"])
	if err != nil {
		return nil, fmt.Errorf("the record of %s in %s is damaged: %w", r, kinds.RefOf(newest), err)
	}
	return render, nil
}

func (r Records) absence(ctx context.Context) error {
	if taken, _ := r.list(ctx, kinds.BundleOwner); len(taken) > 0 {
		return fmt.Errorf("%s has been taken over before, so its record may be out of date. "+
			"Declare the bundle with no import or moved block: it finds its objects again", r)
	}
	return fmt.Errorf("%s has no record in a Secret. Look for its name with: helm list --all-namespaces", r)
}

func (r Records) decode(encoded string) (*Render, error) {
	packed, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	text, err := gunzip(packed)
	if err != nil {
		return nil, err
	}
	var stored record
	if json.Unmarshal(text, &stored) != nil || stored.Chart == nil || stored.Chart.Metadata == nil {
		return nil, errors.New("it does not describe a release")
	}
	render := &Render{Chart: metadataOf(stored.Chart), Revision: stored.Version, Notes: stored.Info.Notes}
	var read reader
	add := func(file, text string) {
		objects, fault := read.file(file, text, "")
		render.Objects, err = append(render.Objects, installed(objects)...), cmp.Or(err, fault)
	}
	add("Helm's record", stored.Manifest)
	for _, hook := range stored.Hooks {
		// A hook is recorded without the line break that ends each document of the manifest.
		add(hook.Path, hook.Manifest+"\n")
	}
	render.Objects = distinct(r.Namespace, render.Objects)
	return render, err
}

// Relabel hides the records from Helm, so that it can neither upgrade nor uninstall the release. It refuses if
// the newest is no longer the revision that was read.
func (r Records) Relabel(ctx context.Context, revision int, manager string) error {
	secrets, err := r.list(ctx, kinds.HelmOwner)
	// An apply that stopped here may have relabelled some or all.
	taken, takenErr := r.list(ctx, kinds.BundleOwner)
	if err = cmp.Or(err, takenErr); err != nil {
		return fmt.Errorf("cannot read %s: %w", r, err)
	}
	newest := newestOf(slices.Concat(taken, secrets))
	if len(secrets) > 0 && revisionOf(newestOf(secrets)) >= revision {
		newest = newestOf(secrets)
	}
	if revisionOf(newest) != revision || statusOf(newest) != "deployed" {
		return fmt.Errorf("%s has changed since the plan, which read revision %d, so nothing was written. Plan again", r, revision)
	}
	// The newest goes last, so that Helm never takes an older one for the current.
	slices.SortFunc(secrets, byRevision)
	return r.each(ctx, secrets, "relabel", func(record cluster.Object, _ tree.Object) error {
		_, err := record.Merge(ctx, tree.Object{"metadata": tree.Object{"labels": tree.Object{"owner": kinds.BundleOwner}}}, manager)
		return err
	})
}

// Delete deletes the records that were relabelled. They hold the release's passwords, and keep Helm from using its name.
func (r Records) Delete(ctx context.Context) error {
	secrets, err := r.list(ctx, kinds.BundleOwner)
	// Whoever may not list Secrets has taken no release over.
	if err != nil && !apierrors.IsForbidden(err) {
		return fmt.Errorf("cannot read the records of %s: %w", r, err)
	}
	secrets = slices.DeleteFunc(secrets, func(secret tree.Object) bool { return !kinds.IsRecordOfBundle(secret) })
	return r.each(ctx, secrets, "delete", func(record cluster.Object, live tree.Object) error {
		if err := record.Delete(ctx, kinds.UID(live), metav1.DeletePropagationBackground); !apierrors.IsNotFound(err) {
			return err
		}
		return nil
	})
}

func (r Records) each(ctx context.Context, secrets []tree.Object, verb string, do func(cluster.Object, tree.Object) error) error {
	for _, secret := range secrets {
		record, err := r.Client.Object(ctx, kinds.RefOf(secret))
		if err == nil {
			err = do(record, secret)
		}
		if err != nil {
			return fmt.Errorf("cannot %s the records of %s: %w", verb, r, err)
		}
	}
	return nil
}

func revisionOf(secret tree.Object) int {
	revision, _ := strconv.Atoi(tree.Text(secret, "metadata", "labels", "version"))
	return revision
}

func statusOf(secret tree.Object) string { return tree.Text(secret, "metadata", "labels", "status") }

func byRevision(a, b tree.Object) int { return revisionOf(a) - revisionOf(b) }

// newestOf is nil if there are none.
func newestOf(secrets []tree.Object) tree.Object {
	return slices.MaxFunc(append(secrets, nil), byRevision)
}
