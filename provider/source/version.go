package source

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"k8s.io/apimachinery/pkg/version"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/provider/tf"
)

var versionSource = Source{
	Schema: tf.NewSchema(0, "Reads the API server's version.",
		tf.Computed("id", tftypes.String, "The same as `version`."),
		tf.Computed("version", tftypes.String, "The version without its `v`, such as `1.34.3`."),
		tf.Computed("major", tftypes.String, "The major version."),
		tf.Computed("minor", tftypes.String, "The minor version. Some vendors add a `+`."),
		tf.Computed("git_version", tftypes.String, "The version as the server gives it, such as `v1.34.3`."),
		tf.Computed("git_commit", tftypes.String, "The commit that the server was built from."),
		tf.Computed("git_tree_state", tftypes.String, "The state of that source tree, such as `clean`."),
		tf.Computed("build_date", tftypes.String, "When the server was built."),
		tf.Computed("go_version", tftypes.String, "The version of Go that built it."),
		tf.Computed("compiler", tftypes.String, "The compiler that built it."),
		tf.Computed("platform", tftypes.String, "Its operating system and architecture, such as `linux/amd64`."),
	),
	read: readVersion,
}

func readVersion(ctx context.Context, client *cluster.Client, config tf.Record) error {
	report.About(ctx, "the server's version")
	info, err := client.ServerVersion(ctx)
	for name, value := range versionAttributes(info) {
		config.Set(name, value)
	}
	return err
}

func versionAttributes(info version.Info) map[string]string {
	bare := strings.TrimPrefix(info.GitVersion, "v")
	return map[string]string{
		"id": bare, "version": bare, "major": info.Major, "minor": info.Minor,
		"git_version": info.GitVersion, "git_commit": info.GitCommit, "git_tree_state": info.GitTreeState,
		"build_date": info.BuildDate, "go_version": info.GoVersion, "compiler": info.Compiler, "platform": info.Platform,
	}
}
