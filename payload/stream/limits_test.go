package stream_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

func TestReadStreamRefusesPastItsLimits(t *testing.T) {
	// memoryCap bounds all that a refusal allocates, which is stricter than its peak.
	const memoryCap = 128 << 20
	for name, test := range map[string]struct {
		text string
		want error
	}{
		"size":                  {strings.Repeat("#", stream.MaxStreamSize+1), stream.ErrTooLarge},
		"deep JSON":             {nested(`{"a":`, "}", tree.MaxDepth+1), tree.ErrTooDeep},
		"bottomless JSON":       {nested(`{"a":`, "}", 1_000_000), tree.ErrTooDeep},
		"deep YAML":             {nested("{a: ", "}", tree.MaxDepth+1), tree.ErrTooDeep},
		"bottomless flow":       {"a: " + nested("[", "]", 1_000_000), tree.ErrTooDeep},
		"bottomless block":      {"a:\n" + nested("- ", "", 1_000_000), tree.ErrTooDeep},
		"deep through an alias": {"a: &a " + nested("[", "]", 200) + "\nb: " + strings.Replace(nested("[", "]", 200), "1", "*a", 1), tree.ErrTooDeep},
		"aliases of aliases":    {laughs(30), stream.ErrAliases},
		"aliases of a string":   {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 900) + "]", stream.ErrAliases},
		"aliases in each document": {
			strings.Repeat("---\na: &a "+strings.Repeat("x", 10_000)+"\nb: ["+strings.Repeat("*a,", 50)+"]\n", 1000), stream.ErrAliases,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := stream.ReadStream(test.text)
			runtime.ReadMemStats(&after)
			if !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
			if spent := after.TotalAlloc - before.TotalAlloc; spent > memoryCap {
				t.Errorf("the refusal took %d MiB", spent>>20)
			}
		})
	}
}

func TestReadStreamAcceptsUpToItsLimits(t *testing.T) {
	for name, text := range map[string]string{
		"JSON":    nested(`{"a":`, "}", tree.MaxDepth),
		"YAML":    nested("{a: ", "}", tree.MaxDepth),
		"aliases": laughs(2),
	} {
		if _, err := stream.ReadObject(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func nested(opening, closing string, levels int) string {
	return strings.Repeat(opening, levels) + "1" + strings.Repeat(closing, levels)
}

// laughs returns a document that each level of aliases makes nine times larger.
func laughs(levels int) string {
	text := []byte("l0: &l0 ha\n")
	for level := range levels {
		text = fmt.Appendf(text, "l%d: &l%[1]d [%s]\n", level+1, strings.Repeat(fmt.Sprintf("*l%d,", level), 9))
	}
	return string(text)
}
