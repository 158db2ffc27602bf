// Package source finds a chart and loads it: from a folder, an archive, an HTTP repository or an OCI registry.
// Archives are unpacked in memory only, so none can write a file.
package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/opencontainers/go-digest"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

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
	return fmt.Sprintf("the chart %s %s of %s", s.Name, s.Version, s.Repository)
}

// Check refuses what can name no chart, with a fault at the argument.
func (s Source) Check() error {
	fault := func(argument, format string, args ...any) error {
		return &report.Fault{Path: tree.At("chart", argument), Message: fmt.Sprintf(format, args...)}
	}
	_, notExact := semver.NewVersion(s.Version)
	switch {
	case s.Name == "":
		return fault("name", "give the name of a chart in repository, or the path of a folder or an archive")
	case strings.Contains(s.Name, "://"):
		return fault("name", "it is a URL. Put the repository's URL into repository, and only the chart's name here")
	case s.Version != "" && notExact != nil:
		return fault("version", "%q is not an exact version such as 1.2.3. "+
			"With a range, the apply could get another chart than the plan showed", s.Version)
	case s.IsLocal():
		return nil
	}
	if _, err := parseURL(s.Repository); err != nil {
		return fault("repository", "%s", err)
	}
	if s.Version == "" {
		return fault("version", "a chart of a repository needs an exact version, such as 1.2.3")
	}
	return nil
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

// A Loader loads charts. Its zero value has no logins.
type Loader struct {
	Logins []Login
}

// Load returns a chart and the digest of its content. If the cache has the archive with the digest known,
// which may be empty, the repository is not asked.
func (l Loader) Load(ctx context.Context, s Source, known digest.Digest) (*helm.Chart, digest.Digest, error) {
	chart, sum, err := l.load(ctx, s, known)
	if err == nil {
		err = checkInstallable(chart, s)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot load %s: %w", s, err)
	}
	return chart, sum, nil
}

func (l Loader) load(ctx context.Context, s Source, known digest.Digest) (*helm.Chart, digest.Digest, error) {
	if s.IsLocal() {
		return loadLocal(s.Name)
	}
	data, isCached := cached(known)
	if !isCached {
		var err error
		if data, err = l.download(ctx, s); err != nil {
			return nil, "", err
		}
	}
	return unpack(data)
}

func unpack(data []byte) (*helm.Chart, digest.Digest, error) {
	chart, err := loader.LoadArchive(bytes.NewReader(data))
	if err != nil {
		return nil, "", fmt.Errorf("it is not an archive that Helm accepts: %w", err)
	}
	return chart, digest.FromBytes(data), nil
}

func checkInstallable(chart *helm.Chart, s Source) error {
	if chart.Metadata.Type == "library" {
		return errors.New("it is a library chart, which has no objects. Name a chart that depends on it")
	}
	if s.IsLocal() && s.Version != "" && !isVersion(chart.Metadata.Version, s.Version) {
		return fmt.Errorf("it has version %s, and not %s. Correct version, or leave it out", chart.Metadata.Version, s.Version)
	}
	var missing []string
	for _, wanted := range chart.Metadata.Dependencies {
		if !slices.ContainsFunc(chart.Dependencies(), func(held *helm.Chart) bool { return held.Name() == wanted.Name }) {
			missing = append(missing, wanted.Name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("it depends on %s, which its charts/ folder lacks. Run: helm dependency build %s",
			strings.Join(missing, ", "), s.Name)
	}
	return nil
}
