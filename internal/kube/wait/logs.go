package wait

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	// mostLogs bounds the containers whose logs one error holds.
	mostLogs = 3
	// These bound, in bytes, one line and all that is shown of one log.
	longestLine, longestExcerpt = 1 << 10, 16 << 10
)

// A crash is a run of a container that has ended badly.
type crash struct {
	pod       tree.Object
	container string
	// previous means that the container has been restarted since, or is about to be.
	previous bool
	message  string
}

// crashesOf returns the latest crash of each container's name, since a workload's pods mostly fail alike.
func crashesOf(pods []tree.Object) []crash {
	created := func(pod tree.Object) string { return tree.Text(pod, "metadata", "creationTimestamp") }
	latestFirst := slices.SortedStableFunc(slices.Values(pods), func(a, b tree.Object) int {
		return strings.Compare(created(b), created(a))
	})
	var crashes []crash
	for _, pod := range latestFirst {
		for _, container := range slices.Concat(listAt(pod, initStatusesPath), listAt(pod, statusesPath)) {
			found, crashed := crashOf(pod, container)
			if crashed && !slices.ContainsFunc(crashes, func(c crash) bool { return c.container == found.container }) {
				crashes = append(crashes, found)
			}
		}
	}
	return crashes[:min(len(crashes), mostLogs)]
}

func crashOf(pod tree.Object, container any) (crash, bool) {
	previous, state := tree.At("state", "terminated").Get(container) == nil, "state"
	if previous {
		state = "lastState"
	}
	found := crash{pod, tree.Text(container, "name"), previous, tree.Text(container, state, "terminated", "message")}
	return found, badExit(container, state) != "" && tree.At("ready").Get(container) != true
}

// lastWords returns a section for each termination message and log of the pods' failed containers.
func lastWords(ctx context.Context, client *cluster.Client, pods []tree.Object, lines int) []string {
	ctx, cancel := overtime(ctx)
	defer cancel()
	crashes := crashesOf(pods)
	// Secrets come first, as a kubelet that does not answer uses up the time.
	for _, c := range crashes {
		concealInputsOf(ctx, client, c.pod)
	}
	var sections []string
	for _, c := range crashes {
		pod := kinds.RefOf(c.pod)
		subject := fmt.Sprintf("container %s in Pod %s", c.container, pod.Name)
		if message := excerpt(ctx, c.message); message != "" {
			sections = append(sections, "Termination message of "+subject+":\n"+message)
		}
		if c.previous {
			subject += ", from its previous run"
		}
		log, err := client.Log(ctx, cluster.LogQuery{Pod: pod, Container: c.container, Previous: c.previous, Lines: lines})
		if err != nil {
			sections = append(sections, fmt.Sprintf("Cannot read the log of %s: %v", subject, err))
		} else if log = excerpt(ctx, log); log != "" {
			sections = append(sections, "End of the log of "+subject+":\n"+log)
		}
	}
	return sections
}

// sourceNames leads, by kind, from any part of a pod's spec to the name of a Secret or a ConfigMap that it uses.
var sourceNames = map[string]tree.Paths{
	"Secret":    {tree.At("secretKeyRef", "name"), tree.At("secretRef", "name"), tree.At("secret", "secretName"), tree.At("secret", "name")},
	"ConfigMap": {tree.At("configMapKeyRef", "name"), tree.At("configMapRef", "name"), tree.At("configMap", "name")},
}

// concealInputsOf hides a pod's free text, and the Secrets and ConfigMaps that it uses as far as they may
// be read. Its log may repeat them.
func concealInputsOf(ctx context.Context, client *cluster.Client, pod tree.Object) {
	mask.ConcealFreeText(ctx, pod)
	for _, secret := range sourcesOf(ctx, client, pod, "Secret") {
		report.Conceal(ctx, secret["data"])
	}
	for _, configMap := range sourcesOf(ctx, client, pod, "ConfigMap") {
		mask.ConcealFreeText(ctx, configMap)
	}
}

func sourcesOf(ctx context.Context, client *cluster.Client, pod tree.Object, kind string) (sources []tree.Object) {
	var names []string
	for _, path := range sourceNames[kind] {
		for _, place := range tree.Find(pod["spec"], func(v any) bool { return path.Get(v) != nil }) {
			name, _ := place.Child(path...).Get(pod["spec"]).(string)
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if source, err := get(ctx, client, kinds.Ref{APIVersion: "v1", Kind: kind, Namespace: kinds.RefOf(pod).Namespace, Name: name}); err == nil {
			sources = append(sources, source)
		}
	}
	return sources
}

// terminalCodes matches colours, and the characters with which a log could rewrite the terminal.
var terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]`)

// excerpt returns the end of a container's output, indented so that Terraform does not fold it.
// Secrets go before anything is cut, since a part of one would not be recognised.
func excerpt(ctx context.Context, output string) string {
	output = terminalCodes.ReplaceAllString(strings.ToValidUTF8(output, "?"), "")
	if output = strings.TrimRight(output, " \t\n"); output == "" {
		return ""
	}
	var kept []string
	size := 0
	for _, line := range slices.Backward(strings.Split(report.RedactExcerpt(ctx, output), "\n")) {
		if len(line) > longestLine {
			line = strings.ToValidUTF8(line[:longestLine], "") + "..."
		}
		line = "  | " + line
		if size += len(line) + 1; size > longestExcerpt {
			break
		}
		kept = append(kept, line)
	}
	slices.Reverse(kept)
	return strings.Join(kept, "\n")
}
