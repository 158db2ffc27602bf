package counterpart

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// chartItems returns the arguments of a bundle's chart block, in the order of the release's.
func chartItems(d *draft, own *source.Body) (items []hcltext.Item) {
	if own.Value("chart") == nil {
		d.fail(d.block.Range, "it has no chart")
		return nil
	}
	name, repository := locate(d, own.Value("chart"), own.Value("repository"))
	sets := own.All(setArguments...)
	for _, entry := range own.All(chartArguments...) {
		switch {
		case entry.Name == "chart":
			if items = append(items, entry.Set("name", name)); own.Get("repository") == nil {
				items = append(items, setUnless("", "repository", repository)...)
			}
		case entry.Name == "repository" && repository != "":
			items = append(items, entry.Set("repository", repository))
		case entry.Name == "version" && repository == "":
			items = append(items, dropped(entry, "Helm ignored it for a local chart"))
		case entry.Name == "version" || entry.Name == "values":
			items = append(items, entry.Item())
		case len(sets) > 0 && entry == sets[0]:
			items = append(items, joinSets(d, own))
		}
	}
	return items
}

func isURL(text string) bool { return strings.Contains(text, "://") }

// needsPlugin recognises a repository such as s3://charts.
func needsPlugin(url string) bool {
	scheme, _, isURL := strings.Cut(url, "://")
	return isURL && !slices.Contains([]string{"http", "https", "oci"}, scheme)
}

// locate returns the chart's name and repository, which is empty for a local chart.
// Helm has more ways to name a chart than a bundle, and some depend on what "helm repo add" has stored.
func locate(d *draft, chart, repository *source.Expr) (name, url string) {
	isLocal := func(path string) bool {
		_, err := os.Stat(d.block.File.Module.Resolve(path))
		return err == nil || strings.HasPrefix(path, ".") || filepath.IsAbs(path)
	}
	isNamed := func(text string) bool { return text != "" && !isURL(text) && !isLocal(text) }
	const stored = "it relies on a repository that only \"helm repo add\" knows. Give the repository's URL"
	switch isOCI := textWhere(func(text string) bool { return strings.HasPrefix(text, "oci://") }); {
	case strings.HasPrefix(chart.Compact(), `"oci://`) || surely(chart, isOCI):
		if text, isLiteral := chart.Literal(); isLiteral {
			slash := strings.LastIndex(text, "/")
			return hcltext.Quote(text[slash+1:]), hcltext.Quote(text[:slash])
		}
		name = hcltext.Call("basename", chart.Text())
		return name, hcltext.Call("trimsuffix", chart.Text(), `"/${`+name+`}"`)
	case anyValue(chart, textWhere(isURL)) || strings.HasPrefix(chart.Compact(), `"http`) && isURL(chart.Compact()):
		d.fail(chart.Node.Range(), "a bundle takes a chart's repository and name, and not its URL")
	case anyValue(repository, textWhere(needsPlugin)):
		d.fail(repository.Node.Range(), "its repository needs a plugin of Helm, and a bundle takes only https://, http:// and oci://")
	case anyValue(repository, textWhere(isNamed)):
		d.fail(repository.Node.Range(), stored)
	case allValues(repository, isUnset) && anyValue(chart, textWhere(isNamed)):
		d.fail(chart.Node.Range(), "no folder or archive has its chart's name, so "+stored)
	case repository == nil:
	case surely(repository, textWhere(func(text string) bool { return text != "" && !isURL(text) })):
		return hcltext.Call("format", `"%s/%s"`, repository.Text(), chart.Text()), ""
	default:
		return chart.Text(), repository.Text()
	}
	return chart.Text(), ""
}

// joinSets joins the three ways to set a value. They are blocks in hashicorp/helm 2, and lists in 3.
func joinSets(d *draft, own *source.Body) hcltext.Item {
	var entries []*source.Entry
	for _, name := range setArguments {
		entries = append(entries, own.All(name)...)
	}
	var list sequence
	onlyLists := true
	for _, entry := range entries {
		if entry.Value == nil {
			list.addBlock(entry, func() string { return hcltext.Object(entry.Body.Items()...) })
			continue
		}
		if strings.Contains(entry.Value.Compact(), `"literal"`) {
			d.fail(entry.Range, "hashicorp/helm 3 reads a value of the type literal as YAML, and a bundle as Helm does")
		}
		if len(entries) == 1 {
			return entry.Set("set", entry.Value.Text())
		}
		list.addList(entry.With(entry.Value.Text()))
		onlyLists = onlyLists && isList(entry.Value)
	}
	if !onlyLists { // Unlike concat, flatten takes a set and a null.
		list.flush()
		return hcltext.Set("set", hcltext.Call("flatten", hcltext.List(list.lists...))).Spaced()
	}
	return hcltext.Set("set", list.text()).Spaced()
}

func isList(e *source.Expr) bool {
	switch node := e.Node.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ForExpr:
		return true
	case *hclsyntax.FunctionCallExpr:
		return slices.Contains([]string{"concat", "flatten"}, node.Name)
	}
	return false
}
