package bundle

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-kubernetes/internal/engine/apply"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// What leaves is pruned once all else is ready, unless it stands in the way of that: it holds a value
// that only one object may have, or it is a webhook that does not answer.

func (c *change) deletionsOf(kind func(kinds.Ref) bool) []*member {
	return where(c.leaving, func(m *member) bool { return m.step.Action == policy.Delete && kind(m.Held.Ref) })
}

func (c *change) deletionsLike(m *member) []*member {
	return c.deletionsOf(func(ref kinds.Ref) bool { return ref.GroupKind() == m.item.ref.GroupKind() })
}

// clearWay finds the leaving objects that hold a value which a member wants, such as a node port. It
// returns their keys, and the member's object as it can be tried out while they exist.
func (c *change) clearWay(ctx context.Context, m *member) (o step.Object, keys []string) {
	o, rules := m.Object, kinds.For(m.item.ref.GroupKind())
	if !rules.Reserves(m.item.manifest) {
		return o, nil
	}
	for _, old := range c.deletionsLike(m) {
		_, live, _ := c.engine.steps.Cluster.Find(report.Muted(ctx), old.Held.Ref)
		if freed := rules.WithoutReserved(o.Declared.Manifest, live); !tree.Equal(freed, o.Declared.Manifest) {
			o.Declared = new(*o.Declared)
			o.Declared.Manifest, keys = freed, append(keys, old.key())
			report.Warn(ctx, report.Warning{
				Summary: old.Held.Ref.String() + " is deleted early",
				Detail:  fmt.Sprintf("It leaves the bundle, and holds a value that %s takes over, so it is deleted just before that is written.", m.item.ref),
			})
		}
	}
	return o, keys
}

// pruneEarly takes the steps of some leaving members ahead of the others.
func (c *change) pruneEarly(ctx context.Context, members []*member) error {
	return forMembers(ctx, members, func(ctx context.Context, m *member) error {
		done, err := c.engine.steps.Execute(ctx, m.Object, m.step.Step)
		if err != nil {
			return err
		}
		return done.Settle(ctx)
	})
}

// unblocking returns a context in which a write that waits for a leaving webhook has that deleted.
func (c *change) unblocking(outer context.Context) context.Context {
	return apply.WhileWebhookIsDown(outer, func(failure error) {
		for _, m := range c.deletionsOf(func(ref kinds.Ref) bool { return kinds.For(ref.GroupKind()).Phase == kinds.Interceptors }) {
			isNamed := func(path tree.Path) bool {
				name, _ := path.Get(m.Held.Manifest).(string)
				return strings.Contains(failure.Error(), "webhook "+strconv.Quote(name))
			}
			if slices.ContainsFunc(tree.At("webhooks").Child(tree.Every{}, tree.Key("name")).Expand(m.Held.Manifest), isNamed) {
				// If this fails, the write goes on waiting and then says for what.
				_ = c.pruneEarly(outer, []*member{m})
			}
		}
	})
}

// withRivals adds to a refused create the leaving objects that may be its cause.
func (c *change) withRivals(m *member, refusal error) error {
	rivals := c.rivalsOf(m, refusal)
	if rivals == "" {
		return refusal
	}
	return &report.Noted{Err: refusal, Note: rivals}
}

func (c *change) rivalsOf(m *member, refusal error) string {
	var rivals report.Names
	if m.step.Action == policy.Create && cluster.Reason(refusal) == cluster.Refused {
		for _, old := range c.deletionsLike(m) {
			rivals.Add(old.Held.Ref.String())
		}
	}
	if rivals.Count == 0 {
		return ""
	}
	return fmt.Sprintf("These objects of its kind leave the bundle, but only after it is created: %s. "+
		"If one of them is in the way, use two applies: take that out first, and then add this one.", &rivals)
}
