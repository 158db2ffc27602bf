package chart

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	helm "helm.sh/helm/v4/pkg/chart/v2"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// dropRemoteReferences takes out of the values schemas what is in other documents. The provider fetches nothing
// that a chart names.
func (j *job) dropRemoteReferences(chart *helm.Chart) {
	for _, dependency := range chart.Dependencies() {
		j.dropRemoteReferences(dependency)
	}
	var root any
	decoder := json.NewDecoder(bytes.NewReader(chart.Schema))
	if decoder.UseNumber(); decoder.Decode(&root) != nil {
		return
	}
	s := schemaPruner{documents: map[string]bool{"": true}, dropped: map[string]bool{}}
	s.noteDocuments(root, &url.URL{})
	if s.prune(root, &url.URL{}); len(s.dropped) == 0 {
		return
	}
	chart.Schema, _ = json.Marshal(root) //nolint:errchkjson // It was JSON.
	var names report.Names
	for _, document := range slices.Sorted(maps.Keys(s.dropped)) {
		names.Add(document)
	}
	j.next.Warnings = append(j.next.Warnings, report.Warning{
		Summary: "Some values of the chart " + chart.Name() + " are not checked",
		Detail: fmt.Sprintf("Its values.schema.json refers to %s, and the provider fetches no schema. "+
			"The values that are described there go unchecked, and all others are checked.", &names),
	})
}

type schemaPruner struct {
	// documents are the addresses that the schema gives itself and its parts, and dropped the others that it refers to.
	documents, dropped map[string]bool
}

// documentOf returns the address that a keyword of a schema holds, without its fragment, or else the base.
func documentOf(schema any, keyword string, base *url.URL) *url.URL {
	text, _, _ := strings.Cut(tree.Text(schema, keyword), "#")
	if address, err := url.Parse(text); err == nil && text != "" {
		return base.ResolveReference(address)
	}
	return base
}

func (s schemaPruner) noteDocuments(schema any, base *url.URL) {
	base = documentOf(schema, "$id", base)
	s.documents[base.String()] = true
	for _, step := range tree.Steps(schema) {
		s.noteDocuments(tree.Path{step}.Get(schema), base)
	}
}

// prune reports whether a schema has come to allow more. No such part may then make another allow less.
func (s schemaPruner) prune(schema any, base *url.URL) (isLooser bool) {
	base = documentOf(schema, "$id", base)
	keywords, _ := schema.(tree.Object)
	if dialect := tree.Text(schema, "$schema"); dialect != "" && !strings.Contains(dialect, "//json-schema.org/") {
		s.dropped[dialect] = true
		delete(keywords, "$schema")
	}
	if document := documentOf(schema, "$ref", base).String(); !s.documents[document] {
		s.dropped[document], isLooser = true, true
		delete(keywords, "$ref")
	}
	for _, step := range tree.Steps(schema) {
		if !s.prune(tree.Path{step}.Get(schema), base) {
			continue
		}
		isLooser = true
		if key, _ := step.(tree.Key); key == "oneOf" || key == "not" || key == "if" {
			delete(keywords, string(key))
		}
	}
	return isLooser
}
