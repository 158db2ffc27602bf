package overlay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
)

// secrets holds the values that may end up in a Secret.
type secrets []any

var secretFields = kinds.For(kinds.Ref{APIVersion: "v1", Kind: "Secret"}.GroupKind()).Sensitive

func (s *secrets) noteObject(object tree.Object) {
	for _, path := range kinds.For(kinds.RefOf(object).GroupKind()).Sensitive {
		*s = append(*s, path.Get(object))
	}
}

// notePairs takes a generator's source, which is one value or lines of key=value.
func (s *secrets) notePairs(text string) error {
	*s = append(*s, text)
	for line := range strings.Lines(text) {
		_, value, _ := strings.Cut(line, "=")
		*s = append(*s, strings.TrimSpace(line), strings.Trim(value, "\"' \r\n"))
	}
	return nil
}

// noteEnvFile notes the keys too. Kustomize knows no value of several lines, and takes each further line for a key.
func (s *secrets) noteEnvFile(text string) error {
	for line := range strings.Lines(text) {
		key, _, _ := strings.Cut(line, "=")
		*s = append(*s, strings.TrimSpace(key))
	}
	return s.notePairs(text)
}

// notePatch takes any patch for a Secret's, since its target decides that. It
// refuses one whose values it cannot find.
func (s *secrets) notePatch(text string) error {
	decoder := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(text))
	for {
		var patch any
		if err := decoder.Decode(&patch); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("is not valid YAML or JSON%s; correct the patch, or write it with yamlencode()", nearLine.FindString(err.Error()))
		}
		operations, _ := patch.([]any)
		for _, field := range secretFields {
			*s = append(*s, field.Get(patch))
			for _, operation := range operations {
				if strings.HasPrefix(tree.Text(operation, "path"), "/"+field.String()) {
					*s = append(*s, tree.At("value").Get(operation))
				}
			}
		}
	}
}

var (
	nearLine = regexp.MustCompile(`: line \d+`)
	// quotations matches where kustomize's messages repeat its input.
	quotations = regexp.MustCompile(strings.Join([]string{
		"(?s: with config: `.*\n`)",
		`( from)? \[patch: "(?:[^"\\]|\\.)*"\]`,
		`(?s:( in object |, JsonOp=| bytes : ).*)`,
		`( for value .*)`,
		`literal sources \[.*\]: `,
		` \[[\d ]+\]`,     // The bytes of a line.
		" !!\\w+ `[^`]*`", // A value, cut short.
	}, "|"))
	// detours matches what kustomize says of its way to the folder at fault.
	detours = regexp.MustCompile(`accumulating resources: |accumulation err='.*? must resolve to a file': `)
)

// explain words an error of kustomize's without secrets. Quoted input is cut,
// because it may spell a value in a way that hiding it would miss. So is all
// after the first line, which is where kustomize prints YAML.
func explain(err error, known secrets, objects []tree.Object) error {
	ctx, concealing := report.Start(context.Background(), func(string) {})
	report.Conceal(ctx, known...)
	for _, object := range objects {
		mask.ConcealFreeText(ctx, object)
	}
	message := detours.ReplaceAllString(quotations.ReplaceAllString(objectsByName(err.Error()), ""), "")
	message, _, _ = strings.Cut(concealing.Redact(message), "\n")
	if message = strings.TrimRight(message, ": "); strings.Contains(message, "is not in or below") {
		message += `. To read files outside a kustomization's folder, pass { load_restrictor = "none" }`
	}
	return errors.New("kustomize failed: " + message)
}

// objectsByName puts names in the place of the objects that a message holds as JSON.
func objectsByName(message string) string {
	start := strings.Index(message, `{"apiVersion":`)
	if start < 0 {
		return message
	}
	var object tree.Object
	decoder := json.NewDecoder(strings.NewReader(message[start:]))
	if decoder.Decode(&object) != nil {
		return message[:start]
	}
	return message[:start] + kinds.RefOf(object).String() + objectsByName(message[start+int(decoder.InputOffset()):])
}
