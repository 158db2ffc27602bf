package acceptance

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// plantedObjects have WORD in every sort of free text, or ENCODED for its base64. NAME and NS stand for names.
const plantedObjects = `
{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME, namespace: NS, annotations: {note: WORD}},
 data: {own: its-own-text, word: WORD, file: "first line\nword = WORD\n", basic: ENCODED}, binaryData: {raw: ENCODED}}
---
{apiVersion: v1, kind: PodTemplate, metadata: {name: NAME, namespace: NS}, template: {metadata: {annotations: {note: WORD}}, spec: {
  initContainers: [{name: init, image: init, command: [run, WORD], args: [WORD, --once]}],
  containers: [{name: web, image: web, command: [WORD, serve], args: [--fast, --word=WORD, --last],
    env: [{name: MODE, value: fast}, {name: DSN, value: "db://app:WORD@host"}, {name: LAST, value: z}],
    livenessProbe: {exec: {command: [check, WORD]}},
    readinessProbe: {httpGet: {port: 80, path: /WORD, httpHeaders: [{name: Accept, value: all}, {name: Authorization, value: ENCODED}]}}}],
  volumes: [{name: a, csi: {driver: d, volumeAttributes: {word: WORD}}}, {name: b, flexVolume: {driver: d, options: {word: WORD}}},
    {name: c, gitRepo: {repository: "https://WORD@localhost/r"}}, {name: d, azureDisk: {diskName: d, diskURI: "https://localhost/WORD"}}]}}}
---
{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: NAME-NS}, provisioner: none, parameters: {word: WORD}, mountOptions: [ro, word=WORD]}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: NAME-NS},
 webhooks: [{name: no-rules.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "https://localhost/WORD"}}]}
---
{apiVersion: NS.example.com/v1, kind: Widget, metadata: {name: NAME, namespace: NS}, top: WORD,
 spec: {size: 1, token: WORD, hosts: [plain, WORD], data: {name: WORD}, routes: [{name: a, key: plain}, {name: b, key: WORD}]}}
`

const plantedWidget = `{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {
  spec: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {token: {type: string, pattern: "^[a-z-]+$"}}}}}`

// plantedConfig has the objects as HCL and as text, in manifests and in bundles, and as two charts.
const plantedConfig = `
variable "word" { sensitive = true }
locals { names = { ns = var.ns, word = var.word } }
resource "kubernetes_manifest" "hcl" {
  count    = 5
  manifest = local.hcl[count.index]
}
resource "kubernetes_manifest" "text" {
  count    = 5
  manifest = templatefile("text-${count.index}.yaml", local.names)
}
resource "kubernetes_bundle" "manifests" {
  name      = "manifests"
  namespace = var.ns
  manifests = [local.bundled, templatefile("bundle.yaml", local.names)]
}
resource "kubernetes_bundle" "chart" {
  for_each  = toset(["values", "set"])
  name      = each.key
  namespace = var.ns
  chart {
    name   = "./chart"
    values = each.key == "values" ? yamlencode({ word = var.word }) : null
    set    = each.key == "set" ? [{ name = "word", value = var.word }] : null
  }
}`

// plantedNames are the values of NAME.
var plantedNames = []string{"hcl", "text", "bundled", "in-text", "values", "set"}

// plantedWord matches every word that a scene plants, also in base64.
var plantedWord = regexp.MustCompile(`(?i)planted-|cGxhbnRlZC`)

// A plantedScene is a module whose objects hold the sensitive variable word.
type plantedScene struct {
	*Workspace
	t       *testing.T
	objects []tree.Object
}

func newPlantedScene(t *testing.T, cli CLI) *plantedScene {
	s := &plantedScene{Workspace: NewWorkspace(t, cli, SharedCluster(t)), t: t}
	documents, err := stream.ReadAll(plantedObjects)
	check(t, err)
	for _, document := range documents {
		s.objects = append(s.objects, document.Object)
	}
	s.DefineWidgets(WidgetKind{Schema: plantedWidget})
	check(t, os.MkdirAll(s.Path("chart/templates"), 0o700))
	s.Write("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	s.Config(plantedConfig)
	s.writeObjects()
	return s
}

// texts returns the objects as JSON, which is HCL and YAML too.
func (s *plantedScene) texts(name, namespace, word, encoded string) (texts []string) {
	for _, object := range s.objects {
		texts = append(texts, strings.NewReplacer("NAME", name, "NS.", namespace+".", `NS"`, namespace+`"`,
			"WORD", word, "ENCODED", encoded).Replace(ToJSON(s.t, object)))
	}
	return texts
}

func (s *plantedScene) writeObjects() {
	const separator = "\n---\n"
	inHCL := func(name string) string {
		return strings.Join(s.texts(name, "${var.ns}", "${var.word}", "${base64encode(var.word)}"), ",\n")
	}
	inFile := func(name string) []string { return s.texts(name, "${ns}", "${word}", "${base64encode(word)}") }
	s.Write("objects.tf", fmt.Sprintf("locals {\nhcl = [%s]\nbundled = [%s]\n}", inHCL("hcl"), inHCL("bundled")))
	for i, text := range inFile("text") {
		s.Write(fmt.Sprintf("text-%d.yaml", i), text)
	}
	s.Write("bundle.yaml", strings.Join(inFile("in-text"), separator))
	s.Write("chart/templates/all.yaml",
		strings.Join(s.texts("{{ .Release.Name }}", "{{ .Release.Namespace }}", "{{ .Values.word }}", "{{ b64enc .Values.word }}"), separator))
}

// shuffle moves the word to other places, since Terraform's marks go by index.
func (s *plantedScene) shuffle(random *rand.Rand) {
	var visit func(v any)
	visit = func(v any) {
		if list, isList := v.([]any); isList {
			random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		}
		for _, step := range tree.Steps(v) {
			visit(tree.Path{step}.Get(v))
		}
	}
	visit([]any{s.objects[1], s.objects[4]})
}

// drift writes the objects with another word, as a person would. A StorageClass refuses that.
func (s *plantedScene) drift(word string) {
	var texts []string
	for _, name := range plantedNames {
		for i, text := range s.texts(name, s.Namespace, word, base64.StdEncoding.EncodeToString([]byte(word))) {
			if kinds.RefOf(s.objects[i]).Kind != "StorageClass" {
				texts = append(texts, text)
			}
		}
	}
	s.Write("drift.json", strings.Join(texts, "\n"))
	s.Kubectl("apply", "--server-side", "--force-conflicts", "--filename=drift.json")
}

// hides requires that a command has printed what it was run for, and no planted word.
func (s *plantedScene) hides(step string, result Result, want string) {
	s.t.Helper()
	if !regexp.MustCompile(want).MatchString(result.Printed()) {
		s.t.Errorf("%s lacks /%s/:\n%s%s", step, want, result.Stdout, result.Stderr)
	}
	for line := range strings.Lines(result.Stdout + result.Stderr) {
		if plantedWord.MatchString(line) {
			s.t.Errorf("%s prints: %s", step, strings.TrimSpace(line))
		}
	}
}

// applies goes the way of a pipeline, and looks at all that it prints.
func (s *plantedScene) applies(step, want string, args ...string) {
	s.t.Helper()
	s.hides("the plan of "+step, s.HasChanges(append(args, "-out=saved")...), want)
	s.Write("saved.json", s.Succeed("show", "-json", "saved").Stdout)
	s.hides("the review of "+step, Result{Stdout: s.Exec(ProviderBinary(), "review", "--limit=1000000", "saved.json")}, "kubernetes_")
	s.hides("the apply of "+step, s.Apply("saved"), "complete!")
}
