package counterpart

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// droppedByKubectl are the arguments of kubectl_manifest that mean nothing here, with the reason.
var droppedByKubectl = map[string]string{
	"field_manager":     "the fields move to this provider's manager",
	"force_new":         "an object is replaced only if it cannot be updated",
	"server_side_apply": "every apply is on the server's side",
	"validate_schema":   "the cluster checks each manifest",
}

var kubectlAttributes = map[string]string{
	"api_version": ".object.apiVersion", "kind": ".object.kind", "name": ".object.metadata.name",
	"namespace": ".object.metadata.namespace", "uid": ".object.metadata.uid", "live_uid": ".object.metadata.uid",
}

func kubectlManifest(*source.Block) *Counterpart {
	return &Counterpart{
		Type: manifestType, write: writeKubectl,
		read: func(steps []source.Step) (reading, bool) {
			r, _ := readAs(1, kubectlAttributes[steps[0].Name])
			return r, kubectlAttributes[steps[0].Name] != ""
		},
		ignore: func(_ *draft, steps []source.Step) string {
			if name := steps[0].Name; name == "yaml_body" || name == "all" {
				return "manifest"
			}
			return ""
		},
	}
}

func writeKubectl(d *draft, own *source.Body) {
	text := own.Value("yaml_body")
	if text == nil {
		d.fail(d.block.Range, "it has no yaml_body")
		return
	}
	if hasSeveralObjects(text) {
		d.fail(text.Node.Range(), "its text has several documents, of which kubectl_manifest applies only the first. Remove the others")
	}
	possible := kindsIn(text)
	for _, entry := range own.Entries {
		switch entry.Name {
		case "yaml_body":
			d.add(entry.Set("manifest", kubectlText(d, own, possible)))
		case "ignore_fields":
			d.add(entry.Set("computed_fields", dottedPaths(entry.Value)))
		case "sensitive_fields":
			d.add(entry.Set("sensitive_fields", dottedPaths(entry.Value)))
		case "apply_only", "delete_cascade", "force_conflicts", "override_namespace", "timeouts", "wait", "wait_for", "wait_for_rollout":
		default:
			d.add(d.dropOrFail(entry, droppedByKubectl))
		}
	}
	policy := choose(orDefault(own.Value("wait"), "false"), `"foreground"`, `"background"`)
	if cascade := own.Value("delete_cascade"); cascade != nil {
		policy = choose(equals(cascade, "Foreground"), `"foreground"`, choose(equals(cascade, "Background"), `"background"`, policy))
	}
	d.add(setUnless(`"background"`, "deletion_policy", choose(orDefault(own.Value("apply_only"), "false"), `"keep"`, policy))...)
	d.addBlock("field_manager", setUnless("false", "force_conflicts", orDefault(own.Value("force_conflicts"), "false"))...)
	d.addBlock("wait", slices.Concat(kubectlRollout(d, own, possible), kubectlWaitFor(d, own.Get("wait_for")))...)
	d.timeouts(own)
}

// dropOrFail returns the comment for an argument that the reasons know.
func (d *draft) dropOrFail(entry *source.Entry, reasons map[string]string) hcltext.Item {
	if reasons[entry.Name] == "" {
		d.fail(entry.Range, "%s has no counterpart", entry.Name)
	}
	return dropped(entry, reasons[entry.Name])
}

// kubectlText marks a text that is a Secret's, or may be, since kubectl_manifest hid the values in it.
func kubectlText(d *draft, own *source.Body, possible []string) string {
	text := own.Value("yaml_body").Text()
	if namespace := own.Value("override_namespace"); namespace != nil {
		placed := namespace.Text()
		if mayBeNull(namespace) || anyValue(namespace, isEmptyText) {
			placed = hcltext.Call("coalesce", placed, `lookup(object.metadata, "namespace", "default")`)
		}
		text = "one([\nfor object in [" + d.function("manifest_decode", text) + "] :\n" +
			"merge(object, { metadata = merge(object.metadata, { namespace = " + placed + " }) })\n])"
	}
	if possible == nil || slices.Contains(possible, "Secret") || own.Get("sensitive_fields") != nil {
		return hcltext.Call("sensitive", text)
	}
	return text
}

// rolledOut are the kinds that wait_for_rollout acts on. Here, rollout would wait for any other to be ready.
var rolledOut = []string{"APIService", "DaemonSet", "Deployment", "StatefulSet"}

func kubectlRollout(d *draft, own *source.Body, possible []string) []hcltext.Item {
	applies := hcltext.Call("contains", hcltext.Strings(rolledOut...), d.function("manifest_decode", own.Value("yaml_body").Text())+".kind")
	others := slices.DeleteFunc(slices.Clone(possible), func(kind string) bool { return slices.Contains(rolledOut, kind) })
	if possible != nil && (len(others) == 0 || len(others) == len(possible)) {
		applies = strconv.FormatBool(len(others) == 0)
	}
	return setUnless("false", "rollout", choose(orDefault(own.Value("wait_for_rollout"), "true"), applies, "false"))
}

func kubectlWaitFor(d *draft, block *source.Entry) (items []hcltext.Item) {
	if block == nil {
		return nil
	}
	if block.ForEach != nil || block.Body == nil {
		d.requireUnset(block, "only a plain block can become part of wait")
		return nil
	}
	var fields []hcltext.Item
	for _, entry := range block.Body.Entries {
		key, hasKey := entry.Body.Value("key").Literal()
		value, hasValue := entry.Body.Value("value").Literal()
		path, err := tree.ParsePath(strings.ReplaceAll(key, ".[", "["))
		switch valueType := entry.Body.Value("value_type"); {
		case entry.Name == "condition":
			items = append(items, entry.Item())
		case entry.ForEach == nil && hasKey && err == nil && valueType.Is(`"regex"`) && entry.Body.Value("value") != nil:
			fields = append(fields, entry.Set(hcltext.Quote(path.String()), entry.Body.Value("value").Text()))
		case entry.ForEach == nil && hasKey && err == nil && hasValue && (valueType == nil || valueType.Is(`"eq"`)):
			fields = append(fields, entry.Set(hcltext.Quote(path.String()), hcltext.Quote("^"+regexp.QuoteMeta(value)+"$")))
		default:
			d.fail(entry.Range, "this field of wait_for is not spelled out")
		}
	}
	if fields != nil {
		items = slices.Insert(items, 0, hcltext.Set("fields", hcltext.Object(fields...)))
	}
	return items
}

// dottedPaths rewrites paths such as spec.ports.0.port. One that is not spelled out is left for the provider to check.
func dottedPaths(list *source.Expr) string {
	given, isList := list.Items()
	if !isList {
		return list.Text()
	}
	items := make([]hcltext.Item, len(given))
	for i, item := range given {
		items[i].Text = item.Text()
		if text, isLiteral := item.Literal(); isLiteral {
			items[i].Text = hcltext.Quote(kinds.KubectlPath(text).String())
		}
	}
	return hcltext.List(items...)
}
