package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	"sigs.k8s.io/yaml"

	"terraform-provider-kubernetes/internal/report/suggest"
)

// An index is what we read of a repository's index.yaml.
type index struct {
	Entries map[string][]entry `json:"entries"`
}

type entry struct {
	Version string   `json:"version"`
	Digest  string   `json:"digest"`
	URLs    []string `json:"urls"`
}

func fromIndex(ctx context.Context, at server, s Source) ([]byte, error) {
	client := &http.Client{Transport: basicAuth{next: at.transport, origin: at.url, login: at.login}}
	indexURL := at.url.JoinPath("index.yaml")
	text, err := get(ctx, client, indexURL, indexLimit)
	if err != nil {
		return nil, err
	}
	found, err := findEntry(text, s)
	if err != nil {
		return nil, err
	}
	location, err := indexURL.Parse(found.URLs[0])
	if err != nil {
		return nil, errors.New("the index gives no valid URL for it")
	}
	if location.Scheme == "oci" {
		untagged, _, _ := strings.Cut(location.Path, ":")
		return nil, fmt.Errorf("it has moved to an OCI registry. Set repository = %q",
			"oci://"+location.Host+strings.TrimSuffix(untagged, "/"+s.Name))
	}
	if location.RawQuery == "" && originOf(location) == originOf(at.url) {
		location.RawQuery = at.url.RawQuery
	}
	var want digest.Digest
	if found.Digest != "" {
		want = digest.NewDigestFromEncoded(digest.SHA256, strings.ToLower(strings.TrimPrefix(found.Digest, "sha256:")))
	}
	return throughCache(want, func() ([]byte, error) { return get(ctx, client, location, archiveLimit) })
}

func get(ctx context.Context, client *http.Client, u *url.URL, limit limit) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	if limit == archiveLimit {
		// Some servers call a .tgz file gzip-encoded, and Go would then unpack it.
		request.Header.Set("Accept-Encoding", "identity")
	}
	// The query of a URL may be a signature.
	shown := originOf(u) + path.Join("/", u.Path)
	response, err := client.Do(request)
	if failed, is := errors.AsType[*url.Error](err); is {
		return nil, fmt.Errorf("%s: %w", shown, failed.Err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusError{url: shown, status: response.StatusCode}
	}
	return limit.read(response.Body, response.ContentLength)
}

func findEntry(text []byte, s Source) (entry, error) {
	var parsed index
	if yaml.Unmarshal(sectionOf(text, s.Name), &parsed) != nil || len(parsed.Entries[s.Name]) == 0 {
		if parsed = (index{}); yaml.Unmarshal(text, &parsed) != nil || parsed.Entries == nil {
			return entry{}, errors.New("its index.yaml is not the index of a chart repository. Check repository")
		}
	}
	entries, exists := parsed.Entries[s.Name]
	if !exists {
		return entry{}, lacksChart(s.Name, slices.Sorted(maps.Keys(parsed.Entries)))
	}
	var versions []string
	for _, e := range entries {
		if len(e.URLs) == 0 {
			continue
		}
		if isVersion(e.Version, s.Version) {
			return e, nil
		}
		versions = append(versions, e.Version)
	}
	return entry{}, lacksVersion(s.Version, versions)
}

// sectionOf cuts one chart's entries out of an index in Helm's layout, or returns nothing. To parse all of a
// large index takes seconds, and twenty times its size in memory.
func sectionOf(text []byte, name string) []byte {
	heading := "\n  " + name + ":\n"
	_, rest, _ := bytes.Cut(text, []byte(heading))
	section := []byte("entries:" + heading)
	for line := range bytes.Lines(rest) {
		if len(line) > 1 && !bytes.HasPrefix(line, []byte("   ")) && !bytes.HasPrefix(line, []byte("  -")) {
			break
		}
		section = append(section, line...)
	}
	return section
}

func lacksChart(name string, offered []string) error {
	if near := suggest.Nearest(name, offered); len(near) > 0 {
		return fmt.Errorf("the repository has no chart of that name. Did you mean %s?", near[0])
	}
	return fmt.Errorf("none of the repository's %d charts has that name. Check name and repository", len(offered))
}
