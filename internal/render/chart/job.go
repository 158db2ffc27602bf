package chart

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/generate"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A job makes one render. It may run the templates several times, and they get the same answers each time.
type job struct {
	release        Release
	chart          *helm.Chart
	values         tree.Object
	previous, next *Render
	why            Occasion

	ask          func(question) answer
	watch        watch
	capabilities *common.Capabilities
	lookups      *lookups
	reader       reader
	// validated means that the values have passed the chart's schema.
	validated bool
	// last is the recorder of the latest run.
	last *draw.Recorder
}

// A watch keeps the limits, and is told how far the job is.
type watch interface {
	Restart()
	Enter(template string)
}

func (o order) carryOut(ask func(question) answer, w watch) (*Render, error) {
	j := &job{release: o.Release, previous: o.Previous.opened(), why: o.Why, ask: ask, watch: w, last: &draw.Recorder{}}
	j.next = &Render{Revision: j.previous.Revision, At: time.Now()}
	switch j.why {
	case Install:
		j.next.Revision = 1
	case Upgrade:
		j.next.Revision++
	case Repair:
		j.next.At = j.previous.At
	}
	var err error
	if j.values, err = o.Release.values(); err != nil {
		return nil, err
	}
	if j.chart, j.next.Fingerprint, err = o.Package.Load(); err != nil {
		return nil, err
	}
	j.next.Chart = metadataOf(j.chart)
	j.lookups = &lookups{ask: ask, release: j.release, previous: j.previous, answers: map[kinds.Ref][]tree.Object{}}
	if err := report.Recovering(j.run); err != nil {
		return nil, j.explain(err)
	}
	return j.next, nil
}

func (j *job) run() error {
	definitions, err := j.prepare()
	if err != nil {
		return err
	}
	if j.why == Takeover {
		err = j.repeatRecord()
	} else {
		err = j.generate(j.previous.Objects)
	}
	j.next.Lookups, j.next.Objects = j.lookups.asked(), j.withDefinitions(j.next.Objects, definitions)
	return err
}

// prepare takes Helm's steps before a render, and returns the objects of the crds/ folders.
func (j *job) prepare() ([]Object, error) {
	mark(j.chart)
	if err := chartutil.ProcessDependencies(j.chart, j.values); err != nil {
		return nil, err
	}
	j.dropRemoteReferences(j.chart)
	files := map[string]string{}
	for _, file := range j.chart.CRDObjects() {
		files[strings.ReplaceAll(file.Filename, `\`, "/")] = string(file.File.Data)
	}
	definitions, err := j.objectsOf(files)
	if err != nil {
		return nil, err
	}
	return definitions, j.learnCapabilities(definitions)
}

func mark(chart *helm.Chart) {
	for _, file := range chart.Templates {
		if isMarked(file.Name) {
			file.Data = slices.Concat([]byte(draw.Marker), file.Data)
		}
	}
	for _, dependency := range chart.Dependencies() {
		mark(dependency)
	}
}

// isMarked is false for a file that only defines templates.
func isMarked(name string) bool { return !strings.HasPrefix(path.Base(name), "_") }

// generate gives the next render its objects, after those of the previous one.
func (j *job) generate(previous []Object) error {
	request := generate.Request{
		Templates: j, Namespace: j.release.Namespace, Now: j.next.At, Earlier: j.previous.Draws,
		Renews: j.why == Install || j.why == Upgrade, Repeats: j.why == Takeover,
	}
	for _, o := range previous {
		if j.previous.isRecord() || j.previous.Unmarked {
			o.Generated = Paths(generate.Everything)
		}
		request.Previous = append(request.Previous, generate.Object{Manifest: o.Manifest, Generated: tree.Paths(o.Generated)})
	}
	result, err := generate.Render(request)
	if err != nil {
		return err
	}
	next := j.next
	next.Objects, next.Notes, next.Draws = distinct(j.release.Namespace, j.marked(result)), result.Notes, result.Draws
	next.Unmarked, next.Unnamed, next.Losses = result.Unmarked, result.Unnamed, result.Losses
	return nil
}

// Run implements [generate.Templates].
func (j *job) Run(recorder *draw.Recorder, disguise bool) (out generate.Output, err error) {
	j.watch.Restart()
	options := common.ReleaseOptions{
		Name: j.release.Name, Namespace: j.release.Namespace,
		Revision: j.next.Revision, IsInstall: j.next.Revision == 1, IsUpgrade: j.next.Revision > 1,
	}
	// Templates may change the values, so each run gets a copy.
	values, err := commonutil.ToRenderValuesWithSchemaValidation(j.chart, j.values, options, j.capabilities, j.validated)
	if err != nil {
		return out, err
	}
	j.validated, j.last = true, recorder
	functions := recorder.Functions(j.watch.Enter)
	functions["lookup"] = j.lookups.function(disguise)
	files, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), j.chart, values)
	if j.watch.Enter(""); err != nil {
		return out, err
	}
	out.Notes = files[path.Join(j.chart.Name(), "templates", "NOTES.txt")]
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	objects, err := j.objectsOf(files)
	for _, o := range installed(objects) {
		out.Objects = append(out.Objects, generate.Object{File: o.File, Manifest: o.Manifest})
	}
	return out, err
}

// SawSecrets implements [generate.Templates].
func (j *job) SawSecrets() bool { return len(j.lookups.secrets()) > 0 }

// Existing implements [generate.Templates].
func (j *job) Existing(refs []kinds.Ref) []tree.Object {
	return j.ask(question{Existing: refs}).Objects
}
