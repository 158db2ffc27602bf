package review

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A plan is what a review needs of the output of "terraform show -json". The rest, which repeats each
// manifest several times, is skipped.
type plan struct {
	FormatVersion string `json:"format_version"`
	// PlannedValues tells a plan that changes nothing from a state.
	PlannedValues   *struct{}        `json:"planned_values"`
	ResourceChanges []resourceChange `json:"resource_changes"`
	DeferredChanges []struct {
		ResourceChange resourceChange `json:"resource_change"`
	} `json:"deferred_changes"`
	// Complete is missing in OpenTofu's plans.
	Complete *bool `json:"complete"`
	Errored  bool  `json:"errored"`
}

type resourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address"`
	Mode            string `json:"mode"`
	Type            string `json:"type"`
	Deposed         string `json:"deposed"`
	Change          struct {
		Actions   []string   `json:"actions"`
		Importing *struct{}  `json:"importing"`
		Before    attributes `json:"before"`
		After     attributes `json:"after"`
		// These have the shape of the value, with true at each place that they mark.
		AfterUnknown    any `json:"after_unknown"`
		BeforeSensitive any `json:"before_sensitive"`
		AfterSensitive  any `json:"after_sensitive"`
	} `json:"change"`
}

// attributes are decoded one by one, when they are needed.
type attributes map[string]jsontext.Value

func (r resourceChange) does(verb string) bool { return slices.Contains(r.Change.Actions, verb) }

const wayOut = `save a plan with "terraform plan -out=FILE", and give review the output of "terraform show -json FILE"`

var (
	formatVersion = regexp.MustCompile(`^\d+\.\d+$`)
	jsonObject    = regexp.MustCompile(`^\s*\{\s*"`)
	// logLine begins each line that the CLIs print under -json.
	logLine = regexp.MustCompile(`^\s*\{\s*"@level"`)
)

const (
	// largestPlan is ten times the JSON of a plan that installs the largest charts.
	largestPlan = 512 << 20
	// opening is how much of an input shows whether it can be a plan.
	opening = 4 << 10
)

// readText returns only the opening of an input that does not begin as a JSON object.
func readText(input io.Reader, limit int64) ([]byte, error) {
	decoded := bufio.NewReaderSize(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), opening)
	if start, err := decoded.Peek(opening); err == nil && len(bytes.TrimSpace(start)) > 0 && (!jsonObject.Match(start) || logLine.Match(start)) {
		return start, nil
	}
	text, err := io.ReadAll(io.LimitReader(decoded, limit+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the plan: %w", err)
	case int64(len(text)) > limit:
		return nil, fmt.Errorf("the input is larger than %d MiB, the limit for a plan; review a part of it, made with -target", limit>>20)
	}
	return text, nil
}

func readPlan(input io.Reader) (*plan, error) {
	text, err := readText(input, largestPlan)
	if err != nil {
		return nil, err
	}
	var p plan
	err = json.Unmarshal(text, &p)
	switch {
	// A newer format may also be why it could not be decoded.
	case formatVersion.MatchString(p.FormatVersion) && !strings.HasPrefix(p.FormatVersion, "1."):
		return nil, fmt.Errorf("the plan has format %s, and review reads format 1; upgrade the provider", p.FormatVersion)
	case err != nil || logLine.Match(text):
		return nil, fmt.Errorf("the input %s; %s", faultOf(text, err), wayOut)
	case p.Errored:
		return nil, errors.New("the plan has errors, so it may lack changes; correct them and plan again")
	case !formatVersion.MatchString(p.FormatVersion) || p.PlannedValues == nil && p.ResourceChanges == nil:
		return nil, errors.New("the input is a state or other JSON, and no plan; " + wayOut)
	}
	return &p, nil
}

// faultOf says why a text is no plan. It does not pass on the decoder's words, which quote the text.
func faultOf(text []byte, err error) string {
	_, isMisshapen := errors.AsType[*json.SemanticError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return "is empty"
	case bytes.HasPrefix(text, []byte("PK")):
		return "is a saved plan itself, and not its JSON"
	case logLine.Match(text):
		return `is the log of "plan -json", which has no values`
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "ends too soon, as if it was cut off"
	case !utf8.Valid(text):
		return "is neither UTF-8 nor UTF-16 with a byte order mark"
	case isMisshapen:
		return "is JSON, but no plan"
	}
	return "is not JSON, or has more than one value"
}
