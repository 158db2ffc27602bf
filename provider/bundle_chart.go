package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/tree"
)

// chartBlock is no list, whose items could not hold a dynamic value.
var chartBlock = block("chart", "A [Helm chart](../guides/charts.md) to render. The release has the bundle's name and namespace.",
	required("name", tftypes.String, "A chart of `repository`. Without one, the path of a folder or an archive."),
	optional("repository", tftypes.String, "A URL that begins with `https://`, `http://` or `oci://`."),
	optional("version", tftypes.String, "The chart's exact version. It is required with `repository`."),
	optional("values", dynamic,
		"An object, a YAML text, or a list of these, merged as `helm -f` does. A null removes a default.").sensitive(),
	optional("api_versions", stringList, "Further entries for `.Capabilities.APIVersions`."),
).single()

func chartOf(r record) *bundle.Chart {
	given := r.plain["chart"]
	if given == nil {
		return nil
	}
	plain, _ := given.(tree.Object)
	apiVersions, _ := parseEach(record{plain: plain}, "api_versions", func(text string) (string, error) { return text, nil })
	return &bundle.Chart{
		Source: chart.Source{
			Repository: tree.Text(plain, "repository"), Name: tree.Text(plain, "name"), Version: tree.Text(plain, "version"),
		},
		Values: plain["values"], APIVersions: apiVersions, Unknown: tree.HasUnknown(given),
	}
}
