// Package cluster talks to the API server: it connects, looks kinds up, reads
// and writes objects, retries passing faults and sorts the server's refusals.
package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // Kubeconfigs may name the OIDC provider.
	"k8s.io/client-go/rest"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/lazy"
	"terraform-provider-kubernetes/openapi"
)

// A Client is a connection to one cluster. It is safe for concurrent use, and
// makes no request until one is needed.
type Client struct {
	host string
	// credential describes, without giving it away, what we log in with.
	credential string
	// namespace is that of the kubeconfig's context, or empty.
	namespace string
	// censor keeps a secret kubeconfig out of errors.
	censor  censor
	rest    rest.Interface
	dynamic dynamic.Interface
	health  *health

	// pin is the only id that the cluster may have, unless it is empty.
	pin string
	id  *lazy.Cache[struct{}, string]

	kinds   *lazy.Cache[schema.GroupVersion, []Kind]
	schemas *openapi.Catalog
	minor   *lazy.Cache[struct{}, uint]
	// unpublished holds the kinds whose schema was awaited in vain.
	unpublished sync.Map
}

// Connect returns a client for a connection, or [ErrNoConnection].
func Connect(connection Connection) (*Client, error) {
	endpoint, err := connection.endpoint(inClusterConfig)
	if err != nil {
		return nil, err
	}
	config := dynamic.ConfigFor(endpoint.Config)
	config.UserAgent = connection.UserAgent
	config.WarningHandlerWithContext = warningHandler{}
	// The server's priority and fairness protects it, and Terraform's
	// parallelism bounds us. Zero would mean five requests a second.
	config.QPS = -1
	host, hidden := withoutPassword(config.Host), censor{}
	if connection.ConfigRaw != nil {
		host, hidden = "the cluster of config_raw", censorOf(config)
	}
	restClient, err := restClientFor(config, hidden, connection.mayBePlain(config))
	if err != nil {
		return nil, fmt.Errorf("cannot set up the connection to %s: %w", host, hidden.hideIn(err))
	}
	c := &Client{
		host:       host,
		credential: hidden.hide(describeCredential(config)),
		namespace:  endpoint.namespace,
		censor:     hidden,
		rest:       singleTry{restClient},
		dynamic:    dynamic.New(singleTry{restClient}),
	}
	c.health = newHealth(c.ping)
	c.pin, c.id = connection.ClusterID, lazy.New("the cluster's ID", c.readID)
	c.kinds = lazy.New("the cluster's list of kinds", c.discover)
	c.minor = lazy.New("the cluster's version", c.fetchMinor)
	c.schemas = openapi.NewCatalog(c.fetchOpenAPI)
	return c, nil
}

// CheckDefaultNamespace fails if kubectl would put an object that names no namespace elsewhere than the provider does.
func (c *Client) CheckDefaultNamespace() error {
	if c.namespace == "" || c.namespace == kinds.DefaultNamespace {
		return nil
	}
	other := fmt.Sprintf("the namespace %q", c.namespace)
	if len(c.censor) > 0 {
		other = "another namespace"
	}
	return fmt.Errorf(`it names no namespace, and the kubeconfig's context names %s. kubectl would put it there, and this provider into "default". `+
		"Name the one that you mean in metadata.namespace, or in a bundle's argument namespace", other)
}

func (c *Client) ping(ctx context.Context) (struct{}, error) {
	return struct{}{}, c.censor.hideIn(c.rest.Get().AbsPath("/version").Do(ctx).Error())
}

// ServerVersion returns the API server's build information.
func (c *Client) ServerVersion(ctx context.Context) (version.Info, error) {
	var info version.Info
	err := c.getJSON(ctx, "/version", &info)
	return info, err
}

func (c *Client) fetch(ctx context.Context, path string) ([]byte, error) {
	result := c.rest.Get().AbsPath(path).Do(ctx)
	body, _ := result.Raw()
	// Unlike Raw's error, this one carries the server's own words.
	return body, result.Error()
}

// isCutShort reports whether a body begins as JSON, and ends before that is complete.
func isCutShort(body []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(body)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

func (c *Client) getJSON(ctx context.Context, path string, into any) error {
	body, err := call(ctx, c, operation{action: "get " + path}, func(ctx context.Context) ([]byte, error) {
		body, err := c.fetch(ctx, path)
		if err == nil && isCutShort(body) {
			return nil, io.ErrUnexpectedEOF
		}
		return body, err
	})
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("%s does not answer %s as a Kubernetes API server would: %w. Check the provider's host", c.host, path, err)
	}
	return nil
}
