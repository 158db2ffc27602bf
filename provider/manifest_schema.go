package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

const manifestType = "kubernetes_manifest"

const (
	// inheritedVersion is that of hashicorp/kubernetes. Ours lie above it, so that an upgrade can tell them apart.
	inheritedVersion = 1
	// stateVersion is the first in which object lacks free text.
	stateVersion = 3
)

var manifestSchema = tf.NewSchema(stateVersion,
	"One Kubernetes object of any kind, built-in or custom, written by server-side apply.",
	tf.Required("manifest", tf.Dynamic,
		"The object: an HCL object, or the YAML or JSON text of one. In an HCL object, a null means that the field is not set."),
	tf.Optional("manifest_wo", tf.Dynamic,
		"Fields that are merged over `manifest` and kept out of plans and state. They are sent on create and when `manifest_wo_version` changes.").WriteOnly(),
	tf.Optional("manifest_wo_version", tftypes.Number,
		"Change this number to send `manifest_wo` again."),
	tf.Optional("computed_fields", tf.StringList, computedFieldsHelp),
	tf.Optional("sensitive_fields", tf.StringList,
		"Paths that move from `object` to `sensitive_object` and are hidden in drift and errors. All of a Secret's data is sensitive, unless this is `[]` or names some of its keys."),
	tf.Optional("ownership", tftypes.String,
		"`create` (the default) fails if the object exists. `adopt` takes it over, or creates it. `patch` owns only the declared fields of an object that exists, and needs `field_manager.name`."),
	tf.Optional("deletion_policy", tftypes.String, deletionPolicyHelp),
	tf.Optional("replace_on_immutable", tftypes.Bool, replaceOnImmutableHelp),
	tf.Optional("allow_data_loss", tftypes.Bool,
		"Whether a change may destroy data that others made: the volume claims and custom objects in a deleted Namespace, the objects of a deleted CRD, or values that a CRD's new schema drops. "+
			"Without it, such a change is an error. If this is not set, the provider's argument applies, whose default is false."),
	tf.Optional("run_once", tftypes.Bool,
		"Whether the resource stays in state when its object is gone, as a Job that deletes itself is. The object is then created again only when the manifest changes."),
	tf.Optional("object_fields", tf.StringList,
		"The paths that `object` and `sensitive_object` hold besides `apiVersion`, `kind`, name, namespace and uid. Plans print them, whatever Terraform has marked sensitive. "+
			"If this is not set, the provider's argument applies. If neither is set, `object` holds all but [free text](../guides/secrets-and-tokens.md#free-text)."),
	tf.Optional("wait_for", tftypes.Object{AttributeTypes: map[string]tftypes.Type{"fields": tf.StringMap}},
		"The older form of `wait { fields = ... }`.").Deprecated(),
	tf.Computed("object", tf.Dynamic,
		"The object as the cluster has it, defaults included, without metadata such as `managedFields`, sensitive fields and a CRD's schemas. "+
			"It has free text, such as annotations or a ConfigMap's data, only if `object_fields` names it. It has `status` only then, or if there is a `wait` block."),
	tf.Computed("sensitive_object", tf.Dynamic,
		"The fields that `sensitive_fields` takes out of `object`, at the same paths.").Sensitive(),
	tf.Computed("default_metadata", tf.Dynamic, "The `labels` and `annotations` that the object gets from the provider's defaults. It is null if there are none."),
	tf.Block("field_manager", "How this resource shares the object with other writers.",
		tf.Optional("name", tftypes.String, "The field manager's name. The default is `Terraform`."),
		forceConflicts,
		revertManualEdits,
	),
	arguments.WaitBlock,
	tf.Block("timeouts", "How long each operation may take, waits included: a duration such as `90s` or `15m`.", timeoutMembers...),
)

// What follows is shared with kubernetes_bundle.

const (
	computedFieldsHelp     = "Paths that are left to others, such as `spec.replicas` or `webhooks[*].clientConfig.caBundle`. Your value is sent only on create, and when you change it."
	deletionPolicyHelp     = "How the object is deleted. `background` (the default) deletes it and then its dependents, `foreground` deletes the dependents first, and `orphan` leaves them. With `keep`, the object stays in the cluster."
	replaceOnImmutableHelp = "Whether a change to an immutable field replaces the object, or is an error. The default is true, except for what may hold data: " +
		"a PersistentVolumeClaim, PersistentVolume, Namespace, CRD, custom resource, or StatefulSet with claim templates."
)

var (
	forceConflicts    = tf.Optional("force_conflicts", tftypes.Bool, "Whether to take declared fields from controllers. Those changed with kubectl are always taken back.")
	revertManualEdits = tf.Optional("revert_manual_edits", tftypes.Bool, "Whether to remove undeclared fields that were added with kubectl. Otherwise they get a warning.")
	timeoutMembers    = []tf.Member{
		tf.Optional("create", tftypes.String, "The default is `10m`."),
		tf.Optional("update", tftypes.String, "The default is `10m`."),
		tf.Optional("delete", tftypes.String, "The default is `10m`."),
	}
)
