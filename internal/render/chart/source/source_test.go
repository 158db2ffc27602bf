package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/opencontainers/go-digest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// isolate gives a test its own cache and logins, and no proxy.
func isolate(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "HELM_CONFIG_HOME", "DOCKER_CONFIG"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "HELM_REGISTRY_CONFIG"} {
		t.Setenv(name, "")
	}
	firstPause = time.Millisecond
}

func archiveOf(files map[string]string) []byte {
	var packed bytes.Buffer
	compressor := must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	writer := tar.NewWriter(compressor)
	for name, text := range files {
		must(0, writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o644}))
		must(writer.Write([]byte(text)))
	}
	must(0, writer.Close())
	must(0, compressor.Close())
	return packed.Bytes()
}

const chartFile = "{apiVersion: v2, name: shop, version: 1.0.0}"

var shop = archiveOf(map[string]string{"shop/Chart.yaml": chartFile})

func indexOf(location string, sum digest.Digest) string {
	return fmt.Sprintf("apiVersion: v1\nentries:\n  other:\n  - {version: 9.0.0, urls: [x]}\n  shop:\n  - version: 1.1.0\n    urls: [x]\n  # older\n"+
		"  - description: |\n      Two\n\n      lines\n    digest: %s\n    urls:\n    - %s\n    version: 1.0.0\n  zoo: []\n", sum.Encoded(), location)
}

// repository serves shop under /charts, with an index that gives its location.
func repository(location string) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("/charts/index.yaml", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, indexOf(location, digest.FromBytes(shop))) })
	mux.HandleFunc("/charts/shop.tgz", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		must(w.Write(shop))
	})
	return mux
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func shopAt(url string) Source {
	return Source{Repository: url + "/charts", Name: "shop", Version: "1.0.0"}
}

// expect loads a chart. An empty pattern means that this must succeed.
func expect(t *testing.T, l Finder, s Source, pattern string) {
	t.Helper()
	err := s.Check()
	if err == nil {
		var found Package
		if found, err = l.Find(t.Context(), s, ""); err == nil {
			_, _, err = found.Load()
		}
	}
	if (err == nil) != (pattern == "") || err != nil && !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("got %v, want /%s/", err, pattern)
	}
	if err != nil && strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error holds the password: %v", err)
	}
}

func TestBadSourcesAreNamed(t *testing.T) {
	isolate(t)
	mux := repository("shop.tgz")
	text := func(path, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	text("/page/index.yaml", "<html>Welcome</html>")
	text("/json/index.yaml", `{"entries": {"shop": [{"version": "v1.0.0", "urls": ["../charts/shop.tgz"]}]}}`)
	text("/swapped/index.yaml", indexOf("/charts/shop.tgz", digest.FromString("another")))
	mux.HandleFunc("/huge/index.yaml", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "999999999") })
	url := serve(t, mux)
	for want, s := range map[string]Source{
		"":                                     {url + "/json/", "shop", "1.0.0", ""},
		`no version 1.2.0 .* has 1.0.0, 1.1.0`: {url + "/charts", "shop", "1.2.0", ""},
		`Did you mean shop`:                    {url + "/charts", "shopp", "1.0.0", ""},
		`"latest" is neither a version`:        {url + "/charts", "shop", "latest", ""},
		`no version \^2 .* has 1.0.0, 1.1.0`:   {url + "/charts", "shop", "^2", ""},
		`digest: a digest is sha256:`:          {url + "/charts", "shop", "", "sha256:abc"},
		`name: after the @`:                    {url + "/charts", "shop@", "", ""},
		`name has another digest`:              {url + "/charts", "shop@" + digest.FromString("a").String(), "", digest.FromString("b").String()},
		`has the digest .* pins`:               {url + "/charts", "shop", "1.0.0", digest.FromString("a").String()},
		`a folder, which has no digest`:        {"", t.TempDir(), "", digest.FromString("a").String()},
		`index.yaml answers 404`:               {url + "/nothing", "shop", "1.0.0", ""},
		`not the index of a chart repository`:  {url + "/page", "shop", "1.0.0", ""},
		`has the digest .* lists`:              {url + "/swapped", "shop", "1.0.0", ""},
		`index is larger than .* 128 MiB`:      {url + "/huge", "shop", "1.0.0", ""},
		`holds a login`:                        {strings.Replace(url, "//", "//me:hunter2@", 1), "shop", "1.0.0", ""},
		`begins with https://`:                 {"stable", "shop", "1.0.0", ""},
		`name: it is a URL`:                    {"", "oci://registry.invalid/shop", "", ""},
		`no such folder or archive`:            {"", "stable/shop", "", ""},
	} {
		expect(t, Finder{}, s, want)
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"parent directory":                      {"shop/Chart.yaml": chartFile, "shop/../../escaped": "x"},
		"maximum decompressed size":             {"shop/Chart.yaml": chartFile, "shop/zeros": strings.Repeat("0", 101<<20)},
		"Chart.yaml file is missing":            {"shop/values.yaml": ""},
		"library chart":                         {"shop/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0, type: library}"},
		"has version 2.0.0, and not 1.0.0":      {"shop/Chart.yaml": "{apiVersion: v2, name: shop, version: 2.0.0}"},
		"on redis.*helm dependency build .*tgz": {"shop/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: redis}]}"},
	} {
		path := filepath.Join(t.TempDir(), "shop.tgz")
		must(0, os.WriteFile(path, archiveOf(files), 0o600))
		expect(t, Finder{}, Source{Name: path, Version: "1.0.0"}, want)
	}
}

