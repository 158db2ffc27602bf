package counterpart

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// ignoredIn returns the steps of each item of ignore_changes. The keyword all is one step, and what is no path has one without a name.
func ignoredIn(list *source.Expr) (paths [][]source.Step) {
	items, isList := list.Items()
	if !isList {
		items = []*source.Expr{list}
	}
	for _, item := range items {
		steps := []source.Step{{}}
		if traversal, diags := hcl.AbsTraversalForExpr(item.Node); !diags.HasErrors() {
			steps = append([]source.Step{{Name: traversal.RootName()}}, list.Block.File.StepsAfter(traversal[0].SourceRange())...)
		}
		paths = append(paths, steps)
	}
	return paths
}

func (d *draft) readIgnoreChanges() {
	list := d.block.Body.Block("lifecycle").Value("ignore_changes")
	if list == nil {
		return
	}
	for _, steps := range ignoredIn(list) {
		if steps[0].Name == "" || d.ignore == nil {
			d.fail(list.Node.Range(), "its ignore_changes has no counterpart")
			return
		}
		path := d.ignore(d, steps)
		if path != "" && !slices.ContainsFunc(d.ignored, func(other hcltext.Item) bool { return other.Text == path }) {
			d.ignored = append(d.ignored, hcltext.Item{Text: path})
		}
	}
}

func (d *draft) lifecycle(old *source.Body) string {
	items := old.Items()
	for i, entry := range old.Entries {
		if entry.Name != "ignore_changes" {
			continue
		}
		if items[i] = entry.Set(entry.Name, hcltext.List(d.ignored...)); d.ignored == nil {
			items[i] = dropped(entry, "what it names is no argument any more")
		}
	}
	if d.unset != nil {
		items = append(items, hcltext.Item{Text: d.precondition()}.Spaced())
	}
	return hcltext.Block("lifecycle", items...)
}

// switches are the arguments without a counterpart that are true or false, and lists those that hold several values.
// All others are texts, or objects.
var (
	switches = []string{"devel", "reuse_values", "skip_crds", "verify"}
	lists    = []string{"set_wo"}
)

// precondition returns the block that fails once an argument without a counterpart is set.
func (d *draft) precondition() string {
	var names []string
	var conditions []hcltext.Item
	for _, entry := range d.unset {
		var condition string
		switch {
		case entry.ForEach != nil:
			condition = hcltext.Call("length", entry.ForEach.Text()) + " == 0"
		case slices.Contains(switches, entry.Name):
			condition = "!anytrue([" + entry.Value.Text() + "])"
		case slices.Contains(lists, entry.Name):
			condition = "try(length(" + entry.Value.Text() + "), 0) == 0"
		case anyValue(entry.Value, isEmptyText):
			condition = "length(compact([" + entry.Value.Text() + "])) == 0"
		default:
			condition = hcltext.Operand(entry.Value.Text()) + " == null"
		}
		names, conditions = append(names, entry.Name), append(conditions, entry.With(condition))
	}
	condition := hcltext.Call("alltrue", hcltext.List(conditions...))
	if len(conditions) == 1 {
		condition = conditions[0].Text
	}
	message := d.Type + " has no counterpart of " + strings.Join(names, ", ") + "."
	return hcltext.Block("precondition", hcltext.Set("condition", condition), hcltext.Set("error_message", hcltext.Quote(message)))
}
