package provider

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

var chartRepositoryBlock = tf.Block("chart_repository",
	"How to reach private [charts](guides/charts.md). Of the blocks whose `url` begins a chart's, the longest applies.",
	tf.Required("url", tftypes.String, "The repository's URL, or a beginning of it such as `oci://registry.example.com`."),
	tf.Optional("username", tftypes.String, "The user to log in as."),
	tf.Optional("password", tftypes.String, "That user's password or token. It may be ephemeral.").Sensitive(),
	tf.Optional("ca_certificate", tftypes.String, "PEM certificates to trust, besides the system's."),
).Repeatable()

func rendererOf(config tf.Record) (chart.Renderer, error) {
	if tree.HasUnknown(config.Plain["chart_repository"]) {
		return chart.Renderer{LoginsUnknown: true}, nil
	}
	var arguments struct {
		Logins []chart.Login `json:"chart_repository"`
	}
	faults := []error{config.Only("chart_repository").Bind(&arguments)}
	for i, login := range arguments.Logins {
		faults = append(faults, tf.At(tree.At("chart_repository").Child(tree.Index(i)), login.Check()))
	}
	return chart.Renderer{Logins: arguments.Logins}, errors.Join(faults...)
}
