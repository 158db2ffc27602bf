package chart

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"terraform-provider-kubernetes/internal/render/chart/confine"
	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/report"
)

// explain words the error of a render. Templates and schemas quote values, and any of those may be a secret,
// unless the chart itself holds it.
func (j *job) explain(err error) error {
	if confine.IsExhaustion(err) {
		err = confine.TooLarge(position.FindString(err.Error()))
	}
	secrets := j.lookups.secrets()
	secrets = append(secrets, j.partsOf(secrets)...)
	for _, u := range j.last.Uses {
		secrets = append(secrets, u.Result.Value, u.Result.Key)
	}
	for _, text := range textsIn(j.values) {
		if text != j.release.Namespace && !mentions(j.chart, text) {
			secrets = append(secrets, text)
		}
	}
	ctx, censor := report.Start(context.Background(), func(string) {})
	report.ConcealShared(ctx, report.NewSecrets(func() []string { return secrets }))
	return fmt.Errorf("cannot render %s: %s", j.release.Source, censor.Redact(withTrueColumns(shortened(err.Error()))))
}

// position matches a template, a line and a column.
var position = regexp.MustCompile(`([^\s(]+/templates/[^\s:]+):(\d+):(\d+)`)

// withTrueColumns takes the marker out of the count.
func withTrueColumns(message string) string {
	return position.ReplaceAllStringFunc(message, func(found string) string {
		parts := position.FindStringSubmatch(found)
		if column, _ := strconv.Atoi(parts[3]); parts[2] == "1" && isMarked(parts[1]) {
			return fmt.Sprintf("%s:1:%d", parts[1], column-len(draw.Marker))
		}
		return found
	})
}

// shortened words the error of a template that includes itself, in which Helm names each of a thousand levels.
func shortened(message string) string {
	if name := endless.FindStringSubmatch(message); name != nil {
		return fmt.Sprintf("%s: the template %s includes itself more often than the limit of 1000 levels. "+
			"Look for a value that includes itself through tpl", position.FindString(message), name[1])
	}
	return strings.TrimSpace(message)
}

var endless = regexp.MustCompile(`rendering template has a nested reference name: ([^\s:]+)`)

func mentions(chart *helm.Chart, text string) bool {
	inFile := func(file *common.File) bool {
		return strings.Contains(file.Name, text) || bytes.Contains(file.Data, []byte(text))
	}
	return slices.ContainsFunc(chart.Raw, inFile) ||
		slices.ContainsFunc(chart.Dependencies(), func(dependency *helm.Chart) bool { return mentions(dependency, text) })
}
