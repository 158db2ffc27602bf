package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/render/chart"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

// chartBlock is no list, whose items could not hold a dynamic value.
var chartBlock = tf.Block("chart", "A [Helm chart](../guides/charts.md) to render. The release has the bundle's name and namespace.",
	tf.Required("name", tftypes.String, "A chart of `repository`. Without one, the path of a folder or an archive."),
	tf.Optional("repository", tftypes.String, "A URL that begins with `https://`, `http://` or `oci://`."),
	tf.Optional("version", tftypes.String,
		"A version, or a range such as `~1.2`. The default is the newest. It is resolved at the first render and when this argument changes, and otherwise stays."),
	tf.Optional("digest", tftypes.String, "The `sha256:` digest that the archive or the OCI manifest must have. It overrules that of an index."),
	tf.Optional("values", tf.Dynamic,
		"An object, a YAML text, or a list of these, merged as `helm -f` does. A null removes a default.").Sensitive(),
	tf.Optional("set", tf.Dynamic,
		"A list of `{ name, value, type }`, laid over `values` as by `helm --set`. `value` may be a list. `type` is `auto` (the default), `string` or `literal`.").Sensitive(),
	tf.Optional("api_versions", tf.StringList, "Further entries for `.Capabilities.APIVersions`."),
).Single()

var releaseAttribute = tf.Computed("release", tftypes.Object{AttributeTypes: map[string]tftypes.Type{
	"chart": tftypes.String, "version": tftypes.String, "app_version": tftypes.String, "revision": tftypes.Number,
}}, "What is installed: the name of the `chart`, its `version` and `app_version`, and the `revision`. It is null without a chart.")

// plannedRelease changes only with the render.
func plannedRelease(plan bundle.Plan, prior bundleRecord) any {
	if plan.Release == nil && plan.Notes != nil {
		return prior.Plain["release"]
	}
	return plan.Release
}

func chartOf(r tf.Record) *contents.Chart {
	given := r.Plain["chart"]
	if given == nil {
		return nil
	}
	plain, _ := given.(tree.Object)
	apiVersions, _ := parseEach(tf.Record{Plain: plain}, "api_versions", func(text string) (string, error) { return text, nil })
	return &contents.Chart{
		Source: chart.Source{
			Repository: tree.Text(plain, "repository"), Name: tree.Text(plain, "name"),
			Version: tree.Text(plain, "version"), Digest: tree.Text(plain, "digest"),
		},
		Values: plain["values"], Set: plain["set"], APIVersions: apiVersions, Unknown: tree.HasUnknown(given),
	}
}
