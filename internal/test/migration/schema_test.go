package migration

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/command/migrate"
	"terraform-provider-kubernetes/internal/test/acceptance"
)

var (
	// staying are the resources for a request, or for a version that no supported cluster serves.
	staying = regexp.MustCompile(`^kubernetes_(\w+_request(_v1)?|pod_security_policy\w*|ingress)$`)
	// withoutEffect are the arguments that may be dropped, since the old provider does nothing with them that lasts.
	withoutEffect = []string{
		"ceph_fs", "local", "namespace", "protocol", "read", "reason", "secret_namespace", "target_cpu_utilization_percentage", "wait_for_default_service_account",
	}
	// withoutTrace are those that leave nothing behind, since this provider always does what they ask for.
	withoutTrace = []string{"wait_for_service_account_token"}

	droppedArgument = regexp.MustCompile(`# (\w+) is dropped`)
	variable        = regexp.MustCompile(`\bvar\.(\w+?)_\d+\b`)
)

// Each argument gets a variable of its own, which has to be in the result unless a comment says why it is not.
func TestEveryArgumentHasAField(t *testing.T) {
	t.Parallel()
	acceptance.NeedPeers(t)
	for _, version := range []string{"2.38.0", "3.1.0"} {
		w := acceptance.NewWorkspace(t, acceptance.Terraform, acceptance.SharedCluster(t))
		for name, resource := range useOldProvider(t, w, version) {
			t.Run(version+"/"+name, func(t *testing.T) {
				old := fmt.Sprintf("resource %q \"it\" {\n%s}\n", name, everyArgument(resource, new(0)))
				w.Config(old)
				result, err := migrate.Migrate([]string{w.Dir}, acceptance.Source)
				if acceptance.Check(t, err); staying.MatchString(name) != (len(result.Stays) > 0) {
					t.Fatalf("these stay: %q", result.Stays)
				}
				if len(result.Stays) == 0 {
					compareArguments(t, old, result.Changes[0].New)
				}
			})
		}
	}
}

func compareArguments(t *testing.T, old, migrated string) {
	explained := slices.Clone(withoutTrace)
	for _, match := range droppedArgument.FindAllStringSubmatch(migrated, -1) {
		if !slices.Contains(withoutEffect, match[1]) {
			t.Errorf("%s is dropped", match[1])
		}
		explained = append(explained, match[1])
	}
	kept := map[string]bool{}
	for _, use := range variable.FindAllString(migrated, -1) {
		kept[use] = true
	}
	for _, match := range variable.FindAllStringSubmatch(old, -1) {
		isExplained := slices.ContainsFunc(explained, func(name string) bool { return slices.Contains(strings.Split(match[1], "__"), name) })
		if !kept[match[0]] && !isExplained {
			t.Errorf("%s is lost", match[1])
		}
	}
}

// everyArgument returns a body in which each variable is named after the path of its argument.
func everyArgument(s *schema, count *int, path ...string) string {
	var body strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		*count++
		switch a, inner := s.Attributes[name], append(slices.Clip(path), name); {
		case name == "id" || !a.Required && !a.Optional:
		case name == "generate_name" && len(path) == 1, name == "init_container": // Each excludes another argument.
		case a.Nested != nil:
			fmt.Fprintf(&body, "%s = {\n%s}\n", name, everyArgument(a.Nested, count, inner...))
		default:
			fmt.Fprintf(&body, "%s = var.%s_%d\n", name, strings.Join(inner, "__"), *count)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Blocks)) {
		fmt.Fprintf(&body, "%s {\n%s}\n", name, everyArgument(s.Blocks[name].Block, count, append(slices.Clip(path), name)...))
	}
	return body.String()
}
