package chart

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/opencontainers/go-digest"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/generate"
	"terraform-provider-kubernetes/internal/render/chart/source"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// A Render is what a chart has made of its inputs. It holds secrets. Its JSON is part of a bundle's private state.
type Render struct {
	// Arguments is a digest of the [Release]. It is empty in a render that was read from Helm's record.
	Arguments digest.Digest `json:"arguments,omitempty"`
	source.Fingerprint
	// Resolved is the version that the repository had for the arguments whose digest is Wanted.
	Wanted   digest.Digest `json:"wanted,omitempty"`
	Resolved string        `json:"resolved,omitempty"`
	// Chart is empty in a render from before 0.2.0.
	Chart Metadata `json:"chart,omitzero"`
	// Revision is 1 for an install.
	Revision int         `json:"revision"`
	At       time.Time   `json:"at"`
	Objects  []Object    `json:"objects"`
	Notes    string      `json:"notes,omitempty"`
	Draws    []draw.Draw `json:"draws,omitempty"`
	// Lookups are the objects that the chart has asked for. One without a name stands for a list.
	Lookups []Lookup `json:"lookups,omitempty"`
	// Unmarked means that the marks may lack places, because the chart failed with other secrets, draws or times than the true ones.
	Unmarked bool `json:"unmarked,omitempty"`
	Findings `json:"-"`
}

// Findings are what the plan that makes a render must know of it. They are not stored.
type Findings struct {
	// Unnamed means that another render of the same inputs may give the objects other names.
	Unnamed bool
	// Stands means that a [Takeover] has rendered the objects of Helm's record.
	Stands   bool
	Losses   []generate.Loss
	Warnings []report.Warning
}

func (r *Render) isRecord() bool { return r.Arguments == "" }

// withoutDefinitions leaves out the crds/ folders, which are large and have nothing generated.
func (r *Render) withoutDefinitions() *Render {
	smaller := *r
	smaller.Objects = slices.DeleteFunc(slices.Clone(r.Objects), func(o Object) bool { return o.InCRDs })
	return &smaller
}

// Metadata is what a chart says of itself.
type Metadata struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	AppVersion string `json:"app_version,omitempty"`
}

func metadataOf(chart *helm.Chart) Metadata {
	return Metadata{Name: chart.Name(), Version: chart.Metadata.Version, AppVersion: chart.Metadata.AppVersion}
}

// An Object is one manifest of a render.
type Object struct {
	// File is the path of its template.
	File string `json:"file"`
	// Manifest must not be changed.
	Manifest tree.Object `json:"-"`
	// InCRDs means that it comes from a crds/ folder.
	InCRDs bool `json:"in_crds,omitempty"`
	Marks
}

// Marks are the places in a manifest that a plan must not show.
type Marks struct {
	// Generated places depend on a draw, on the time, or on a Secret that was looked up.
	Generated Paths `json:"generated,omitempty"`
	// Timed are those among them that depend on the time.
	Timed Paths `json:"timed,omitempty"`
	// Revealing places hold a checksum, a password that is derived or decrypted, or the text of such a Secret.
	Revealing Paths `json:"revealing,omitempty"`
}

// Masked returns all marked places.
func (m Marks) Masked() tree.Paths { return tree.Paths(slices.Concat(m.Generated, m.Revealing)) }

// Paths are stored as texts.
type Paths tree.Paths

// MarshalJSON implements [json.Marshaler].
func (ps Paths) MarshalJSON() ([]byte, error) {
	texts := make([]string, len(ps))
	for i, path := range ps {
		texts[i] = path.String()
	}
	return json.Marshal(texts)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (ps *Paths) UnmarshalJSON(data []byte) error {
	var texts []string
	err := json.Unmarshal(data, &texts)
	for _, text := range texts {
		path, pathErr := tree.ParsePath(text)
		*ps, err = append(*ps, path), errors.Join(err, pathErr)
	}
	return err
}

// Pack compresses a render: one line of JSON, and then one for each manifest.
func (r *Render) Pack() []byte {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	lines := json.NewEncoder(compressor)
	// Plain values always encode, and a buffer takes them all.
	_ = lines.Encode(r)
	for _, object := range r.Objects {
		_ = lines.Encode(object.Manifest)
	}
	_ = compressor.Close()
	return packed.Bytes()
}

// Unpack undoes [Render.Pack].
func Unpack(packed []byte) (*Render, error) {
	text, err := gunzip(packed)
	if err != nil {
		return nil, err
	}
	r, lines := &Render{}, strings.Split(strings.TrimSpace(string(text)), "\n")
	if err := json.Unmarshal([]byte(lines[0]), r); err != nil {
		return nil, err
	}
	if len(lines)-1 != len(r.Objects) {
		return nil, io.ErrUnexpectedEOF
	}
	for i, line := range lines[1:] {
		if r.Objects[i].Manifest, err = stream.ReadObject(line); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, 2*stream.MaxStreamSize))
}

// LookedUp reports whether the chart has asked for an object.
func (r *Render) LookedUp(id kinds.Identity) bool {
	return slices.ContainsFunc(r.Lookups, func(l Lookup) bool { return l.Covers(id) })
}

// Expiring returns a warning for each generated certificate in use that expires within a month of now.
func (r *Render) Expiring(now time.Time) (warnings []report.Warning) {
	for _, d := range r.Draws {
		if !d.Expires.IsZero() && len(d.Places) > 0 && d.Expires.Before(now.AddDate(0, 1, 0)) {
			warnings = append(warnings, report.Warning{
				Summary: "A certificate that the chart generated expires",
				Detail: fmt.Sprintf("The certificate in %s, %s, is valid until %s. The first upgrade after that generates a new one. "+
					"To renew it sooner, give the chart a certificate in its values.",
					d.Places[0].Object, d.Places[0].Path, d.Expires.UTC().Format(time.DateTime+" MST")),
			})
		}
	}
	return warnings
}
