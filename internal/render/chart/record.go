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
	"strings"

	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/source"
	"terraform-provider-kubernetes/internal/tree"
)

// Helm keeps a record of each revision of a release in a Secret, and finds them by the label owner.
const (
	helmOwner = "helm"
	ourOwner  = "terraform"
)

// Records are those of one release.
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
	Config   tree.Object `json:"config"`
	Manifest string      `json:"manifest"`
	Hooks    []struct {
		Path     string `json:"path"`
		Manifest string `json:"manifest"`
	} `json:"hooks"`
}

func (r Records) String() string { return fmt.Sprintf("the Helm release %s/%s", r.Namespace, r.Name) }

func (r Records) list(ctx context.Context, owner string) ([]tree.Object, error) {
	kind, err := r.Client.Kind(ctx, secretKind.WithVersion("v1"))
	if err != nil {
		return nil, err
	}
	return r.Client.List(ctx, kind, cluster.Query{Namespace: r.Namespace, LabelSelector: "owner=" + owner + ",name=" + r.Name})
}

// Read returns the newest record as a render. It refuses a release that is not deployed.
func (r Records) Read(ctx context.Context) (*Render, error) {
	secrets, err := r.list(ctx, helmOwner)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", r, err)
	}
	if len(secrets) == 0 {
		return nil, r.absence(ctx)
	}
	revisionOf := func(secret tree.Object) int {
		revision, _ := strconv.Atoi(tree.Text(secret, "metadata", "labels", "version"))
		return revision
	}
	newest := slices.MaxFunc(secrets, func(a, b tree.Object) int { return revisionOf(a) - revisionOf(b) })
	if status := tree.Text(newest, "metadata", "labels", "status"); status != "deployed" {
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
	if taken, _ := r.list(ctx, ourOwner); len(taken) > 0 {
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
	render.Recorded = recordedAs(Release{Name: r.Name, Namespace: r.Namespace}, stored.Chart, stored.Config)
	add := func(file, text string) {
		objects, fault := readFile(file, text, "")
		render.Objects, err = append(render.Objects, objects...), cmp.Or(err, fault)
	}
	add("Helm's record", stored.Manifest)
	for _, hook := range stored.Hooks {
		add(hook.Path, hook.Manifest)
	}
	return render, err
}

// recordedAs is a digest of what a record says of its inputs. The templates count too, since a local chart may be
// edited with no new version.
func recordedAs(r Release, chart *helm.Chart, values tree.Object) digest.Digest {
	templates := slices.SortedFunc(slices.Values(chart.Templates), func(a, b *common.File) int { return strings.Compare(a.Name, b.Name) })
	if len(values) == 0 {
		values = nil
	}
	return digestOf([]any{r.Name, r.Namespace, chart.Name(), chart.Metadata.Version, source.DigestOf(templates), values})
}

// keepRecord has the objects of Helm's record stand as the render, with the marks that ours have.
func (j *job) keepRecord(draws []draw.Draw) {
	objects := slices.Clone(j.previous.Objects)
	for i, recorded := range objects {
		for _, o := range j.next.Objects {
			if j.isSame(o, recorded) {
				objects[i].File, objects[i].Generated, objects[i].Revealing = o.File, o.Generated, o.Revealing
				objects[i].Manifest = tree.Edited(recorded.Manifest, j.rotatedKeys(o))
			}
		}
	}
	j.next.Objects, j.next.Notes, j.next.Draws, j.next.Unnamed = objects, j.previous.Notes, draws, false
	j.next.Stands = true
}

// rotatedKeys returns the keys of a Secret that the chart has looked up and kept. They may have been changed
// by hand since Helm's record was written.
func (j *job) rotatedKeys(o Object) (edits []tree.Edit) {
	id := j.identity(o)
	for _, live := range j.lookups.answers[kinds.Ref{APIVersion: "v1", Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}] {
		for _, path := range o.Generated {
			if _, isKey := secretKey(id, path); isKey && !Changes(o.Manifest, live, path) {
				edits = append(edits, tree.Edit{Path: path, Value: path.Get(o.Manifest)})
			}
		}
	}
	return edits
}

// Relabel hides the records from Helm, so that it can neither upgrade nor uninstall the release.
func (r Records) Relabel(ctx context.Context, manager string) error {
	secrets, err := r.list(ctx, helmOwner)
	for _, secret := range secrets {
		var object cluster.Object
		if object, err = r.Client.Object(ctx, kinds.RefOf(secret)); err == nil {
			_, err = object.Merge(ctx, tree.Object{"metadata": tree.Object{"labels": tree.Object{"owner": ourOwner}}}, manager)
		}
		if err != nil {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("cannot relabel the records of %s: %w", r, err)
	}
	return nil
}
