package chart

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/version"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/confine"
	"terraform-provider-kubernetes/internal/render/chart/source"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A chart is read and rendered in a process of its own. That gets an order, asks about the cluster, and ends with
// the render or an error.

// Any program that can render a chart can thus be that process, a test's too.
func init() {
	confine.Serve(func(child *confine.Child, o order) question {
		silenceHelm()
		render, err := o.carryOut(func(q question) (said answer) { child.Ask(q, &said); return said }, child)
		if err != nil {
			return question{Failure: err.Error()}
		}
		return question{Done: parcelOf(render)}
	})
}

type order struct {
	Release  Release
	Package  source.Package
	Previous *parcel
	Why      Occasion
}

// A question has one of its fields. The last two want no answer.
type question struct {
	Capabilities bool
	Lookup       *kinds.Ref
	Existing     []kinds.Ref
	Done         *parcel
	Failure      string
}

type answer struct {
	Version version.Info
	APIs    []string
	Objects []tree.Object
	// Own has the positions of the release's own among them.
	Own []int
}

// A parcel is a render with the parts that its JSON lacks.
type parcel struct {
	Render    Render
	Findings  Findings
	Manifests []tree.Object
}

func parcelOf(render *Render) *parcel {
	p := &parcel{Render: *render, Findings: render.Findings}
	for _, o := range render.Objects {
		p.Manifests = append(p.Manifests, o.Manifest)
	}
	return p
}

func (p *parcel) opened() *Render {
	for i, manifest := range p.Manifests {
		p.Render.Objects[i].Manifest = manifest
	}
	p.Render.Findings = p.Findings
	return &p.Render
}

// place has another process carry the order out.
func (o order) place(ctx context.Context, cluster Cluster) (*Render, error) {
	var last question
	err := confine.Run(ctx, func(line confine.Line) (err error) {
		for sent := any(o); err == nil; {
			last = question{}
			if err = line.Exchange(sent, &last); err != nil || last.Done != nil || last.Failure != "" {
				break
			}
			// An error of the render must not bear the name of an object that it has looked up.
			sent, err = last.answerFrom(report.Muted(ctx), cluster)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot render %s: %w", o.Release.Source, err)
	case last.Done == nil:
		return nil, errors.New(last.Failure)
	}
	return last.Done.opened(), nil
}

func (q question) answerFrom(ctx context.Context, cluster Cluster) (said answer, err error) {
	switch {
	case q.Capabilities:
		said.Version, said.APIs, err = cluster.Capabilities(ctx)
	case q.Lookup == nil:
		said.Objects, err = cluster.Existing(ctx, q.Existing)
	default:
		if said.Objects, err = cluster.Lookup(ctx, *q.Lookup); err != nil {
			return said, fmt.Errorf("it looks up %s: %w", q.Lookup, err)
		}
		for i, live := range said.Objects {
			if cluster.Owns(live) {
				said.Own = append(said.Own, i)
			}
		}
	}
	return said, err
}
