// Package source finds a chart and loads it: from a folder, an archive, an HTTP repository or an OCI registry.
// Archives are unpacked in memory only, so none can write a file.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A Source names a chart. Without a repository, Name is the path of a folder or an archive.
type Source struct {
	Repository, Name string
	// Version is exact, a range, or empty for the newest.
	Version string
	// Digest pins the archive or the OCI manifest.
	Digest string
}

// IsLocal reports whether the chart is on this machine, where its content can change under the same name.
func (s Source) IsLocal() bool { return s.Repository == "" }

func (s Source) String() string {
	if s.IsLocal() {
		return "the chart " + s.Name
	}
	return fmt.Sprintf("the chart %s of %s", strings.TrimSpace(s.Name+" "+s.Version), s.Repository)
}

// Pinned returns the source with the digest of a name such as shop@sha256:… in Digest.
func (s Source) Pinned() Source {
	if name, pin, isPinned := strings.Cut(s.Name, "@"); isPinned && !s.IsLocal() {
		s.Name, s.Digest = name, cmp.Or(pin, "@")
	}
	return s
}

// Check refuses what can name no chart, with a fault at the argument.
func (s Source) Check() error {
	fault := func(argument, format string, args ...any) error {
		return &report.Fault{Path: tree.At("chart", argument), Message: fmt.Sprintf(format, args...)}
	}
	const digestForm = "a digest is sha256: and 64 hexadecimal digits in lower case"
	_, noVersion := constraintOf(s.Version)
	switch pin := s.Pinned().Digest; {
	case s.Pinned().Name == "":
		return fault("name", "give the name of a chart in repository, or the path of a folder or an archive")
	case strings.Contains(s.Name, "://"):
		return fault("name", "it is a URL. Put the repository's URL into repository, and only the chart's name here")
	case noVersion != nil:
		return fault("version", `%q is neither a version such as "1.2.3" nor a range such as "~1.2". Leave it out for the newest`, s.Version)
	case s.Digest != "" && !isDigest(s.Digest):
		return fault("digest", digestForm)
	case pin != "" && !isDigest(pin):
		return fault("name", "after the @, "+digestForm)
	case s.Digest != "" && s.Digest != pin:
		return fault("digest", "name has another digest. Give only one")
	case s.IsLocal():
		return nil
	}
	if _, err := parseURL(s.Repository); err != nil {
		return fault("repository", "%s", err)
	}
	return nil
}

func isDigest(text string) bool {
	encoded, isSHA256 := strings.CutPrefix(text, "sha256:")
	return isSHA256 && digest.SHA256.Validate(encoded) == nil
}

// parseURL never quotes the text, which may hold a password.
func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Host == "" || !slices.Contains([]string{"https", "http", "oci"}, u.Scheme):
		return nil, errors.New("give a URL that begins with https://, http:// or oci://")
	case u.User != nil:
		return nil, errors.New("the URL holds a login. " +
			"Give that as username and password in the provider's chart_repository block, which keeps it out of state")
	}
	return u, nil
}

// A Finder downloads charts. Its zero value has no logins.
type Finder struct {
	Logins []Login
}

// Find returns the package of a source. If the cache has the archive that the source pins, or else the one with the
// digest known, which may be empty, the repository is not asked.
func (f Finder) Find(ctx context.Context, s Source, known digest.Digest) (Package, error) {
	if s = s.Pinned(); s.IsLocal() {
		return Package{Source: s}, nil
	}
	for _, sum := range []digest.Digest{digest.Digest(s.Digest), known} {
		if archive, isCached := cached(sum); isCached {
			return Package{Source: s, Archive: archive}, nil
		}
	}
	found, err := f.download(ctx, s)
	if found.Source = s; err != nil {
		return Package{}, fmt.Errorf("cannot load %s: %w", s, err)
	}
	return found, nil
}