func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func certificateOf(server *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func TestPrivateRepository(t *testing.T) {
	isolate(t)
	server := httptest.NewTLSServer(guarded(repository("shop.tgz")))
	defer server.Close()
	s, ca := shopAt(server.URL), certificateOf(server)
	expect(t, Finder{}, s, "unknown authority.*ca_certificate")
	expect(t, Finder{[]Login{{server.URL, "", "", ca}, {server.URL + "/char", "me", "hunter2", ca}}}, s, "401.*If it needs a login")
	expect(t, Finder{[]Login{{server.URL, "me", "not-hunter2", ca}}}, s, "401.*Check username and password")
	expect(t, Finder{[]Login{{server.URL + "/charts/", "me", "hunter2", ca}, {server.URL, "you", "other", ca}}}, s, "")
}

func TestLoginStaysWithItsRepository(t *testing.T) {
	elsewhere := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another server got the login")
		}
		must(w.Write(shop))
	}))
	for _, location := range []string{elsewhere + "/shop.tgz", "/redirect"} {
		isolate(t)
		mux := repository(location)
		mux.Handle("/redirect", http.RedirectHandler(elsewhere, http.StatusFound))
		url := serve(t, guarded(mux))
		expect(t, Finder{[]Login{{URL: url, Username: "me", Password: "hunter2"}}}, shopAt(url), "")
	}
}

func TestProxyVariablesAreObeyed(t *testing.T) {
	isolate(t)
	t.Setenv("HTTP_PROXY", serve(t, repository("shop.tgz")))
	expect(t, Finder{}, shopAt("http://charts.invalid"), "")
}

func TestPassingFaultsAreRetried(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"503":        func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"EOF":        func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"unexpected": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "10") },
	} {
		isolate(t)
		var failures atomic.Int32
		url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if failures.Add(-1) >= 0 {
				fault(w, r)
				return
			}
			repository("shop.tgz").ServeHTTP(w, r)
		}))
		failures.Store(tries - 1)
		expect(t, Finder{}, shopAt(url), "")
		failures.Store(100)
		expect(t, Finder{}, shopAt(url), "failed 4 times.*"+name)
	}
}

func TestSilentRepositoryIsGivenUp(t *testing.T) {
	isolate(t)
	defer func(usual time.Duration) { longestSilence = usual }(longestSilence)
	longestSilence = 20 * time.Millisecond
	url := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	expect(t, Finder{}, shopAt(url), "failed 4 times.*timeout")
}

