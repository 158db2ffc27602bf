package acceptance

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/tree"
)

var (
	podResource        = schema.GroupVersionResource{Version: "v1", Resource: "pods"}
	deploymentResource = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
)

// A Kubelet stands in for the nodes of one namespace. A Pod that is never restarted succeeds, or fails
// if its image begins with "fail". Any other becomes ready. One whose image begins with "stuck" stays pending.
type Kubelet struct {
	client    dynamic.Interface
	namespace string

	mu  sync.Mutex
	ran []string
}

// StartKubelet runs one until the test ends.
func (w *Workspace) StartKubelet(namespace string) *Kubelet {
	k := &Kubelet{client: w.Admin(), namespace: namespace}
	go wait.UntilWithContext(w.tb.Context(), k.runPending, 100*time.Millisecond)
	return k
}

// Ran returns the Jobs and Pods that have run to their end since the last call, in that order. Each name
// is followed by "@" and the image that the Deployment "web" had then, if there was one.
func (k *Kubelet) Ran() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	ran := k.ran
	k.ran = nil
	return ran
}

func (k *Kubelet) runPending(ctx context.Context) {
	pods := k.client.Resource(podResource).Namespace(k.namespace)
	pending, err := pods.List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Pending"})
	if err != nil {
		return
	}
	for _, pod := range pending.Items {
		phase := phaseOf(pod)
		if phase == "Pending" {
			continue
		}
		// The lock keeps a test from asking between the end of a Pod and its record.
		k.mu.Lock()
		seen := k.describe(ctx, pod)
		patch := fmt.Appendf(nil, `{"status": {"phase": %q, "conditions": [{"type": "Ready", "status": "True"}]}}`, phase)
		if _, err := pods.Patch(ctx, pod.GetName(), types.MergePatchType, patch, metav1.PatchOptions{}, "status"); err == nil && phase != "Running" {
			k.ran = append(k.ran, seen)
		}
		k.mu.Unlock()
	}
}

func phaseOf(pod unstructured.Unstructured) string {
	image, _ := tree.MustParsePath("spec.containers[0].image").Get(pod.Object).(string)
	switch {
	case strings.HasPrefix(image, "stuck") || pod.GetDeletionTimestamp() != nil:
		return "Pending"
	case tree.Text(pod.Object, "spec", "restartPolicy") == "Always":
		return "Running"
	case strings.HasPrefix(image, "fail"):
		return "Failed"
	}
	return "Succeeded"
}

func (k *Kubelet) describe(ctx context.Context, pod unstructured.Unstructured) string {
	name, image := pod.GetName(), ""
	if job := pod.GetLabels()["job-name"]; job != "" {
		name = job
	}
	if web, err := k.client.Resource(deploymentResource).Namespace(k.namespace).Get(ctx, "web", metav1.GetOptions{}); err == nil {
		image, _ = tree.MustParsePath("spec.template.spec.containers[0].image").Get(web.Object).(string)
	}
	return name + "@" + image
}
