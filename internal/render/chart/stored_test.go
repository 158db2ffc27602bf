package chart

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/tree"
)

// Each fixture is what a release has stored for testdata/chart, with the users admin and bob, and the host one. So this
// also fails if a change to the stand-ins or the keys of places would make stored draws lose theirs.
func TestStoredDrawsCarryOver(t *testing.T) {
	for _, release := range []string{"d487482", "0.2.0"} {
		s := newScene(t, files{"templates/renamed.yaml": string(must(os.ReadFile("testdata/chart/templates/all.yaml")))})
		before := must(Unpack(must(os.ReadFile("testdata/render-" + release + ".gz"))))
		s.last, s.release.Values = before, "{users: [guest, admin, bob], host: two}"
		after := s.render(Upgrade)
		for _, line := range linesOf(before) {
			if !slices.Contains(linesOf(after), strings.Replace(line, "host-one", "host-two", 1)) {
				t.Errorf("%s: %q is gone", release, line)
			}
		}
		const drawsOfAUser = 4
		if guest := s.value("guest", "stringData.word"); slices.Contains(linesOf(before), guest) || after.Losses != nil || len(after.Draws) != len(before.Draws)+drawsOfAUser {
			t.Errorf("%s: guest has %s, the losses are %v, and %d draws became %d", release, guest, after.Losses, len(before.Draws), len(after.Draws))
		}
	}
}

func linesOf(render *Render) (lines []string) {
	for _, o := range render.Objects {
		for _, at := range tree.Find(o.Manifest, tree.IsScalar) {
			text, _ := tree.ScalarText(at.Get(o.Manifest))
			lines = append(lines, strings.Split(text, "\n")...)
		}
	}
	return lines
}

func BenchmarkDraws(b *testing.B) {
	for _, count := range []int{500, 2000, 8000} {
		for name, value := range map[string]string{"fixed": "word-{{ $i }}", "drawn": "{{ randAlphaNum 20 }}"} {
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				keys := "{{ range until 4 }}k{{ . }}: x" + value + ", {{ end }}"
				s := newScene(b, files{"templates/a.yaml": fmt.Sprintf("{{ range $i := until %d }}%s{{ end }}", count/4, secret("s{{ $i }}", keys))})
				for s.render(Install); b.Loop(); {
					must(s.try(Upgrade))
				}
			})
		}
	}
}