func TestCacheIsSharedAndVerified(t *testing.T) {
	isolate(t)
	var requests atomic.Int32
	s := shopAt(serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		repository("shop.tgz").ServeHTTP(w, r)
	})))
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() { expect(t, Finder{}, s, "") })
	}
	runs.Wait()
	takes := func(known digest.Digest, want int32) {
		t.Helper()
		requests.Store(0)
		if _, err := (Finder{}).Find(t.Context(), s, known); err != nil || requests.Load() != want {
			t.Errorf("got %d requests and %v, want %d", requests.Load(), err, want)
		}
	}
	sum := digest.FromBytes(shop)
	takes("", 1)
	takes(sum, 0)
	must(0, os.WriteFile(must(cachePath(sum)), []byte("damaged"), 0o600))
	takes(sum, 2)
	takes(sum, 0)
}

func TestVersionIsChosenAsHelmDoes(t *testing.T) {
	offered := []string{"1.2.0", "v1.10.0", "1.2.7+build", "2.0.0-rc.1", "nightly", "1.2"}
	for wanted, want := range map[string]string{
		"": "v1.10.0", "1.2.0": "1.2.0", "1.10.0": "v1.10.0", "v1.2.7": "1.2.7+build", "~1.2": "1.2.7+build", "1.2": "1.2",
		"1.x": "v1.10.0", ">= 1.0, < 1.3": "1.2.7+build", ">0.0.0-0": "2.0.0-rc.1", "2.0.0-rc.1": "2.0.0-rc.1", "^2": "",
	} {
		if got, _ := choose(wanted, offered); got != want {
			t.Errorf("%q chose %q, want %q", wanted, got, want)
		}
	}
}

func TestPinOverrulesTheIndex(t *testing.T) {
	mux := repository("shop.tgz")
	mux.HandleFunc("/stale/index.yaml", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, indexOf("/charts/shop.tgz", digest.FromString("another")))
	})
	url, pin := serve(t, mux), digest.FromBytes(shop).String()
	for _, s := range []Source{{url + "/stale", "shop", "1.0.0", pin}, {url + "/stale", "shop@" + pin, "1.0.0", ""}, {url + "/charts", "shop", "", pin}} {
		isolate(t)
		expect(t, Finder{}, s, "")
	}
	expect(t, Finder{}, Source{url + "/charts", "shop", "1.1.0", pin}, "has version 1.0.0, and not 1.1.0")
}

func TestEachHostGetsItsOwnLogin(t *testing.T) {
	isolate(t)
	archives := httptest.NewTLSServer(guarded(repository("")))
	defer archives.Close()
	url := serve(t, repository(archives.URL+"/charts/shop.tgz"))
	own, other := Login{url, "you", "other", ""}, Login{URL: archives.URL, CACertificate: certificateOf(archives)}
	expect(t, Finder{[]Login{own, other}}, shopAt(url), "401.*If it needs a login")
	other.Username, other.Password = "me", "hunter2"
	expect(t, Finder{[]Login{own, other}}, shopAt(url), "")
}

func TestLocalChartIsKnownByItsUnpackedContent(t *testing.T) {
	s := Source{Name: t.TempDir()}
	write := func(name string, data []byte) { must(0, os.WriteFile(filepath.Join(s.Name, name), data, 0o600)) }
	pack := func(folder, text string) {
		write("charts/lib.tgz", archiveOf(map[string]string{folder + "/Chart.yaml": "{name: lib, version: 1.0.0}", folder + "/file": text}))
	}
	must(0, os.Mkdir(filepath.Join(s.Name, "charts"), 0o700))
	write("Chart.yaml", []byte(chartFile))
	pack("lib", "one")
	_, first, err := Package{Source: s}.Load()
	pack("again", "one")
	write("Chart.lock", []byte("generated: 2020-01-01T00:00:00Z"))
	if must(s.Differs(must(first, err))) {
		t.Error("a dependency that was packed again counts as changed")
	}
	if pack("lib", "two"); !must(s.Differs(first)) {
		t.Error("a changed dependency counts as the same")
	}
}
