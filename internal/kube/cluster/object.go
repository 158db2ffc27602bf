package cluster

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// An Object is a handle on one name in the cluster, whether or not an object has it.
type Object struct {
	// Ref has the namespace that the server will use.
	Ref    kinds.Ref
	Kind   Kind
	Client *Client
}

// Object looks up the kind that ref names and returns a handle.
func (c *Client) Object(ctx context.Context, ref kinds.Ref) (Object, error) {
	if err := ref.Check(); err != nil {
		return Object{}, err
	}
	kind, err := c.Kind(ctx, ref.GroupVersionKind())
	return Object{Ref: ref.Scoped(kind.Namespaced), Kind: kind, Client: c}, err
}

func (c *Client) resource(kind Kind, namespace string) dynamic.ResourceInterface {
	return c.dynamic.Resource(kind.GroupVersion().WithResource(kind.Resource)).Namespace(namespace)
}

type request func(context.Context, dynamic.ResourceInterface) (*unstructured.Unstructured, error)

// write makes any request that passes admission, as a dry run does too.
func (o Object) write(ctx context.Context, verb string, send request) (tree.Object, error) {
	return o.do(ctx, operation{action: verb + " " + o.Ref.String(), writes: true, object: o.Ref}, send)
}

func (o Object) do(ctx context.Context, op operation, send request) (tree.Object, error) {
	answer, err := call(ctx, o.Client, op, func(ctx context.Context) (*unstructured.Unstructured, error) {
		return send(ctx, o.Client.resource(o.Kind, o.Ref.Namespace))
	})
	if Reason(err) == NoKind {
		// The kind has gone since it was looked up, or the 404 is not the server's.
		o.Client.Forget(o.Kind.GroupVersionKind)
		if _, lookupErr := o.Client.Kind(ctx, o.Kind.GroupVersionKind); lookupErr != nil {
			return nil, because(err, lookupErr)
		}
	}
	if err != nil || answer == nil {
		return nil, err
	}
	return answer.Object, nil
}

// Get returns the object, or nil if the server says that it does not exist.
func (o Object) Get(ctx context.Context) (tree.Object, error) {
	live, err := o.do(ctx, operation{action: "get " + o.Ref.String()}, func(ctx context.Context, r dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return r.Get(ctx, o.Ref.Name, metav1.GetOptions{})
	})
	if reason := Reason(err); reason == Absent || reason == NoNamespace {
		return nil, nil
	}
	return live, err
}

// WriteOptions says how to write.
type WriteOptions struct {
	Manager string
	// Force takes fields from other managers. Only Apply knows it.
	Force  bool
	DryRun bool
}

func (w WriteOptions) dryRun() []string {
	if w.DryRun {
		return []string{metav1.DryRunAll}
	}
	return nil
}

// Apply writes by server-side apply. A uid or resourceVersion in the body is a precondition.
func (o Object) Apply(ctx context.Context, body tree.Object, options WriteOptions) (tree.Object, error) {
	return o.patch(ctx, types.ApplyPatchType, body, metav1.PatchOptions{
		FieldManager: options.Manager, Force: &options.Force, DryRun: options.dryRun(),
	})
}

// SetManagedFields replaces the record of who owns which field, unless the
// object has changed since it was read as live.
func (o Object) SetManagedFields(ctx context.Context, live tree.Object, entries []any, manager string) (tree.Object, error) {
	if len(entries) == 0 {
		// The server ignores an empty list, and takes one empty entry for "none".
		entries = []any{tree.Object{}}
	}
	metadata := tree.Object{"resourceVersion": tree.Text(live, "metadata", "resourceVersion"), "managedFields": entries}
	return o.Merge(ctx, tree.Object{"metadata": metadata}, manager)
}

// Merge writes by a JSON merge patch. A uid or resourceVersion in it is a precondition.
func (o Object) Merge(ctx context.Context, patch tree.Object, manager string) (tree.Object, error) {
	return o.patch(ctx, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: manager})
}

func (o Object) patch(ctx context.Context, how types.PatchType, body tree.Object, options metav1.PatchOptions) (tree.Object, error) {
	data, err := encodeBody(body)
	if err != nil {
		return nil, err
	}
	return o.write(ctx, "patch", func(ctx context.Context, r dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return r.Patch(ctx, o.Ref.Name, how, data, options)
	})
}

// Create makes an object by POST, which fails if its name is taken.
func (o Object) Create(ctx context.Context, body tree.Object, options WriteOptions) (tree.Object, error) {
	verb := "create"
	if options.DryRun {
		verb = "try creating"
	}
	return o.write(ctx, verb, func(ctx context.Context, r dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return r.Create(ctx, &unstructured.Unstructured{Object: body}, metav1.CreateOptions{FieldManager: options.Manager, DryRun: options.dryRun()})
	})
}

// TryCreate asks what creating body would give. It writes nothing.
func (o Object) TryCreate(ctx context.Context, body tree.Object) (tree.Object, error) {
	return o.Create(ctx, body, WriteOptions{DryRun: true})
}

// TryOverwrite asks what the object would be if body were all of it. It writes nothing.
func (o Object) TryOverwrite(ctx context.Context, body tree.Object) (tree.Object, error) {
	return o.write(ctx, "try updating", func(ctx context.Context, r dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return r.Update(ctx, &unstructured.Unstructured{Object: body}, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
	})
}

// Post sends body to a subresource, such as a service account's token.
func (o Object) Post(ctx context.Context, subresource string, body tree.Object) (tree.Object, error) {
	named := &unstructured.Unstructured{Object: tree.Copy(body)}
	named.SetName(o.Ref.Name)
	verb := fmt.Sprintf("create a %s for", subresource)
	return o.write(ctx, verb, func(ctx context.Context, r dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return r.Create(ctx, named, metav1.CreateOptions{}, subresource)
	})
}

// Delete asks for the object with the given uid to be deleted. It may linger afterwards.
func (o Object) Delete(ctx context.Context, uid string, propagation metav1.DeletionPropagation) error {
	options := metav1.DeleteOptions{PropagationPolicy: &propagation}
	if uid != "" {
		options.Preconditions = metav1.NewUIDPreconditions(uid)
	}
	_, err := o.write(ctx, "delete", func(ctx context.Context, r dynamic.ResourceInterface) (*unstructured.Unstructured, error) {
		return nil, r.Delete(ctx, o.Ref.Name, options)
	})
	return err
}

// Watch streams the changes that follow resourceVersion, until ctx ends or the
// server hangs up. It makes one try: a watcher has a loop of its own.
func (o Object) Watch(ctx context.Context, resourceVersion string) (watch.Interface, error) {
	options := metav1.SingleObject(metav1.ObjectMeta{Name: o.Ref.Name, ResourceVersion: resourceVersion})
	return o.Client.resource(o.Kind, o.Ref.Namespace).Watch(ctx, options)
}
