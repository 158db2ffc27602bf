package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/report"
)

// checkConfiguration finds the faults that need no cluster, and warns of what looks like a slip.
func checkConfiguration(ctx context.Context, set *change.Set) error {
	if err := cmp.Or(set.Contents.Faults, checkNotEmptied(set)); err != nil {
		return err
	}
	if !set.SameManifests && set.Contents.Hooks == contents.HooksAsObjects {
		warnOfLeftOut(ctx, set)
	}
	if set.Contents.Partial && set.Prior != nil && len(set.Prior.Objects) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "The objects of the bundle " + set.Config.Name + " are known only at apply",
			Detail: "This plan cannot show which objects change. The apply checks them all before it writes, " +
				"and deletes those that the manifests no longer declare. To review that first, apply what the manifests depend on with -target.",
		})
	}
	if !set.Contents.Partial && !set.Config.Unknown.Settings {
		warnOfIdleOverrides(ctx, set)
	}
	return change.ForEach(ctx, batch.Where(set.Declared, func(o *change.Object) bool { return o.Selection != nil }), checkSelection)
}

func checkNotEmptied(set *change.Set) error {
	list, isList := set.Config.Manifests.([]any)
	if len(set.Contents.Items)+len(set.Contents.Skipped) > 0 || len(set.Leaving) == 0 || set.SameManifests || set.Config.Chart != nil || isList && len(list) == 0 {
		return nil
	}
	return fmt.Errorf("manifests holds no object: it is empty, or all comments. That would delete all %d objects of the bundle. "+
		"If that is what you want, set manifests = [], or remove the resource from the configuration", len(set.Leaving))
}

// checkSelection refuses to select what a plan may not show.
func checkSelection(_ context.Context, o *change.Object) error {
	for _, path := range o.Selection {
		if o.View.Covers(path) {
			return fmt.Errorf("object_fields selects %s, which is masked, and would be printed as a part of live. "+
				"Select a narrower path, or read the value with a data source", path)
		}
	}
	return nil
}

func warnOfIdleOverrides(ctx context.Context, set *change.Set) {
	refs := change.Refs(set.All())
	for _, it := range slices.Concat(slices.Collect(maps.Values(set.Contents.Items)), set.Contents.Skipped, set.Contents.LeftOut) {
		refs = append(refs, it.Ref)
	}
	var idle []string
	for i, override := range set.Config.Overrides {
		if !slices.ContainsFunc(refs, override.Matches) {
			idle = append(idle, fmt.Sprintf("override[%d] has kind = %q, name = %q and namespace = %q.", i, override.Kind, override.Name, override.Namespace))
		}
	}
	if len(idle) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "An override of the bundle " + set.Config.Name + " matches no object",
			Detail:  strings.Join(idle, "\n") + "\n\nAn argument that is not set matches anything. Compare those that are set with the keys of the objects attribute, or remove the block.",
		})
	}
}

// warnOfLeftOut names the hooks that a bundle never applies unless it runs hooks.
func warnOfLeftOut(ctx context.Context, set *change.Set) {
	var deleting, others report.Names
	for _, it := range set.Contents.LeftOut {
		if it.IsDeleteHook() {
			deleting.Add(it.Ref.String())
		} else {
			others.Add(it.Ref.String())
		}
	}
	var parts []string
	if deleting.Count > 0 {
		parts = append(parts, fmt.Sprintf(`These run only at a deletion, and only with hooks = "run": %s.`, &deleting))
	}
	if others.Count > 0 {
		parts = append(parts, fmt.Sprintf("These run only at a test, a rollback or a failure, so they are not applied: %s.", &others))
	}
	if len(parts) > 0 {
		report.Warn(ctx, report.Warning{Summary: "The bundle " + set.Config.Name + " leaves out hooks", Detail: strings.Join(parts, " ")})
	}
	for _, fault := range set.Contents.Oddities {
		report.Warn(ctx, report.Warning{Summary: fault.Subject + " could not run as a hook", Detail: report.Capitalised(report.Sentence(fault.Message))})
	}
}
