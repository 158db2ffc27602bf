package cluster

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ID returns what tells this cluster from all others: the uid of its Namespace kube-system. It is empty
// if that may not be read. It costs one request in the client's life.
func (c *Client) ID(ctx context.Context) (string, error) { return c.id.Get(ctx, struct{}{}) }

// IsPinned reports whether the client serves only the cluster of one id.
func (c *Client) IsPinned() bool { return c.pin != "" }

type identifyingKey struct{}

func (c *Client) readID(ctx context.Context, _ struct{}) (string, error) {
	var namespace metav1.PartialObjectMetadata
	err := c.getJSON(context.WithValue(ctx, identifyingKey{}, true), "/api/v1/namespaces/kube-system", &namespace)
	if reason := Reason(err); reason == Forbidden || reason == Refused || reason == Absent || reason == NoNamespace || reason == NoKind {
		return "", nil
	}
	return string(namespace.UID), err
}

// checkPin holds every request back until the cluster has proved to be the pinned one.
func (c *Client) checkPin(ctx context.Context) error {
	if c.pin == "" || ctx.Value(identifyingKey{}) != nil {
		return nil
	}
	switch id, err := c.ID(ctx); {
	case err != nil:
		return err
	case id == "":
		return fmt.Errorf("cluster_id is set, but these credentials cannot get the Namespace kube-system at %s, whose uid is the cluster's id. "+
			"Grant that right, or remove cluster_id", c.host)
	case id != c.pin:
		return fmt.Errorf("the provider's cluster_id is %s, but %s has the id %s, so nothing was read or written there. "+
			"Check the provider's connection settings, or correct cluster_id", c.pin, c.host, id)
	}
	return nil
}
