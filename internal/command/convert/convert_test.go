package convert_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/command/convert"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

func TestAnyObjectEvaluatesToItself(t *testing.T) {
	refs := []kinds.Ref{
		{APIVersion: "example.com/v1", Kind: "Widget", Name: "w"},
		{APIVersion: "v1", Kind: "Secret", Name: "s"},
		{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: "c"},
	}
	encoders := []func(any) (string, error){stream.EncodeYAML, stream.EncodeJSON}
	proptest.Check(t, 1500, func(t *rapid.T) {
		object := rapid.SampledFrom(refs).Draw(t, "ref").Stub()
		object["data"] = tree.Object{"all": proptest.Object(3).Draw(t, "data")}
		text, err := rapid.SampledFrom(encoders).Draw(t, "encoder")(object)
		if err != nil {
			t.Fatal(err)
		}
		source := converted(t, text)
		if got := evaluate(t, source); len(got) != 1 || !tree.Equal(got[0], object) {
			t.Fatalf("%q became\n%s\nwhich is %#v", text, source, got)
		}
	})
}

func FuzzConvert(f *testing.F) {
	const head = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
	for _, seed := range []string{
		head + "# above\ndata: # beside\n  a: |\n    ${x} %{y} $${z}\n     EOT\n  # below\nl:\n- >-\n  a\n\n  b\n- [1, on] # c\n",
		head + "a: &a {for: 0644, ? b : ~}\nb: {<<: *a, 1.5: \"e\\u0301\"}\n---\n" + strings.Replace(head, "Secret", "Namespace", 1),
		`{"apiVersion":"v1","kind":"PodList","items":[{"metadata":{"name":"a","uid":"1"},"spec":{"a":[1e30,"\r\n\n"]},"status":{}}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := convert.Convert([]convert.Source{{Name: "in", Text: text}}, convert.Options{Import: true})
		if err != nil {
			if len(result.HCL) > 0 {
				t.Fatalf("there is output beside the error %v", err)
			}
			return
		}
		documents, err := stream.ReadStream(text)
		got := evaluate(t, result.HCL)
		if err != nil || len(got) != len(documents) {
			t.Fatalf("%d resources for %d objects, %v", len(got), len(documents), err)
		}
		for i, document := range documents {
			cleaned := tree.Paths{tree.At("metadata"), tree.At("status")}
			cleaned.Delete(document.Object)
			if cleaned.Delete(got[i]); !tree.Equal(got[i], document.Object) {
				t.Fatalf("got %#v, want %#v from\n%s", got[i], document.Object, result.HCL)
			}
		}
	})
}

func TestNamesAreShortAndUnique(t *testing.T) {
	long := strings.Repeat("x", 100)
	var text strings.Builder
	var want []string
	for _, object := range []struct{ apiVersion, kind, namespace, name, want string }{
		{"v1", "Service", "a", "web.shop", "service_web_shop"},
		{"v1", "ConfigMap", "a", "web", "configmap_a_web"},
		{"v1", "ConfigMap", "b", "web", "configmap_b_web"},
		{"one.io/v1", "Thing", "a", "x", "thing_one_io_a_x"},
		{"two.io/v1", "Thing", "a", "x", "thing_two_io_a_x"},
		{"v1", "Pod", "a", "p-q", "pod_p_q_2"},
		{"v1", "Pod", "a", "p.q", "pod_p_q_3"},
		{"v1", "Pod", "a", "p-q-1", "pod_p_q_1"},
		{"v1", "Pod", "a", long, "pod_" + long[:60]},
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "things.one.io", "crd_things"},
	} {
		fmt.Fprintf(&text, "---\n{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %q}}\n",
			object.apiVersion, object.kind, object.namespace, object.name)
		want = append(want, object.want)
	}
	var got []string
	for _, block := range resources(t, converted(t, text.String())) {
		got = append(got, block.Labels[1])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDependsOnGrowsWithTheObjectsNotWithTheirPairs(t *testing.T) {
	const objects, hooks = 120, 10
	var text strings.Builder
	text.WriteString("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n")
	for i := range objects {
		fmt.Fprintf(&text, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d, namespace: shop}}\n", i)
	}
	for i := range hooks {
		fmt.Fprintf(&text, "---\n{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: h%d}}\n", i)
	}
	// Each object names its namespace, the first hook each object, and the other hooks the first.
	if got, want := strings.Count(string(converted(t, text.String())), "kubernetes_manifest."), 2*objects+hooks-1; got != want {
		t.Errorf("got %d references, want %d", got, want)
	}
}

func TestSplitKeepsOnlyLargeCRDsAsYAML(t *testing.T) {
	const crd = "apiextensions.k8s.io/v1, kind: CustomResourceDefinition"
	long := "[" + strings.Repeat("a, ", 300) + "]"
	large := "{apiVersion: " + crd + ", metadata: {name: large.one.io}, spec: " + long + "}"
	folder := t.TempDir()
	var said strings.Builder
	status := convert.Run([]string{"--split", "-o", folder, "-"}, convert.Streams{Err: &said, In: strings.NewReader(
		large + "\n---\n{apiVersion: " + crd + ", metadata: {name: small.one.io}}" +
			"\n---\n{apiVersion: one.io/v1, kind: Large, metadata: {name: a}, spec: " + long + "}")})
	if files, _ := os.ReadDir(folder); status != convert.ExitOK || len(files) != 2 {
		t.Fatalf("got status %d, the files %v and %q", status, files, &said)
	}
	config, _ := os.ReadFile(filepath.Join(folder, "standard_input.tf"))
	if !strings.Contains(string(config), `manifest = file("${path.module}/crd_large.yaml")`) {
		t.Errorf("the file is not read in\n%s", config)
	}
	text, _ := os.ReadFile(filepath.Join(folder, "crd_large.yaml"))
	if got, err := stream.ReadObject(string(text)); err != nil || !tree.Equal(got, schematest.Object(t, large)) {
		t.Errorf("got %q, %v", text, err)
	}
}

func converted(t rapid.TB, text string) []byte {
	t.Helper()
	result, err := convert.Convert([]convert.Source{{Name: "in", Text: text}}, convert.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.HCL
}

// resources parses output, which must be formatted, and returns its resource blocks.
func resources(t rapid.TB, source []byte) []*hclsyntax.Block {
	t.Helper()
	file, diags := hclsyntax.ParseConfig(source, "out.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v in\n%s", diags, source)
	}
	if diff := cmp.Diff(string(hclwrite.Format(source)), string(source)); diff != "" {
		t.Fatalf("the output is not formatted:\n%s", diff)
	}
	var blocks []*hclsyntax.Block
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if block.Type == "resource" {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// terraform has the functions that the output may call. All but sensitive are Terraform's own.
var terraform = &hcl.EvalContext{Functions: map[string]function.Function{
	"chomp":      stdlib.ChompFunc,
	"jsonencode": stdlib.JSONEncodeFunc,
	"sensitive": function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0], nil },
	}),
}}

// evaluate returns the objects that the provider would get from the output.
func evaluate(t rapid.TB, source []byte) []tree.Object {
	t.Helper()
	var objects []tree.Object
	for _, block := range resources(t, source) {
		manifest, diags := block.Body.Attributes["manifest"].Expr.Value(terraform)
		if diags.HasErrors() {
			t.Fatalf("%v in\n%s", diags, source)
		}
		text, err := ctyjson.SimpleJSONValue{Value: manifest}.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		if manifest.Type() == cty.String {
			text = []byte(manifest.AsString())
		}
		object, err := stream.ReadObject(string(text))
		if err != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
		objects = append(objects, object)
	}
	return objects
}
