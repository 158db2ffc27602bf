package chart

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

func (j *job) noteSecrets(recorder *draw.Recorder) {
	j.secrets = append(j.secrets, j.lookups.secrets()...)
	for _, d := range recorder.Draws {
		j.secrets = append(j.secrets, d.Value, d.Key)
	}
}

// explain words the error of a render. Templates and schemas quote values, and any of those may be a secret,
// unless the chart itself holds it.
func (j *job) explain(ctx context.Context, err error) error {
	if _, isClusters := errors.AsType[clusterError](err); isClusters {
		return fmt.Errorf("cannot render %s: %w", j.release.Source, err)
	}
	for _, path := range tree.Find(j.values, tree.IsScalar) {
		if text, isText := path.Get(j.values).(string); isText && text != j.release.Namespace && !mentions(j.chart, text) {
			j.secrets = append(j.secrets, text)
		}
	}
	ctx, censor := report.Start(ctx, func(string) {})
	for _, secret := range slices.DeleteFunc(j.secrets, func(text string) bool { return text == "" }) {
		report.Conceal(ctx, secret)
	}
	return fmt.Errorf("cannot render %s: %s", j.release.Source, censor.Redact(strings.TrimSpace(err.Error())))
}

func mentions(chart *helm.Chart, text string) bool {
	inFile := func(file *common.File) bool {
		return strings.Contains(file.Name, text) || bytes.Contains(file.Data, []byte(text))
	}
	return slices.ContainsFunc(chart.Raw, inFile) ||
		slices.ContainsFunc(chart.Dependencies(), func(dependency *helm.Chart) bool { return mentions(dependency, text) })
}

// A clusterError is a failure of the [Cluster], which callers may want to tell apart.
type clusterError struct{ error }

func (e clusterError) Unwrap() error { return e.error }
