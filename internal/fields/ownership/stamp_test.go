package ownership

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/test/schematest"
)

func TestStampCountsUnlessOnlyOthersUpdatesHoldIt(t *testing.T) {
	for _, c := range []struct {
		stamp, holders string
		counts         bool
	}{
		{"shop/a", "", true},
		{"shop/a", "Terraform=Apply", true},
		{"shop/a", "kubectl=Update mine=Apply", true},
		{"shop/a", "Terraform=Update", true},
		{"shop/a", "kubectl=Update", false},
		{"shop/a", "kube-controller-manager=Update", false},
		{"handed-over", "mine=Update", true},
		{"handed-over", "kubectl-annotate=Update", false},
	} {
		var entries []string
		for holder := range strings.FieldsSeq(c.holders) {
			manager, operation, _ := strings.Cut(holder, "=")
			entries = append(entries, fmt.Sprintf(`{manager: %s, operation: %s, fieldsV1: {"f:metadata": {"f:annotations": {"f:terraform.local/stamp": {}}}}}`, manager, operation))
		}
		live := schematest.Object(t, fmt.Sprintf(`{metadata: {annotations: {terraform.local/stamp: %s}, managedFields: [%s]}}`, c.stamp, strings.Join(entries, ", ")))
		if got := StampOf(live); (got != "") != c.counts {
			t.Errorf("%s held by %q: got %q", c.stamp, c.holders, got)
		}
	}
}

func TestSurelyDeclared(t *testing.T) {
	manifest := schematest.Object(t, `{metadata: {finalizers: [a]}, data: {key: ""}, ports: [{port: 80}, {port: 53, protocol: UDP, name: dns}]}`)
	for fields, want := range map[string]bool{
		`{"f:data": {".": {}, "f:key": {}}}`:                                 true,
		`{"f:data": {"f:debug": {}}}`:                                        false,
		`{"f:metadata": {"f:annotations": {"f:terraform.local/stamp": {}}}}`: true,
		`{"f:metadata": {"f:annotations": {"f:other": {}}}}`:                 false,
		`{"f:metadata": {"f:finalizers": {'v:"a"': {}}}}`:                    true,
		`{"f:metadata": {"f:finalizers": {'v:"b"': {}}}}`:                    false,
		`{"f:ports": {'k:{"port":80,"protocol":"TCP"}': {"f:port": {}}}}`:    true,
		`{"f:ports": {'k:{"port":80,"protocol":"TCP"}': {"f:name": {}}}}`:    false,
		`{"f:ports": {'k:{"port":80,"protocol":"UDP"}': {}}}`:                false,
		`{"f:ports": {'k:{"port":53,"protocol":"TCP"}': {}}}`:                false,
	} {
		if got := surelyDeclared(schematest.Object(t, fields), manifest); got != want {
			t.Errorf("%s: got %t", fields, got)
		}
	}
}
