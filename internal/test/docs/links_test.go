package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fencedCode   = regexp.MustCompile("(?ms)^```.*?^```$")
	relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$|<a id="(.*?)">`)
	punctuation  = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"*.md", "examples/*.md", "docs/*.md", "docs/*/*.md"} {
		pages, err := filepath.Glob(filepath.Join(repository, pattern))
		check(t, err)
		for _, page := range pages {
			for _, link := range relativeLink.FindAllStringSubmatch(prose(t, page), -1) {
				target, anchor := page, link[2]
				if link[1] != "" {
					target = filepath.Join(filepath.Dir(page), link[1])
				}
				if _, err := os.Stat(target); err != nil || anchor != "" && !hasAnchor(t, target, anchor) {
					t.Errorf("%s has a link that leads nowhere: %s", page, link[0])
				}
			}
		}
	}
}

func prose(t *testing.T, page string) string {
	return fencedCode.ReplaceAllString(readText(t, page), "")
}

func hasAnchor(t *testing.T, page, anchor string) bool {
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		title := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		if anchor == strings.ReplaceAll(title, " ", "-") || anchor == match[2] {
			return true
		}
	}
	return false
}
