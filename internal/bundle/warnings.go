package bundle

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/report"
)

func (c *change) checkNotEmptied() error {
	list, isList := c.config.Manifests.([]any)
	if len(c.declared)+len(c.hooks)+len(c.contents.skipped) > 0 || len(c.leaving) == 0 || c.sameManifests || c.config.Chart != nil || isList && len(list) == 0 {
		return nil
	}
	return fmt.Errorf("manifests holds no object: it is empty, or all comments. That would delete all %d objects of the bundle. "+
		"If that is what you want, set manifests = [], or remove the resource from the configuration", len(c.leaving))
}

func (c *change) warnOfConfiguration(ctx context.Context) {
	if !c.sameManifests {
		c.warnOfLeftOut(ctx)
	}
	if c.contents.partial && c.prior != nil && len(c.prior.Objects) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "The objects of the bundle " + c.config.Name + " are known only at apply",
			Detail: "This plan cannot show which objects change. The apply checks them all before it writes, " +
				"and deletes those that the manifests no longer declare. To review that first, apply what the manifests depend on with -target.",
		})
	}
	var idle []string
	for i, override := range c.config.Overrides {
		matches := func(m *member) bool {
			return override.matches(m.ref()) || m.item != nil && override.matches(m.item.ref)
		}
		matchesItem := func(it *item) bool { return override.matches(it.ref) }
		if !c.contents.partial && !c.config.Unknown.Settings && !slices.ContainsFunc(c.members(), matches) &&
			!slices.ContainsFunc(slices.Concat(c.contents.skipped, c.contents.leftOut), matchesItem) {
			idle = append(idle, fmt.Sprintf("override[%d] has kind = %q, name = %q and namespace = %q.", i, override.Kind, override.Name, override.Namespace))
		}
	}
	if len(idle) > 0 {
		report.Warn(ctx, report.Warning{
			Summary: "An override of the bundle " + c.config.Name + " matches no object",
			Detail:  strings.Join(idle, "\n") + "\n\nAn argument that is not set matches anything. Compare those that are set with the keys of the objects attribute, or remove the block.",
		})
	}
}

// warnOfLeftOut names the hooks that the bundle never applies, unless it was told to run or to skip hooks.
func (c *change) warnOfLeftOut(ctx context.Context) {
	var deleting, others report.Names
	for _, it := range c.contents.leftOut {
		if isDeleteHook(it) {
			deleting.Add(it.ref.String())
		} else {
			others.Add(it.ref.String())
		}
	}
	var parts []string
	if deleting.Count > 0 {
		parts = append(parts, fmt.Sprintf(`These run only at a deletion, and only with hooks = "run": %s.`, &deleting))
	}
	if others.Count > 0 {
		parts = append(parts, fmt.Sprintf("These run only at a test, a rollback or a failure, so they are not applied: %s.", &others))
	}
	if len(parts) > 0 && c.config.hookMode() == HooksAsObjects {
		report.Warn(ctx, report.Warning{Summary: "The bundle " + c.config.Name + " leaves out hooks", Detail: strings.Join(parts, " ")})
	}
	for _, fault := range c.contents.oddities {
		report.Warn(ctx, report.Warning{Summary: fault.Subject + " could not run as a hook", Detail: report.Capitalised(report.Sentence(fault.Message))})
	}
}

// warnOfHooksAsObjects names the hooks among the members that the apply writes, unless the argument is set.
func (c *change) warnOfHooksAsObjects(ctx context.Context, written []*member) {
	var hooks report.Names
	for _, m := range where(written, func(m *member) bool { return m.item.annotated != nil }) {
		hooks.Add(m.item.ref.String())
	}
	if hooks.Count > 0 && c.config.Hooks == "" && c.config.Chart == nil {
		report.Warn(ctx, report.Warning{
			Summary: "The bundle " + c.config.Name + " writes hooks as ordinary objects",
			Detail: fmt.Sprintf(`These are written along with all others, and not at their events: %s. Set hooks = "run" to run them as Helm and Argo CD do, `+
				`"skip" to leave them out, or "objects" to go on like this.`, &hooks),
		})
	}
}
