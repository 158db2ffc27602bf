// Package source has the data sources and the ephemeral resources.
package source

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
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

// readTimeout bounds a read for which no timeout is configured.
const readTimeout = 10 * time.Minute

// A Source is a data source or an ephemeral resource.
type Source struct {
	Schema tf.Schema
	// timeout takes the place of readTimeout, unless it is zero.
	timeout time.Duration
	// check finds what is wrong with a configuration, whose unknown values it skips. It may be nil.
	check func(config tf.Record) error
	// read sets the computed attributes of a configuration.
	read func(ctx context.Context, client *cluster.Client, config tf.Record) error
}

func readTimeoutBlock(fallback time.Duration) tf.NestedBlock {
	return tf.Block("timeouts", "How long reading may take, waits included: a duration such as `90s` or `15m`.",
		tf.Optional("read", tftypes.String, fmt.Sprintf("The default is `%.0fm`.", fallback.Minutes())))
}

// An AbsentError is a read that needs an object that does not exist.
type AbsentError struct{ Ref kinds.Ref }

func (e AbsentError) Error() string {
	return e.Ref.String() + " does not exist. Check its name; if this configuration creates it, refer to that resource or name it in depends_on"
}

// SchemasOf returns the schemas of some sources, by type name.
func SchemasOf(sources map[string]Source) map[string]*tfprotov6.Schema {
	schemas := make(map[string]*tfprotov6.Schema, len(sources))
	for name, s := range sources {
		schemas[name] = s.Schema.Schema
	}
	return schemas
}

// Decode returns the source of a name, and its configuration.
func Decode(sources map[string]Source, name string, encoded *tfprotov6.DynamicValue) (Source, tf.Record, error) {
	s, exists := sources[name]
	if !exists {
		return Source{}, tf.Record{}, fmt.Errorf("the provider has no %s", name)
	}
	config, err := s.Schema.Decode(encoded)
	return s, config, err
}

// Check finds what is wrong with a configuration.
func (s Source) Check(config tf.Record) error {
	_, err := arguments.TimeoutOf(config, "read")
	if s.check != nil {
		err = errors.Join(err, s.check(config))
	}
	return errors.Join(config.CheckComputed(), err)
}

// Read fills in a configuration, within its timeout.
func (s Source) Read(ctx context.Context, connect target.Cluster, config tf.Record) error {
	client, err := connect()
	if err != nil {
		return err
	}
	timeout, err := arguments.TimeoutOf(config, "read")
	if err != nil {
		return err
	}
	if timeout > 0 {
		ctx = cluster.WithPatience(ctx, timeout)
	}
	ctx, cancel := cluster.WithTimeout(ctx, cmp.Or(timeout, s.timeout, readTimeout))
	defer cancel()
	return s.read(ctx, client, config)
}

var storedSecretSource = secretSource("Reads a Secret into state. If it does not exist, there is a warning and the attributes are null.")

// Data are the data sources, by type name.
var Data = map[string]Source{
	"kubernetes_resource":           resourceSource,
	"kubernetes_resources":          resourcesSource,
	"kubernetes_secret":             storedSecretSource,
	"kubernetes_secret_v1":          storedSecretSource,
	"kubernetes_service_account":    accountSource,
	"kubernetes_service_account_v1": accountSource,
	"kubernetes_server_version":     versionSource,
}

// Ephemeral are the ephemeral resources, by type name.
var Ephemeral = map[string]Source{
	"kubernetes_secret_v1":        secretSource("Reads a Secret without storing it in a plan or in state. It is an error if it does not exist."),
	"kubernetes_token_request_v1": tokenSource,
}
