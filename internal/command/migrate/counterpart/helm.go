package counterpart

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

const (
	noRollback = "a bundle does not roll back, and the next apply goes on"
	noHistory  = "a bundle keeps no history of releases"
	noLogin    = "a bundle's login is in a chart_repository block of the provider"
)

// droppedByHelm are the arguments of helm_release that a bundle can do without, with the reason.
var droppedByHelm = map[string]string{
	"atomic":                     noRollback,
	"cleanup_on_fail":            noRollback,
	"dependency_update":          "run helm dependency build for a local chart",
	"description":                noHistory,
	"disable_crd_hooks":          "Helm 3 has no such hooks",
	"disable_openapi_validation": "the cluster checks each object",
	"force_update":               "an object is replaced if it cannot be updated",
	"keyring":                    "it serves only verify",
	"lint":                       "the plan checks each object against the cluster",
	"max_history":                noHistory,
	"pass_credentials":           noLogin,
	"recreate_pods":              "see restart_on_config_change",
	"render_subchart_notes":      "notes has only the chart's own",
	"replace":                    noHistory,
	"reset_values":               "a bundle always begins with the chart's values",
	"set_wo_revision":            "it serves only set_wo",
	"upgrade_install":            "import a release that exists",
}

// unsupportedByBundle are those that would change what is installed, or how it is fetched.
var unsupportedByBundle = map[string]string{
	"devel":                "give a version such as \">0.0.0-0\"",
	"postrender":           "a bundle runs no program, but its kustomization may do the same",
	"repository_ca_file":   noLogin,
	"repository_cert_file": "a bundle has no client certificate for a repository",
	"repository_key_file":  "a bundle has no client certificate for a repository",
	"repository_password":  noLogin,
	"repository_username":  noLogin,
	"reuse_values":         "a bundle knows only the values that it is given",
	"set_wo":               "a bundle has no write-only values",
	"skip_crds":            "a bundle cannot skip the CRDs of crds/ alone",
	"verify":               "a bundle checks chart.digest, and no signature",
}

var (
	// setArguments are in the order in which Helm lays them over the values.
	setArguments   = []string{"set", "set_list", "set_sensitive"}
	chartArguments = append([]string{"chart", "repository", "version", "values"}, setArguments...)
	waitArguments  = []string{"timeout", "timeouts", "wait", "wait_for_jobs"}
)

func release(*source.Block) *Counterpart {
	return &Counterpart{Type: bundleType, write: writeRelease, read: readRelease, ignore: func(d *draft, steps []source.Step) string {
		if name := steps[0].Name; name == "all" || slices.Contains(chartArguments, name) {
			d.fail(d.block.Range, "under ignore_changes, the release may have another %s than the one that a bundle would install", strings.Replace(name, "all", "chart", 1))
		}
		return ""
	}}
}

func writeRelease(d *draft, own *source.Body) {
	var comments []hcltext.Item
	for _, entry := range own.Without(slices.Concat(chartArguments, waitArguments)...).Entries {
		switch why := unsupportedByBundle[entry.Name]; {
		case why != "":
			d.requireUnset(decisive(entry), why)
		case entry.Name == "name" || entry.Name == "create_namespace":
			d.add(entry.Item())
		case entry.Name == "namespace":
			d.add(entry.Set("namespace", orDefault(entry.Value, `"default"`)))
		case entry.Name == "disable_webhooks": // It is Helm's --no-hooks.
			d.add(entry.Set("hooks", choose(orDefault(entry.Value, "false"), `"skip"`, `"run"`)))
		case entry.Name == "take_ownership":
			d.add(entry.Set("ownership", choose(orDefault(entry.Value, "false"), `"adopt"`, `"create"`)))
		default:
			comments = append(comments, d.dropOrFail(entry, droppedByHelm))
		}
		if entry.Name == "name" && own.Get("namespace") == nil {
			d.add(hcltext.Set("namespace", `"default"`))
		}
	}
	if comments != nil {
		d.add(hcltext.Item{}.Spaced())
		d.add(comments...)
	}
	d.addBlock("chart", chartItems(d, own)...)
	releaseWait(d, own)
	releaseTimeouts(d, own)
}

// decisive returns the part of an argument that switches it on. A post-renderer without a program does nothing.
func decisive(entry *source.Entry) *source.Entry {
	if blocks, _ := entry.Blocks(); len(blocks) == 1 && entry.ForEach == nil && blocks[0].Body.Value("binary_path") != nil {
		program := *entry
		program.Value = blocks[0].Body.Value("binary_path")
		return &program
	}
	return entry
}

// releaseWait waits for what Helm waits for. Under atomic, Helm waits even without wait.
func releaseWait(d *draft, own *source.Body) {
	waits := orDefault(own.Value("wait"), "true")
	if atomic := orDefault(own.Value("atomic"), "false"); atomic != "false" {
		waits = choose(waits, "true", atomic)
	}
	d.addBlock("wait", slices.Concat(setUnless("false", "workloads", waits),
		setUnless("false", "jobs", choose(orDefault(own.Value("wait_for_jobs"), "false"), waits, "false")))...)
}

var (
	releaseAttributes = map[string]string{
		"chart": ".chart.name", "id": ".name", "name": ".name", "namespace": ".namespace", "repository": ".chart.repository", "version": ".release.version",
	}
	releaseMetadata = map[string]string{
		"app_version": ".release.app_version", "chart": ".release.chart", "name": ".name", "namespace": ".namespace",
		"revision": ".release.revision", "version": ".release.version",
	}
)

func readRelease(steps []source.Step) (reading, bool) {
	name := steps[0].Name
	if path := releaseAttributes[name]; path != "" {
		return readAs(1, path)
	}
	if name == "status" { // A bundle that is not deployed has failed its apply.
		return reading{used: 1, wrap: around("(", `.release == null ? null : "deployed")`)}, true
	}
	// It is a list of one in hashicorp/helm 2, and an object in 3.
	at := slices.IndexFunc(steps[1:], func(step source.Step) bool { return step.Name != "" }) + 1
	if name != "metadata" || at == 0 || at > 2 || releaseMetadata[steps[at].Name] == "" {
		return reading{}, false
	}
	if steps[1].IsSplat {
		return reading{used: 3, steps: []string{releaseMetadata[steps[at].Name]}, wrap: around("[", "]")}, true
	}
	return readAs(at+1, releaseMetadata[steps[at].Name])
}
