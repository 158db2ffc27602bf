package source

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// chartLayers are the media types under which Helm pushes an archive, and once did.
var chartLayers = []string{"application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"}

// A registry holds the versions of one chart.
type registry struct{ *remote.Repository }

var errNoChart = errors.New("what the registry has under that name is not a Helm chart. Check name and repository")

// fromRegistry takes the address of a chart, with its name.
func (c *client) fromRegistry(ctx context.Context, address *url.URL, s Source) (Package, error) {
	repository, err := remote.NewRepository(path.Join(address.Host, address.Path))
	if err != nil {
		return Package{}, err
	}
	c.last = covering(c.logins, address)
	transport := newTransport(c.own.CACertificate + "\n" + c.last.CACertificate)
	defer transport.CloseIdleConnections()
	credential := storedCredential
	if c.last.hasCredentials() {
		credential = auth.StaticCredential(address.Host, auth.Credential{Username: c.last.Username, Password: c.last.Password})
	}
	repository.Client = &auth.Client{Client: &http.Client{Transport: transport}, Cache: auth.NewCache(), Credential: credential}
	found, err := registry{repository}.pull(ctx, s)
	// As for Docker, a registry on this machine needs no TLS.
	_, isNoTLS := errors.AsType[tls.RecordHeaderError](err)
	if host := address.Hostname(); (isNoTLS || errors.Is(err, http.ErrSchemeMismatch)) && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		repository.PlainHTTP = true
		return registry{repository}.pull(ctx, s)
	}
	return found, err
}

// pull takes a pinned digest for that of a manifest, and for that of the archive if there is no such manifest.
func (r registry) pull(ctx context.Context, s Source) (found Package, err error) {
	var layer oci.Descriptor
	if s.Digest != "" {
		layer, err = r.layerOf(ctx, s.Digest)
	}
	if s.Digest == "" || errors.Is(err, errdef.ErrNotFound) || errors.Is(err, errNoChart) {
		found.Version, layer, err = r.layerOfVersion(ctx, s.Version)
		if err == nil && s.Digest != "" && layer.Digest.String() != s.Digest {
			err = fmt.Errorf("the registry has no manifest with the digest %s, and the archive of version %s has %s. Correct the digest",
				s.Digest, found.Version, layer.Digest)
		}
	}
	if err != nil {
		return found, err
	}
	found.Archive, err = throughCache(expectation{layer.Digest, "the registry lists %s. Ask its owner"}, func() ([]byte, error) {
		body, err := r.Fetch(ctx, layer)
		if err != nil {
			return nil, err
		}
		defer body.Close()
		return archiveLimit.read(body, layer.Size)
	})
	return found, err
}

// layerOfVersion lists the tags only if it must, which not every login may. A tag cannot hold a plus sign.
func (r registry) layerOfVersion(ctx context.Context, wanted string) (version string, layer oci.Descriptor, err error) {
	tagOf := strings.NewReplacer("+", "_").Replace
	if isExact(wanted) {
		if layer, err = r.layerOf(ctx, tagOf(wanted)); !errors.Is(err, errdef.ErrNotFound) {
			return wanted, layer, err
		}
	}
	var versions []string
	err = r.Tags(ctx, "", func(tags []string) error {
		for _, tag := range tags {
			versions = append(versions, strings.ReplaceAll(tag, "_", "+"))
		}
		return nil
	})
	if err != nil && !isExact(wanted) {
		return "", layer, fmt.Errorf("cannot list its versions: %w", err)
	}
	if version, err = choose(wanted, versions); err == nil {
		layer, err = r.layerOf(ctx, tagOf(version))
	}
	return version, layer, err
}

// mostManifests bounds the search through an image index.
const mostManifests = 16

// layerOf returns the archive of the manifest with a tag or a digest, or of the first chart in such an index.
func (r registry) layerOf(ctx context.Context, reference string) (oci.Descriptor, error) {
	references := []string{reference}
	for asked := 0; len(references) > 0 && asked < mostManifests; asked, references = asked+1, references[1:] {
		listed, err := r.manifest(ctx, references[0])
		if err != nil {
			return oci.Descriptor{}, err
		}
		for _, layer := range listed.Layers {
			if slices.Contains(chartLayers, layer.MediaType) {
				return layer, layer.Digest.Validate()
			}
		}
		for _, child := range listed.Manifests {
			references = append(references, child.Digest.String())
		}
	}
	return oci.Descriptor{}, errNoChart
}

// A listing is an OCI manifest or an image index.
type listing struct{ Layers, Manifests []oci.Descriptor }

func (r registry) manifest(ctx context.Context, reference string) (listed listing, err error) {
	described, body, err := r.FetchReference(ctx, reference)
	if err != nil {
		return listed, err
	}
	defer body.Close()
	text, err := manifestLimit.read(body, described.Size)
	if err != nil {
		return listed, err
	}
	if got := digest.FromBytes(text); isDigest(reference) && got.String() != reference {
		return listed, fmt.Errorf("asked for the manifest %s, the registry sends one with the digest %s. Ask its owner", reference, got)
	}
	if json.Unmarshal(text, &listed) != nil {
		return listed, errNoChart
	}
	return listed, nil
}

// storedCredential returns the login of "helm registry login", or else Docker's.
func storedCredential(ctx context.Context, host string) (auth.Credential, error) {
	helmFile := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json"))
	helmStore, err := credentials.NewStore(helmFile, credentials.StoreOptions{DetectDefaultNativeStore: true})
	if err != nil {
		return auth.EmptyCredential, fmt.Errorf("cannot read Helm's logins: %w", err)
	}
	stores := []credentials.Store{helmStore}
	if dockerStore, err := credentials.NewStoreFromDocker(credentials.StoreOptions{}); err == nil {
		stores = append(stores, dockerStore)
	}
	for _, store := range stores {
		// A credential helper that is broken must not keep a public chart away.
		if found, err := credentials.Credential(store)(ctx, host); err == nil && found != auth.EmptyCredential {
			return found, nil
		}
	}
	return auth.EmptyCredential, nil
}
