package source

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"golang.org/x/crypto/bcrypt"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
)

// startRegistry starts the CNCF's distribution with the user me, and returns its address.
func startRegistry(t *testing.T) string {
	debians, _ := exec.LookPath("docker-registry")
	upstreams, _ := exec.LookPath("registry")
	if debians == "" && upstreams == "" {
		t.Skip("this needs the CNCF's distribution on PATH, as docker-registry or registry")
	}
	folder := t.TempDir()
	users, config := filepath.Join(folder, "users"), filepath.Join(folder, "config.yaml")
	must(0, os.WriteFile(users, append([]byte("me:"), must(bcrypt.GenerateFromPassword([]byte("hunter2"), bcrypt.MinCost))...), 0o600))
	must(0, os.WriteFile(config, fmt.Appendf(nil, "{version: 0.1, storage: {inmemory: {}}, http: {addr: '127.0.0.1:0', relativeurls: true}, "+
		"auth: {htpasswd: {realm: test, path: %q}}}", users), 0o600))
	registry := exec.CommandContext(t.Context(), cmp.Or(debians, upstreams), "serve", config)
	registry.Env = append(os.Environ(), "OTEL_TRACES_EXPORTER=none")
	log := must(registry.StderrPipe())
	must(0, registry.Start())
	t.Cleanup(func() { _ = registry.Wait() })
	listening := regexp.MustCompile(`listening on ([\d.:]+)`)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return match[1]
		}
	}
	t.Fatal("the registry did not start")
	return ""
}

func push(t *testing.T, address, tag, mediaType string) {
	target := must(remote.NewRepository(address + "/charts/shop"))
	target.PlainHTTP = true
	target.Client = &auth.Client{Credential: auth.StaticCredential(address, auth.Credential{Username: "me", Password: "hunter2"})}
	config := must(oras.PushBytes(t.Context(), target, "application/vnd.cncf.helm.config.v1+json", []byte("{}")))
	layers := []oci.Descriptor{must(oras.PushBytes(t.Context(), target, mediaType, shop))}
	manifest := must(oras.PackManifest(t.Context(), target, oras.PackManifestVersion1_0, "",
		oras.PackManifestOptions{ConfigDescriptor: &config, Layers: layers}))
	must(0, target.Tag(t.Context(), manifest, tag))
}

func TestRegistry(t *testing.T) {
	isolate(t)
	address := startRegistry(t)
	push(t, address, "1.0.0", chartLayers[0])
	push(t, address, "1.1.0_build", chartLayers[0])
	push(t, address, "3.0.0", oci.MediaTypeImageLayerGzip)
	at := func(version string) Source { return Source{"oci://" + address + "/charts", "shop", version, ""} }
	loggedIn := Finder{[]Login{{URL: "oci://" + address, Username: "me", Password: "hunter2"}}}

	expect(t, Finder{}, at("1.0.0"), "If it needs a login")
	expect(t, Finder{[]Login{{URL: "oci://" + address, Username: "me", Password: "not-hunter2"}}}, at("1.0.0"), "Check username")
	expect(t, loggedIn, at("1.0.0"), "")
	expect(t, loggedIn, at("1.1.0+build"), "")
	expect(t, loggedIn, at("~1.0"), "")
	expect(t, loggedIn, at("2.0.0"), `no version 2.0.0 .* has 1.0.0, 1.1.0\+build`)
	expect(t, loggedIn, at("3.0.0"), "not a Helm chart")

	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(must(url.Parse("http://" + address))))
	defer front.Close()
	secure := shopAt("oci://" + front.Listener.Addr().String())
	expect(t, Finder{}, secure, "unknown authority")
	expect(t, Finder{[]Login{{secure.Repository, "me", "hunter2", certificateOf(front)}}}, secure, "")

	for variable, file := range map[string]string{"HELM_CONFIG_HOME": "registry/config.json", "DOCKER_CONFIG": "config.json"} {
		isolate(t)
		config := filepath.Join(os.Getenv(variable), file)
		must(0, os.MkdirAll(filepath.Dir(config), 0o700))
		login := base64.StdEncoding.EncodeToString([]byte("me:hunter2"))
		must(0, os.WriteFile(config, fmt.Appendf(nil, `{"auths": {%q: {"auth": %q}}}`, address, login), 0o600))
		expect(t, Finder{}, at("1.0.0"), "")
	}
}

// TestPinsAndIndexesOfARegistry serves fixed answers, since a true registry would refuse some of them.
func TestPinsAndIndexesOfARegistry(t *testing.T) {
	answers := map[string][]byte{"list": []byte(`{"tags": ["1.0.0", "1.1.0", "latest"]}`)}
	put := func(data []byte, mediaType string) []oci.Descriptor {
		answers[digest.FromBytes(data).String()] = data
		return []oci.Descriptor{{MediaType: mediaType, Digest: digest.FromBytes(data), Size: int64(len(data))}}
	}
	chart := func(archive []byte) []byte { return must(json.Marshal(listing{Layers: put(archive, chartLayers[0])})) }
	pinned, forged := put(chart(shop), oci.MediaTypeImageManifest), digest.FromString("forged").String()
	answers["1.0.0"], answers[forged] = chart([]byte("moved")), chart(shop)
	answers["1.1.0"] = must(json.Marshal(listing{Manifests: append(put([]byte("{}"), oci.MediaTypeImageManifest), pinned...)}))
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", oci.MediaTypeImageManifest); answers[path.Base(r.URL.Path)] == nil {
			w.WriteHeader(http.StatusNotFound)
		}
		must(w.Write(answers[path.Base(r.URL.Path)]))
	}))
	at := "oci://" + url[len("http://"):]
	answers["index.yaml"] = []byte(indexOf(at+"/shop:1.1.0", digest.FromString("stale")))
	for s, want := range map[Source]string{
		{at, "shop", "1.0.0", ""}:                              "not an archive",
		{at, "shop@" + pinned[0].Digest.String(), "1.0.0", ""}: "",
		{at, "shop", "", pinned[0].Digest.String()}:            "",
		{at, "shop", "", digest.FromBytes(shop).String()}:      "",
		{at, "shop", "1.0.0", digest.FromBytes(shop).String()}: "no manifest with the digest",
		{at, "shop", "", forged}:                               "digest",
		{at, "shop", "", ""}:                                   "",
		{url, "shop", "1.0.0", ""}:                             "",
	} {
		isolate(t)
		expect(t, Finder{}, s, want)
	}
}
