package provider

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/tree"
)

var chartRepositoryBlock = block("chart_repository",
	"How to reach private [charts](guides/charts.md). Of the blocks whose `url` begins a chart's, the longest applies.",
	required("url", tftypes.String, "The repository's URL, or a beginning of it such as `oci://registry.example.com`."),
	optional("username", tftypes.String, "The user to log in as."),
	optional("password", tftypes.String, "That user's password or token. It may be ephemeral.").sensitive(),
	optional("ca_certificate", tftypes.String, "PEM certificates to trust, besides the system's."),
).repeatable()

func rendererOf(config record) (chart.Renderer, error) {
	if tree.HasUnknown(config.plain["chart_repository"]) {
		return chart.Renderer{LoginsUnknown: true}, nil
	}
	var arguments struct {
		Logins []chart.Login `json:"chart_repository"`
	}
	faults := []error{config.only("chart_repository").bind(&arguments)}
	for i, login := range arguments.Logins {
		faults = append(faults, at(tree.At("chart_repository").Child(tree.Index(i)), login.Check()))
	}
	return chart.Renderer{Logins: arguments.Logins}, errors.Join(faults...)
}
