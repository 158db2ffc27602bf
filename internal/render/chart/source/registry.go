package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// chartLayers are the media types under which Helm pushes an archive, and once did.
var chartLayers = []string{"application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"}

func fromRegistry(ctx context.Context, at server, s Source) ([]byte, error) {
	repository, err := remote.NewRepository(path.Join(at.url.Host, at.url.Path, s.Name))
	if err != nil {
		return nil, err
	}
	repository.Client = &auth.Client{Client: &http.Client{Transport: at.transport}, Cache: auth.NewCache(), Credential: at.credential}
	layer, err := findLayer(ctx, repository, s.Version)
	// As for Docker, a registry on this machine needs no TLS.
	if host := at.url.Hostname(); errors.Is(err, http.ErrSchemeMismatch) && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		repository.PlainHTTP = true
		layer, err = findLayer(ctx, repository, s.Version)
	}
	if err != nil {
		return nil, err
	}
	return throughCache(layer.Digest, func() ([]byte, error) {
		body, err := repository.Fetch(ctx, layer)
		if err != nil {
			return nil, err
		}
		defer body.Close()
		return archiveLimit.read(body, layer.Size)
	})
}

func findLayer(ctx context.Context, repository *remote.Repository, version string) (oci.Descriptor, error) {
	// A tag cannot hold a plus sign.
	described, body, err := repository.FetchReference(ctx, strings.ReplaceAll(version, "+", "_"))
	if errors.Is(err, errdef.ErrNotFound) {
		return oci.Descriptor{}, lacksVersion(version, versionsIn(ctx, repository))
	} else if err != nil {
		return oci.Descriptor{}, err
	}
	defer body.Close()
	text, err := manifestLimit.read(body, described.Size)
	if err != nil {
		return oci.Descriptor{}, err
	}
	var manifest oci.Manifest
	if json.Unmarshal(text, &manifest) == nil {
		for _, layer := range manifest.Layers {
			if slices.Contains(chartLayers, layer.MediaType) {
				return layer, layer.Digest.Validate()
			}
		}
	}
	return oci.Descriptor{}, errors.New("what the registry has under that name is not a Helm chart. Check name and repository")
}

// versionsIn serves an error message, which can do without them.
func versionsIn(ctx context.Context, repository *remote.Repository) (versions []string) {
	_ = repository.Tags(ctx, "", func(tags []string) error {
		for _, tag := range tags {
			versions = append(versions, strings.ReplaceAll(tag, "_", "+"))
		}
		return nil
	})
	return versions
}

// credential takes the provider's login, or else that of "helm registry login", or else Docker's.
func (s server) credential(ctx context.Context, host string) (auth.Credential, error) {
	if s.login.hasCredentials() {
		return auth.StaticCredential(s.url.Host, auth.Credential{Username: s.login.Username, Password: s.login.Password})(ctx, host)
	}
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
