package counterpart

import (
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

// A typed is a resource or a data source of hashicorp/kubernetes whose arguments are the fields of one kind.
type typed struct {
	ref kinds.Ref
	// body is nil for a data source, whose arguments say nothing of the object.
	body *source.Body
}

// writeOnly are the arguments of a Secret that go into manifest_wo, with their fields.
var writeOnly = [][2]string{{"data_wo", "stringData"}, {"binary_data_wo", "data"}}

// notFields are the arguments of typed resources that say how to write an object, and not what it holds.
var notFields = []string{
	"timeouts", "data_wo", "data_wo_revision", "binary_data_wo", "binary_data_wo_revision", "target_state", "wait_for_completion",
	"wait_for_default_service_account", "wait_for_load_balancer", "wait_for_rollout", "wait_for_service_account_token", "wait_until_bound",
}

func typedResource(block *source.Block, ref kinds.Ref) *Counterpart {
	// This one chose its version by its arguments.
	if block.Labels[0] == "kubernetes_horizontal_pod_autoscaler" {
		if spec := block.Body.Get("spec"); spec != nil && len(spec.Body.All("metric", "behavior")) == 0 {
			ref.APIVersion = "autoscaling/v1"
		}
	}
	t := typed{ref, block.Body}
	return &Counterpart{Type: manifestType, read: t.read, ignore: t.ignore, write: func(d *draft, own *source.Body) {
		d.manifest(t.top(own), ref)
		d.writeOnly(own)
		d.typedWait(ref.Kind, own)
		d.timeouts(own)
	}}
}

func (t typed) isNamespaced() bool {
	return kinds.Catalog{}.Scope(t.ref.GroupKind()) == kinds.Namespaced
}

func (t typed) top(own *source.Body) place {
	body := own.Without(notFields...)
	body.End = hcltext.Item{} // It stays at the end of the resource.
	return place{body: body, goType: typeOf(t.ref), kind: t.ref.Kind, isNamespaced: t.isNamespaced()}
}

func (d *draft) manifest(top place, ref kinds.Ref) {
	if top.kind == "Secret" && d.computed.Overlap(secretData) && len(top.body.All("data", "binary_data")) > 1 {
		d.fail(top.body.Get("binary_data").Range, "data and binary_data are one field here, and ignore_changes would cover both")
	}
	d.add(hcltext.Set("manifest", d.object(top, hcltext.Set("apiVersion", hcltext.Quote(ref.APIVersion)), hcltext.Set("kind", hcltext.Quote(ref.Kind)))))
}

func (d *draft) writeOnly(own *source.Body) {
	var fields []hcltext.Item
	var revisions []string
	for _, pair := range writeOnly {
		entry, revision := own.Get(pair[0]), orDefault(own.Value(pair[0]+"_revision"), "0")
		switch {
		case entry == nil || entry.Value == nil:
		case revision == "0":
			d.add(dropped(entry, "hashicorp/kubernetes did not send it without a revision"))
		case entry.Value.Mentions("ephemeral"):
			d.fail(entry.Range, "the move would send %s once more, and an ephemeral resource may give another value each time", entry.Name)
		default:
			fields, revisions = append(fields, entry.Set(pair[1], entry.Value.Text())), append(revisions, hcltext.Operand(revision))
		}
	}
	if fields != nil {
		d.add(hcltext.Set("manifest_wo", hcltext.Object(fields...)).Spaced(), hcltext.Set("manifest_wo_version", strings.Join(revisions, " + ")))
	}
}

// typedWait adds the wait that the old resource made. A token's Secret needs none: the provider waits for it anyway.
func (d *draft) typedWait(kind string, own *source.Body) {
	wait := func(name, argument, byDefault string) {
		items := setUnless("false", name, orDefault(own.Value(argument), byDefault))
		if entry := own.Get(argument); entry != nil && items != nil {
			items[0] = entry.With(items[0].Text)
		}
		d.addBlock("wait", items...)
	}
	switch kind {
	case "DaemonSet", "Deployment", "StatefulSet":
		wait("rollout", "wait_for_rollout", "true")
	case "Job":
		wait("ready", "wait_for_completion", "true")
	case "PersistentVolumeClaim":
		wait("ready", "wait_until_bound", "true")
	case "Ingress":
		wait("ready", "wait_for_load_balancer", "false")
	case "Service": // Any other type is ready at once.
		if spec := own.Get("spec"); spec != nil && equals(spec.Body.Value("type"), "LoadBalancer") != "false" {
			wait("ready", "wait_for_load_balancer", "true")
		}
	case "Namespace":
		if entry := own.Get("wait_for_default_service_account"); entry != nil {
			d.add(dropped(entry, "a Pod waits for its account by itself").Spaced())
		}
	case "Pod":
		d.podWait(own.Value("target_state"))
	case "PersistentVolume":
		d.waitForPhase(`"^(Available|Bound|Released)$"`)
	case "ReplicationController":
		d.addBlock("wait", hcltext.Set("expression", `"status.replicas == spec.replicas"`))
	case "ResourceQuota":
		d.addBlock("wait", hcltext.Set("expression", `"!has(spec.hard) || has(status.hard)"`))
	}
}

// podWait takes a Pod that has succeeded too, since this provider also waits after an update, and the old one did not.
func (d *draft) podWait(target *source.Expr) {
	switch {
	case target == nil:
		d.waitForPhase(`"^(Running|Succeeded)$"`)
	case !strings.Contains(target.Compact(), `"Pending"`): // That is where every Pod begins.
		d.waitForPhase(`"^(${join("|", coalescelist(` + target.Text() + `, ["Running"]))}|Succeeded)$"`)
	}
}

func (d *draft) waitForPhase(pattern string) {
	d.addBlock("wait", hcltext.Set("fields", hcltext.Object(hcltext.Set(`"status.phase"`, pattern))))
}
