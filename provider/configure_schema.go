package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/provider/tf"
)

// A textArgument is a string in the provider block. Its one entry in the table
// gives the schema, the environment variable and the place in the connection.
type textArgument struct {
	name, variable, description string
	sensitive                   bool
	field                       func(*cluster.Connection) *string
}

var textArguments = []textArgument{
	{"host", "KUBE_HOST", "The API server's URL. Without a scheme it is `https`, or `http` for a server that speaks nothing else, such as `kubectl proxy`.", false,
		func(c *cluster.Connection) *string { return &c.Host }},
	{"cluster_ca_certificate", "KUBE_CLUSTER_CA_CERT_DATA", "The PEM certificates of the authorities that the server's certificate is checked against.", false,
		func(c *cluster.Connection) *string { return &c.CACertificate }},
	{"tls_server_name", "KUBE_TLS_SERVER_NAME", "The name to expect in the server's certificate, if not that of `host`.", false,
		func(c *cluster.Connection) *string { return &c.TLSServerName }},
	{"proxy_url", "KUBE_PROXY_URL", "An `http`, `https` or `socks5` proxy for all requests.", true,
		func(c *cluster.Connection) *string { return &c.ProxyURL }},
	{"token", "KUBE_TOKEN", "A bearer token.", true,
		func(c *cluster.Connection) *string { return &c.Token }},
	{"client_certificate", "KUBE_CLIENT_CERT_DATA", "A PEM client certificate.", true,
		func(c *cluster.Connection) *string { return &c.ClientCertificate }},
	{"client_key", "KUBE_CLIENT_KEY_DATA", "The PEM key of the client certificate.", true,
		func(c *cluster.Connection) *string { return &c.ClientKey }},
	{"username", "KUBE_USER", "A user name for basic authentication.", false,
		func(c *cluster.Connection) *string { return &c.Username }},
	{"password", "KUBE_PASSWORD", "A password for basic authentication.", true,
		func(c *cluster.Connection) *string { return &c.Password }},
	{"config_context", "KUBE_CTX", "The kubeconfig's context to use, if not its current one.", false,
		func(c *cluster.Connection) *string { return &c.Context }},
	{"config_context_auth_info", "KUBE_CTX_AUTH_INFO", "The kubeconfig's user to use, if not the context's.", false,
		func(c *cluster.Connection) *string { return &c.AuthInfo }},
	{"config_context_cluster", "KUBE_CTX_CLUSTER", "The kubeconfig's cluster to use, if not the context's.", false,
		func(c *cluster.Connection) *string { return &c.Cluster }},
}

func (a textArgument) AddTo(block *tfprotov6.SchemaBlock) {
	text := tf.Optional(a.name, tftypes.String, orVariable(a.description, a.variable))
	if a.sensitive {
		text = text.Sensitive()
	}
	text.AddTo(block)
}

func orVariable(description, variable string) string {
	return fmt.Sprintf("%s Environment: `%s`.", description, variable)
}

var providerSchema = tf.NewSchema(0,
	"Manages Kubernetes objects of any kind, and Helm charts, by server-side apply. Schemas, defaults and validation come from your cluster.",
	providerMembers()...)

func providerMembers() []tf.Member {
	members := []tf.Member{
		tf.Optional("config_path", tftypes.String, orVariable("A kubeconfig file; `~` expands. None is read unless one is named.", "KUBE_CONFIG_PATH")),
		tf.Optional("config_paths", tf.StringList, orVariable("Kubeconfig files, merged as kubectl merges them. `config_path` comes first.", "KUBE_CONFIG_PATHS")),
		tf.Optional("config_raw", tftypes.String, "The text of a kubeconfig, in place of a file. It may be ephemeral, or unknown until apply. No message quotes any part of it.").Sensitive(),
		tf.Optional("insecure", tftypes.Bool, orVariable("Whether to skip checking the server's certificate.", "KUBE_INSECURE")),
		tf.Optional("cluster_id", tftypes.String, "The uid of the cluster's Namespace `kube-system`. If it is set, the provider refuses any other cluster, and accepts state that was written for another one, as after a restore from a backup."),
		tf.Optional("ignore_annotations", tf.StringList, "Regular expressions for the keys of annotations whose drift is ignored, in every object."),
		tf.Optional("ignore_labels", tf.StringList, "Regular expressions for the keys of labels whose drift is ignored, in every object."),
		tf.Optional("allow_data_loss", tftypes.Bool, "The default for `allow_data_loss` of every resource. Here it counts in a destroy at once, while a resource's own must be applied first. The default is false."),
		tf.Optional("object_fields", tf.StringList, "The default for `object_fields` of every `kubernetes_manifest`. With `[]`, state is smaller and plans are faster."),
		tf.Optional("outline", tftypes.Bool, outlineHelp+" A bundle's own `outline` overrules this. The default is true."),
		tf.Optional("default_labels", tf.StringMap, "Labels for the `metadata` of every object that is not just patched. They go into no selector or pod template, and a manifest's own value wins."),
		tf.Optional("default_annotations", tf.StringMap, "Annotations for every object, like `default_labels`."),
		tf.Optional("strict_plans", tftypes.Bool, "Whether to fail the plan where it would otherwise warn that the apply will fail. A cause that another resource of the same plan removes does not count. Use it in pipelines that approve plans."),
		tf.Block("exec", "A command that prints a credential, and is run again when that expires.",
			tf.Required("api_version", tftypes.String, "The version of the credential, such as `client.authentication.k8s.io/v1`."),
			tf.Required("command", tftypes.String, "The program to run: a name to look for on `PATH`, or a path such as `./login.sh`."),
			tf.Optional("args", tf.StringList, "Its arguments.").Sensitive(),
			tf.Optional("env", tf.StringMap, "Further environment variables for it.").Sensitive(),
		),
		chartRepositoryBlock,
		tf.Block("experiments", "Accepted for the configurations of hashicorp/kubernetes, and without effect.",
			tf.Optional("manifest_resource", tftypes.Bool, "Without effect."),
		),
	}
	for _, argument := range textArguments {
		members = append(members, argument)
	}
	return members
}
