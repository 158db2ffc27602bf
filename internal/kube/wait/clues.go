package wait

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	// clueTime is how far the search for clues may overrun a wait.
	clueTime = 5 * time.Second
	// A workload's pods mostly fail alike, and so do their events.
	mostPods, mostEvents = 3, 5
	// mostListed bounds the cost of the search in a large workload.
	mostListed = 500
)

// gatherClues tells what the cluster knows of why an object is stuck. What it
// cannot list, for want of rights or time, it goes without.
func gatherClues(ctx context.Context, client *cluster.Client, live tree.Object, logLines int) string {
	if live == nil {
		return ""
	}
	ctx, cancel := overtime(ctx)
	defer cancel()
	pods := unreadyPods(ctx, client, live)
	var events []tree.Object
	for _, subject := range append([]tree.Object{live}, pods[:min(len(pods), mostPods)]...) {
		events = append(events, eventsAbout(ctx, client, subject, "type", "Warning")...)
	}
	sections := []string{describeClues(live, pods, events)}
	if logLines > 0 {
		// The object may be a pod itself.
		sections = append(sections, lastWords(ctx, client, append(pods, live), logLines)...)
	}
	return strings.TrimSpace(strings.Join(sections, "\n\n"))
}

// overtime returns a context for a short look at the cluster, which works even if the wait has ended.
func overtime(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), clueTime)
}

func unreadyPods(ctx context.Context, client *cluster.Client, live tree.Object) []tree.Object {
	selector := podSelector(live)
	if selector == "" {
		return nil
	}
	pods := listCore(ctx, client, "Pod", cluster.Query{Namespace: kinds.RefOf(live).Namespace, LabelSelector: selector})
	return slices.DeleteFunc(pods, func(pod tree.Object) bool { return podReady(pod) == "" })
}

// podSelector returns "" for an object that runs no pods.
func podSelector(live tree.Object) string {
	written, _ := tree.At("spec", "selector").Get(live).(tree.Object)
	var typed metav1.LabelSelector
	if !rulesOf(live).runsPods || runtime.DefaultUnstructuredConverter.FromUnstructured(written, &typed) != nil {
		return ""
	}
	selector, err := metav1.LabelSelectorAsSelector(&typed)
	if err != nil {
		return ""
	}
	return selector.String()
}

// eventsAbout returns the events of an object that have a field with the given value.
func eventsAbout(ctx context.Context, client *cluster.Client, subject tree.Object, field, value string) []tree.Object {
	selector := fields.SelectorFromSet(fields.Set{"involvedObject.uid": kinds.UID(subject), field: value})
	// The events of a cluster-scoped object go to the default namespace.
	namespace := cmp.Or(kinds.RefOf(subject).Namespace, kinds.DefaultNamespace)
	return listCore(ctx, client, "Event", cluster.Query{Namespace: namespace, FieldSelector: selector.String()})
}

func listCore(ctx context.Context, client *cluster.Client, name string, query cluster.Query) (objects []tree.Object) {
	query.Limit = mostListed
	kind, err := client.Kind(ctx, schema.GroupVersionKind{Version: "v1", Kind: name})
	if err == nil {
		objects, err = client.List(ctx, kind, query)
	}
	if err != nil {
		report.Progress(ctx, fmt.Sprintf("Going on without a list of %ss: %v", name, err))
	}
	return objects
}

func get(ctx context.Context, client *cluster.Client, ref kinds.Ref) (tree.Object, error) {
	object, err := client.Object(ctx, ref)
	if err != nil {
		return nil, err
	}
	return object.Get(ctx)
}

func describeClues(live tree.Object, pods, events []tree.Object) string {
	var sections []string
	add := func(title string, lines []string) {
		if len(lines) > 0 {
			sections = append(sections, title+":\n  - "+strings.Join(lines, "\n  - "))
		}
	}
	// A Deployment's events do not tell of a quota or a policy that refuses its pods.
	if refusal := kinds.Condition(live, "ReplicaFailure"); statusOf(refusal) == "True" {
		add("Pods cannot be created", []string{reasonOf(refusal)})
	}
	add("Pods that are not ready", podLines(pods))
	add("Latest warning events", eventLines(events))
	return strings.Join(sections, "\n\n")
}

func podLines(pods []tree.Object) []string {
	var lines []string
	for _, pod := range pods[:min(len(pods), mostPods)] {
		lines = append(lines, kinds.RefOf(pod).Name+": "+podReady(pod))
	}
	if more := len(pods) - mostPods; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}

// eventLines puts the latest first, and says each thing once.
func eventLines(events []tree.Object) []string {
	latestFirst := slices.SortedStableFunc(slices.Values(events), func(a, b tree.Object) int { return lastSeen(b).Compare(lastSeen(a)) })
	var lines []string
	said := map[string]bool{}
	for _, event := range latestFirst {
		if reason := reasonOf(event); !said[reason] && len(lines) < mostEvents {
			said[reason] = true
			lines = append(lines, tree.Text(event, "involvedObject", "kind")+" "+tree.Text(event, "involvedObject", "name")+": "+reason)
		}
	}
	return lines
}

// lastSeen reads whichever time the two generations of the Event API have set.
func lastSeen(event tree.Object) time.Time {
	seen, _ := time.Parse(time.RFC3339Nano, cmp.Or(
		tree.Text(event, "series", "lastObservedTime"),
		tree.Text(event, "lastTimestamp"),
		tree.Text(event, "eventTime"),
		tree.Text(event, "metadata", "creationTimestamp"),
	))
	return seen
}
