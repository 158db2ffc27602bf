package provider

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

var configuring = rpc{failure: "Cannot configure", subject: "the provider"}

func (*server) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	resp := &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config}
	resp.Diagnostics = configuring.run(ctx, func(context.Context) error {
		config, err := providerSchema.Decode(req.Config)
		if err != nil {
			return err
		}
		_, err = engineOptions(config)
		return errors.Join(err, checkOneKubeconfig(config))
	})
	return resp, nil
}

func (s *server) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	resp := &tfprotov6.ConfigureProviderResponse{}
	resp.Diagnostics = configuring.run(ctx, func(context.Context) error {
		config, err := providerSchema.Decode(req.Config)
		if err != nil {
			return err
		}
		options, err := engineOptions(config)
		if err != nil {
			return err
		}
		options.Cluster = clusterUnknown
		// Only the charts of repositories wait for their logins.
		if config.Set("chart_repository", []any{}); !tree.HasUnknown(config.Plain) {
			connection, err := connectionOf(config, os.Getenv)
			if err != nil {
				return err
			}
			connection.UserAgent = fmt.Sprintf("terraform-provider-kubernetes/%s Terraform/%s", s.version, req.TerraformVersion)
			options.Cluster = sync.OnceValues(func() (*cluster.Client, error) { return cluster.Connect(connection) })
		}
		s.start(options)
		return nil
	})
	return resp, nil
}

// connectionOf reads the provider block, and the environment for what the block leaves null.
func connectionOf(config tf.Record, getenv func(string) string) (cluster.Connection, error) {
	var arguments struct {
		ConfigRaw   *string        `json:"config_raw"`
		ConfigPath  *string        `json:"config_path"`
		ConfigPaths []string       `json:"config_paths"`
		Insecure    *bool          `json:"insecure"`
		Exec        []cluster.Exec `json:"exec"`
	}
	if err := errors.Join(config.Bind(&arguments), checkOneKubeconfig(config)); err != nil {
		return cluster.Connection{}, err
	}
	connection := cluster.Connection{ConfigRaw: arguments.ConfigRaw, ClusterID: strings.TrimSpace(tree.Text(config.Plain, "cluster_id"))}
	for _, argument := range textArguments {
		text, isSet := config.Plain[argument.name].(string)
		if !isSet && !isOtherLogin(config, argument.name) {
			text = getenv(argument.variable)
		}
		*argument.field(&connection) = text
	}
	if len(arguments.Exec) > 0 {
		connection.Exec = &arguments.Exec[0]
	}
	if connection.ConfigRaw == nil {
		connection.ConfigPaths = configPaths(arguments.ConfigPath, arguments.ConfigPaths, connection.Host != "", getenv)
	}
	var err error
	connection.Insecure, err = insecure(arguments.Insecure, getenv("KUBE_INSECURE"))
	return connection, err
}

// logins are the ways to log in, each with its arguments.
var logins = [][]string{{"token"}, {"client_certificate", "client_key"}, {"username", "password"}, {"exec"}}

// isOtherLogin reports whether an argument belongs to a way to log in that the block does not take, while
// it does take another. The environment must not add such a login, which could win over the block's.
func isOtherLogin(config tf.Record, argument string) bool {
	isTaken := func(login []string) bool {
		return slices.ContainsFunc(login, func(name string) bool { return !tree.IsZero(config.Plain[name]) })
	}
	own := slices.IndexFunc(logins, func(login []string) bool { return slices.Contains(login, argument) })
	return own >= 0 && !isTaken(logins[own]) && slices.ContainsFunc(logins, isTaken)
}

func checkOneKubeconfig(config tf.Record) error {
	_, hasText := config.Plain["config_raw"].(string)
	paths, _ := config.Plain["config_paths"].([]any)
	if hasText && (tree.Text(config.Plain, "config_path") != "" || len(paths) > 0) {
		return tf.At(tree.At("config_raw"), errors.New("config_raw cannot be used together with config_path or config_paths. Remove one of them, or set it to null"))
	}
	return nil
}

// configPaths takes the first source that names any: the block before the
// environment, and in each the single path before the list. An empty config_path
// turns KUBE_CONFIG_PATH off, unless nothing else would name a cluster.
func configPaths(path *string, paths []string, hasHost bool, getenv func(string) string) []string {
	pathVariable, pathsVariable := []string{getenv("KUBE_CONFIG_PATH")}, filepath.SplitList(getenv("KUBE_CONFIG_PATHS"))
	var sources [][]string
	switch {
	case path == nil:
		sources = [][]string{paths, pathVariable, pathsVariable}
	case hasHost:
		sources = [][]string{{*path}, paths, pathsVariable}
	default:
		sources = [][]string{{*path}, paths, pathsVariable, pathVariable}
	}
	for _, source := range sources {
		if named := slices.DeleteFunc(source, func(path string) bool { return path == "" }); len(named) > 0 {
			return named
		}
	}
	return nil
}

func insecure(configured *bool, variable string) (*bool, error) {
	if configured != nil || variable == "" {
		return configured, nil
	}
	value, err := strconv.ParseBool(variable)
	if err != nil {
		return nil, fmt.Errorf("KUBE_INSECURE is %q: set it to true or false", variable)
	}
	return &value, nil
}

// engineOptions reads the arguments that are not about the connection.
func engineOptions(config tf.Record) (options, error) {
	options := options{Options: step.Options{AllowsLoss: config.Plain["allow_data_loss"] == true, StrictPlans: config.Plain["strict_plans"] == true}}
	options.Defaults = intent.Defaults{"labels": config.Plain["default_labels"], "annotations": config.Plain["default_annotations"]}.For(nil)
	if !tree.IsUnknown(config.Plain["outline"]) {
		options.bundles.Outline = new(config.Plain["outline"] != false)
	}
	var faults [4]error
	options.Ignored.Annotations, faults[0] = parseEach(config, "ignore_annotations", regexp.Compile)
	options.Ignored.Labels, faults[1] = parseEach(config, "ignore_labels", regexp.Compile)
	options.objectFields, faults[2] = parseEach(config, "object_fields", tree.ParsePath)
	options.bundles.Renderer, faults[3] = rendererOf(config)
	return options, errors.Join(faults[:]...)
}

// consentOf returns nil unless allow_data_loss is set and known.
func consentOf(config tf.Record) *bool {
	if allows, isSet := config.Plain["allow_data_loss"].(bool); isSet {
		return &allows
	}
	return nil
}

// parseEach parses the known strings of a list attribute. It returns nil only if there is no list.
func parseEach[T any](config tf.Record, name string, parse func(string) (T, error)) ([]T, error) {
	items, isList := config.Plain[name].([]any)
	if !isList {
		return nil, nil
	}
	parsed := []T{}
	var faults []error
	for i, item := range items {
		text, isText := item.(string)
		if !isText {
			continue
		}
		if value, err := parse(text); err != nil {
			faults = append(faults, tf.At(tree.At(name).Child(tree.Index(i)), err))
		} else {
			parsed = append(parsed, value)
		}
	}
	return parsed, errors.Join(faults...)
}
