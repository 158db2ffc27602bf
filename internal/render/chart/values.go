package chart

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// values returns all that the configuration gives the chart.
func (r Release) values() (tree.Object, error) {
	values, err := mergeValues(r.Values)
	if err != nil {
		return nil, err
	}
	return values, laySet(r.Set, values)
}

// Texts returns the strings of values and set, as the chart gets them. Any of them may be a secret.
func (r Release) Texts() []string {
	values, _ := r.values() // A render reports the fault.
	return textsIn(values)
}

func textsIn(value any) (texts []string) {
	for _, path := range tree.Find(value, tree.IsScalar) {
		if text, _ := path.Get(value).(string); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// mergeValues merges as "helm -f" does. Nulls stay, for Helm to remove the chart's defaults by.
func mergeValues(given any) (tree.Object, error) {
	layers, isList := given.([]any)
	if !isList {
		layers = []any{given}
	}
	merged := tree.Object{}
	for i, layer := range layers {
		values, err := readValues(layer)
		if err != nil {
			at := tree.At("chart", "values")
			if isList {
				at = at.Child(tree.Index(i))
			}
			return nil, &report.Fault{Path: at, Message: err.Error()}
		}
		merged = loader.MergeMaps(merged, values)
	}
	return merged, nil
}

func readValues(layer any) (values tree.Object, err error) {
	switch layer := layer.(type) {
	case nil:
		return nil, nil
	case tree.Object:
		// Charts count on Helm's numbers, which are all float64.
		text, _ := json.Marshal(layer) //nolint:errchkjson // Plain values always encode.
		if len(text) > stream.MaxStreamSize {
			return nil, stream.ErrTooLarge
		}
		return values, json.Unmarshal(text, &values)
	case string:
		if err := stream.CheckLimits(layer); err != nil {
			return nil, err
		}
		if values, err = loader.LoadValues(strings.NewReader(layer)); err != nil {
			return nil, unreadable(err)
		}
		return values, nil
	}
	return nil, fmt.Errorf("it is %s. Give an object, a YAML text, or a list of these", tree.Describe(layer))
}

// syntaxFault matches the messages of the YAML parser that quote no text.
var syntaxFault = regexp.MustCompile(`yaml: ((?:line \d+: )?(?:did not|could not|found|mapping|block|control) .*)`)

func unreadable(err error) error {
	if _, isNoMap := errors.AsType[*json.UnmarshalTypeError](err); isNoMap {
		return errors.New("the text is not a YAML map. If it is the path of a file, give file(path)")
	}
	if match := syntaxFault.FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("the text is not valid YAML: %s", match[1])
	}
	return errors.New("the text is not valid YAML. Put quotes around a value that begins with a sign such as *, ! or {")
}
