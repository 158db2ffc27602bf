package cluster

import (
	"context"
	"strconv"

	"k8s.io/apimachinery/pkg/util/version"
)

// MinorVersion returns the release of Kubernetes 1 that the server behaves as. It asks once.
func (c *Client) MinorVersion(ctx context.Context) (uint, error) {
	return c.minor.Get(ctx, struct{}{})
}

func (c *Client) fetchMinor(ctx context.Context, _ struct{}) (uint, error) {
	info, err := c.ServerVersion(ctx)
	if err != nil {
		return 0, err
	}
	if emulated, notSet := strconv.ParseUint(info.EmulationMinor, 10, 32); notSet == nil {
		return uint(emulated), nil
	}
	// Unlike Minor, which hosted clusters give as "29+", this always begins with plain numbers.
	built, err := version.ParseGeneric(info.GitVersion)
	if err != nil {
		return 0, err
	}
	return built.Minor(), nil
}
