package chart

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// longestRun bounds one run of the templates. The largest public charts take about a second. Tests shorten it.
var longestRun = time.Minute

// A job makes one render. It may run the templates several times, and they get the same answers each time.
type job struct {
	release        Release
	chart          *helm.Chart
	values         tree.Object
	previous, next *Render
	why            Occasion

	capabilities *common.Capabilities
	lookups      *lookups
	// validated means that the values have passed the chart's schema.
	validated bool
	// parsed has the objects of each text, since most are the same in every run.
	parsed sync.Map
	// secrets are the values that errors must not show, besides the user's.
	secrets []string
}

// An output is what one run of the templates has made.
type output struct {
	objects  []Object
	notes    string
	recorder *draw.Recorder
}

func (j *job) run(ctx context.Context) error {
	stands := j.previous.Recorded == recordedAs(j.release, j.chart, j.values)
	if stands {
		j.next.Revision = j.previous.Revision
	}
	definitions, err := j.prepare(ctx)
	if err != nil {
		return err
	}
	earlier, err := j.earlierDraws(ctx, stands)
	if err != nil {
		return err
	}
	out, err := j.settle(ctx, earlier)
	if err != nil {
		return err
	}
	j.next.Objects, j.next.Notes, j.next.Draws = out.objects, out.notes, out.recorder.Draws
	j.next.Lookups = j.lookups.asked()
	if stands {
		j.keepRecord(earlier)
	}
	j.next.Objects = j.withDefinitions(j.next.Objects, definitions)
	return nil
}

// prepare takes Helm's steps before a render, and returns the objects of the crds/ folders.
func (j *job) prepare(ctx context.Context) ([]Object, error) {
	mark(j.chart)
	if err := chartutil.ProcessDependencies(j.chart, j.values); err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, file := range j.chart.CRDObjects() {
		files[strings.ReplaceAll(file.Filename, `\`, "/")] = string(file.File.Data)
	}
	definitions, err := j.objectsOf(files)
	if err != nil {
		return nil, err
	}
	return definitions, j.learnCapabilities(ctx, definitions)
}

func mark(chart *helm.Chart) {
	for _, file := range chart.Templates {
		if !strings.HasPrefix(path.Base(file.Name), "_") {
			file.Data = slices.Concat([]byte(draw.Marker), file.Data)
		}
	}
	for _, dependency := range chart.Dependencies() {
		mark(dependency)
	}
}

// earlierDraws returns those to replay. stands means that the inputs are those of Helm's record.
func (j *job) earlierDraws(ctx context.Context, stands bool) ([]draw.Draw, error) {
	switch {
	case stands:
		return j.readBack(ctx, j.recorded)
	case j.why == Succession:
		return j.readBack(ctx, j.live)
	case j.why == Repair:
		return j.previous.Draws, nil
	}
	return draw.Lasting(j.previous.Draws, j.next.At), nil
}

// settle returns the run in which each call has got its own earlier draw, with its marks.
func (j *job) settle(ctx context.Context, earlier []draw.Draw) (*output, error) {
	out, err := j.runMarked(ctx, draw.Replay(earlier, j.next.At))
	if err != nil {
		return nil, err
	}
	if corrected := out.recorder.Corrected(); corrected != nil {
		return j.runMarked(ctx, corrected)
	}
	return out, nil
}

// runOnce runs the templates. disguise has them see other values in the Secrets that they look up.
func (j *job) runOnce(ctx context.Context, recorder *draw.Recorder, disguise bool) (*output, error) {
	options := common.ReleaseOptions{
		Name: j.release.Name, Namespace: j.release.Namespace,
		Revision: j.next.Revision, IsInstall: j.next.Revision == 1, IsUpgrade: j.next.Revision > 1,
	}
	// Templates may change the values, so each run gets a copy.
	values, err := commonutil.ToRenderValuesWithSchemaValidation(j.chart, j.values, options, j.capabilities, j.validated)
	if err != nil {
		return nil, err
	}
	j.validated = true
	functions := recorder.Functions()
	functions["lookup"] = j.lookups.function(ctx, disguise)
	files, err := inTime(ctx, func() (map[string]string, error) {
		return engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(ctx, j.chart, values)
	})
	if _, isRunning := err.(abandoned); isRunning { //nolint:errorlint // It is never wrapped.
		return nil, err
	}
	j.noteSecrets(recorder)
	if err != nil {
		// Helm passes on only the text of a function's error.
		return nil, j.lookups.failureOr(err)
	}
	out := &output{recorder: recorder, notes: files[path.Join(j.chart.Name(), "templates", "NOTES.txt")]}
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	out.objects, err = j.objectsOf(files)
	return out, err
}

// abandoned says why nobody waits for a run any longer. Go cannot stop a template, so it goes on.
type abandoned struct{ error }

func inTime(ctx context.Context, run func() (map[string]string, error)) (map[string]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longestRun,
		fmt.Errorf("its templates took longer than the limit of %s. Look for a loop that a value makes too long", longestRun))
	defer cancel()
	var files map[string]string
	done := make(chan error, 1)
	go func() { done <- report.Recovering(func() (err error) { files, err = run(); return err }) }()
	select {
	case err := <-done:
		return files, err
	case <-ctx.Done():
		return nil, abandoned{context.Cause(ctx)}
	}
}
