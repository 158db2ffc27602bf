package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/opencontainers/go-digest"
	"go.yaml.in/yaml/v2"

	"terraform-provider-kubernetes/internal/report/suggest"
)

// An index is what we read of a repository's index.yaml.
type index struct {
	Entries map[string][]entry
}

type entry struct {
	Version, Digest string
	URLs            []string
}

func (e entry) sum() digest.Digest {
	if e.Digest == "" {
		return ""
	}
	return digest.NewDigestFromEncoded(digest.SHA256, strings.ToLower(strings.TrimPrefix(e.Digest, "sha256:")))
}

func (c *client) fromIndex(ctx context.Context, s Source) (Package, error) {
	indexURL := c.repository.JoinPath("index.yaml")
	text, err := c.get(ctx, indexURL, indexLimit)
	if err != nil {
		return Package{}, err
	}
	found, err := findEntry(text, s)
	if err != nil {
		return Package{}, err
	}
	location, err := indexURL.Parse(found.URLs[0])
	if err != nil {
		return Package{}, errors.New("the index gives no valid URL for it")
	}
	if location.Scheme == "oci" {
		return c.fromListedRegistry(ctx, location, found, s)
	}
	if location.RawQuery == "" && originOf(location) == originOf(c.repository) {
		location.RawQuery = c.repository.RawQuery
	}
	want := expectation{found.sum(), "the repository lists %s. It was damaged or replaced. If you trust it, set digest in the chart block to its own"}
	if s.Digest != "" {
		want = pinOf(s)
	}
	archive, err := throughCache(want, func() ([]byte, error) { return c.get(ctx, location, archiveLimit) })
	return Package{Archive: archive, Version: found.Version}, err
}

// fromListedRegistry follows an address such as oci://host/charts/shop:1.0.0. A registry has its own digests.
func (c *client) fromListedRegistry(ctx context.Context, location *url.URL, listed entry, s Source) (Package, error) {
	name, pin, _ := strings.Cut(location.Path, "@")
	name, s.Version, _ = strings.Cut(name, ":")
	if s.Version = strings.ReplaceAll(s.Version, "_", "+"); s.Version == "" {
		s.Version = listed.Version
	}
	if s.Digest == "" {
		s.Digest = pin
	}
	found, err := c.fromRegistry(ctx, &url.URL{Scheme: "oci", Host: location.Host, Path: name}, s)
	found.Version = listed.Version
	return found, err
}

func (c *client) get(ctx context.Context, u *url.URL, limit limit) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	if limit == archiveLimit {
		// Some servers answer anything else with a description of the file.
		request.Header.Set("Accept", "application/gzip,application/octet-stream")
		// Some call a .tgz file gzip-encoded, and Go would then unpack it.
		request.Header.Set("Accept-Encoding", "identity")
	}
	// The query of a URL may be a signature.
	shown := originOf(u) + path.Join("/", u.Path)
	response, err := (&http.Client{Transport: c}).Do(request)
	if failed, is := errors.AsType[*url.Error](err); is {
		return nil, fmt.Errorf("%s: %w", shown, failed.Err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, statusError{url: shown, status: response.StatusCode}
	}
	return limit.read(response.Body, response.ContentLength)
}

// parsing lets one index be parsed at a time, since that takes many times its size in memory.
var parsing sync.Mutex

func findEntry(text []byte, s Source) (entry, error) {
	// As for Helm, an index may be JSON, which has escapes that YAML lacks.
	parse := yaml.Unmarshal
	if json.Valid(text) {
		parse = json.Unmarshal
	}
	parsing.Lock()
	defer parsing.Unlock()
	var parsed index
	// A fault in another chart's entry does not count.
	if _ = parse(text, &parsed); parsed.Entries == nil {
		return entry{}, errors.New("its index.yaml is not the index of a chart repository. Check repository")
	}
	entries, exists := parsed.Entries[s.Name]
	if !exists {
		return entry{}, lacksChart(s.Name, slices.Sorted(maps.Keys(parsed.Entries)))
	}
	byVersion := map[string]entry{}
	for _, e := range slices.Backward(entries) {
		if len(e.URLs) == 0 || e.Version == "" {
			continue
		}
		if byVersion[e.Version] = e; s.Digest != "" && e.sum().String() == s.Digest && s.Admits(e.Version) {
			return e, nil
		}
	}
	version, err := choose(s.Version, slices.Sorted(maps.Keys(byVersion)))
	return byVersion[version], err
}

func lacksChart(name string, offered []string) error {
	if near := suggest.Nearest(name, offered); len(near) > 0 {
		return fmt.Errorf("the repository has no chart of that name. Did you mean %s?", near[0])
	}
	return fmt.Errorf("none of the repository's %d charts has that name. Check name and repository", len(offered))
}
