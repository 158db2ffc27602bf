package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

// readTimeout bounds a read for which no timeout is configured.
const readTimeout = 10 * time.Minute

// A source is a data source or an ephemeral resource.
type source struct {
	schema schema
	// timeout takes the place of readTimeout, unless it is zero.
	timeout time.Duration
	// check finds what is wrong with a configuration, whose unknown values it skips. It may be nil.
	check func(config record) error
	// read sets the computed attributes of a configuration.
	read func(ctx context.Context, client *cluster.Client, config record) error
}

func readTimeoutBlock(fallback time.Duration) nestedBlock {
	return block("timeouts", "How long reading may take, waits included: a duration such as `90s` or `15m`.",
		optional("read", tftypes.String, fmt.Sprintf("The default is `%.0fm`.", fallback.Minutes())))
}

// An absentError is a read that needs an object that does not exist.
type absentError struct{ ref kinds.Ref }

func (e absentError) Error() string {
	return e.ref.String() + " does not exist. Check its name; if this configuration creates it, refer to that resource or name it in depends_on"
}

func schemasOf(sources map[string]source) map[string]*tfprotov6.Schema {
	schemas := make(map[string]*tfprotov6.Schema, len(sources))
	for name, s := range sources {
		schemas[name] = s.schema.Schema
	}
	return schemas
}

func decodeSource(sources map[string]source, name string, encoded *tfprotov6.DynamicValue) (source, record, error) {
	s, exists := sources[name]
	if !exists {
		return source{}, record{}, fmt.Errorf("the provider has no %s", name)
	}
	config, err := s.schema.decode(encoded)
	return s, config, err
}

func validateSource(ctx context.Context, sources map[string]source, name string, encoded *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	return rpc{failure: "Invalid", subject: name}.run(ctx, func(context.Context) error {
		s, config, err := decodeSource(sources, name, encoded)
		if err != nil {
			return err
		}
		_, err = timeoutOf(config, "read")
		if s.check != nil {
			err = errors.Join(err, s.check(config))
		}
		return errors.Join(config.checkComputed(), err)
	})
}

// readSource fills in a configuration, within its timeout.
func (s *server) readSource(ctx context.Context, source source, config record) error {
	client, err := s.session.Load().steps.Cluster()
	if err != nil {
		return err
	}
	timeout, err := timeoutOf(config, "read")
	if err != nil {
		return err
	}
	if timeout > 0 {
		ctx = cluster.WithPatience(ctx, timeout)
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(timeout, source.timeout, readTimeout))
	defer cancel()
	return source.read(ctx, client, config)
}
