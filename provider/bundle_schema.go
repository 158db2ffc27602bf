package provider

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

const bundleType = "kubernetes_bundle"

// bundleStateVersion is the first in which objects masks free text.
const bundleStateVersion = 1

var bundleSchema = tf.NewSchema(bundleStateVersion,
	"Any number of Kubernetes objects as one resource, such as a whole install file with its CRDs, or a Helm chart. "+
		"Its plans mask a Secret's values. By default they also mask "+
		"[free text](../guides/secrets-and-tokens.md#free-text): strings in which a secret could stand, such as the values of `env`.",
	slices.Concat([]tf.Member{
		tf.Required("name", tftypes.String,
			"The bundle's name, which must be unique in its namespace, like that of a Helm release. It is written into an annotation of each object. Changing it updates the objects, and recreates none."),
		tf.Optional("manifests", tf.Dynamic,
			"The objects: a YAML or JSON text of any number of documents, an HCL object, or a list of these. An object that you take out of it is deleted. It is required without a `chart`.").Sensitive(),
		chartBlock,
		tf.Optional("kustomization", tf.Dynamic, "The fields of a kustomization, as `manifest_kustomize` takes them, to apply to all objects of the bundle.").Sensitive(),
		tf.Computed("notes", tftypes.String, "The chart's notes. They are unknown in a plan that renders the chart.").Sensitive(),
		releaseAttribute,
		tf.Optional("namespace", tftypes.String, "The namespace of the objects that name none. The default is `default`."),
		tf.Optional("create_namespace", tftypes.Bool, "Whether to create `namespace` if it is missing. A destroy does not delete it."),
		tf.Optional("sensitive_values", tf.StringList,
			"Strings that no plan may print. A field that holds one is masked in `objects`. Once this is set, even to `[]`, other free text is shown.").Sensitive(),
		tf.Optional("hide_values", tftypes.Bool, "Whether to mask all values, so that a plan shows only which objects and fields change."),
		tf.Optional("outline", tftypes.Bool, outlineHelp+" If this is not set, the provider's argument applies, whose default is true."),
		tf.Optional("hooks", tftypes.String,
			"What to do with the hooks of Helm and Argo CD: `run` them at their events, `skip` them, or write those of an install or upgrade as ordinary `objects`. The default is `run` with a `chart`. Without one, a plan that would write a hook fails until this is set."),
		tf.Computed("objects", tf.StringMap,
			"The JSON text of each object, with sensitive values masked. A plan shows its changes, and drift, field by field. "+
				"A key is `Kind.group/namespace/name`, without the core group and the `default` namespace."),
		tf.Computed("uids", tf.StringMap,
			"The uid of each object, with the keys of `objects`. It is unknown in a plan if the apply will or may create the object, replace it, or run it as a hook."),
		tf.Computed("deletions", tf.StringMap,
			"When each object may be deleted, with the keys of `objects`: `when removed`, `when pruned`, `when destroyed` or `never`. "+
				"An object that a plan deletes has `in this apply`, and a delete hook `runs in a destroy`. The `review` command reads it."),
		tf.Computed("live", tf.Dynamic,
			"The fields that `override { object_fields = [...] }` selects, as the cluster has them, with the keys of `objects`. It is null without a selection."),
		tf.Block("wait", "What to wait for once the objects are written.",
			tf.Optional("ready", tftypes.Bool, "Wait until each object that the apply has written is ready, such as a Deployment that has rolled out or a Job that has completed."),
			tf.Optional("workloads", tftypes.Bool, "Wait only for what `helm --wait` waits for: Pods and their controllers other than Jobs, Services and volume claims."),
			tf.Optional("jobs", tftypes.Bool, "Wait until each Job has completed, as `helm --wait-for-jobs` does."),
			arguments.WaitLogs),
		tf.Block("timeouts", "How long each operation on the whole bundle may take, waits included: a duration such as `90s` or `15m`.", timeoutMembers...),
		overrideBlock,
	}, perObjectMembers)...)

const outlineHelp = "Whether to shorten CRD schemas and texts over 4 KiB to digests in a bundle's `objects`, so that a plan fits a review. Every change still shows."

// perObjectMembers stand both in a bundle and in its overrides.
var perObjectMembers = []tf.Member{
	tf.Optional("ownership", tftypes.String, "`create` (the default) fails, before anything is written, if an object exists. `adopt` takes it over."),
	tf.Optional("deletion_policy", tftypes.String, deletionPolicyHelp),
	tf.Optional("allow_data_loss", tftypes.Bool,
		"Whether a change may destroy data: a claim, volume or StatefulSet with claims that leaves the bundle, what others made in a deleted Namespace or CRD, or values that a CRD's new schema drops. "+
			"Without it, such a change is an error. If this is not set, the provider's argument applies, whose default is false."),
	tf.Optional("replace_on_immutable", tftypes.Bool, replaceOnImmutableHelp),
	tf.Optional("restart_on_config_change", tftypes.Bool, "Whether to roll a workload when a ConfigMap or Secret of the bundle changes that its pods mount or read."),
	tf.Block("field_manager", "How the bundle shares its objects with other writers.", forceConflicts, revertManualEdits),
}

var overrideBlock = tf.Block("override",
	"Different arguments for some of the objects, selected by `kind`, `name` and `namespace`. A block also applies to an object that is being removed from `manifests`. If several blocks set an argument for one object, the last one wins.",
	slices.Concat([]tf.Member{
		tf.Optional("kind", tftypes.String, "The objects' kind, such as `Deployment`, or with its group, such as `Certificate.cert-manager.io`."),
		tf.Optional("name", tftypes.String, "The objects' name."),
		tf.Optional("namespace", tftypes.String, "The objects' namespace."),
		tf.Optional("computed_fields", tf.StringList, computedFieldsHelp),
		tf.Optional("sensitive_fields", tf.StringList, "Paths that are masked in `objects` and hidden in errors. A Secret's data always is."),
		tf.Optional("run_once", tftypes.Bool,
			"Whether an object that is gone is created again only when its manifest changes. The default is true for a Job with `ttlSecondsAfterFinished`."),
		tf.Optional("object_fields", tf.StringList, "The paths that `live` holds of these objects, besides their names and uids. A masked path cannot be selected."),
		tf.Optional("wave", tftypes.Number,
			"The objects' wave: a numbered group that is written, and ready, before the next higher one begins. For a hook it is the weight. The default is the annotation `argocd.argoproj.io/sync-wave`, or 0."),
		tf.Optional("skip", tftypes.Bool, "Whether to leave the objects or hooks out, as if `manifests` lacked them."),
		arguments.WaitBlock,
		tf.Block("timeouts", "How long each of these objects is waited for, within the bundle's own timeouts.",
			tf.Optional("create", tftypes.String, "After it is created."),
			tf.Optional("update", tftypes.String, "After it is updated."),
			tf.Optional("delete", tftypes.String, "After it is deleted.")),
	}, perObjectMembers)...).Repeatable()
