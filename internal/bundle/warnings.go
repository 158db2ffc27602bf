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
	if len(c.declared) > 0 || len(c.leaving) == 0 || c.sameManifests || isList && len(list) == 0 {
		return nil
	}
	return fmt.Errorf("manifests holds no object: it is empty, or all comments. That would delete all %d objects of the bundle. "+
		"If that is what you want, set manifests = [], or remove the resource from the configuration", len(c.leaving))
}

func (c *change) warnOfConfiguration(ctx context.Context) {
	if hooks := &c.contents.hooks; hooks.Count > 0 && !c.sameManifests {
		report.Warn(ctx, report.Warning{
			Summary: "The bundle " + c.config.Name + " leaves out Helm hooks",
			Detail:  fmt.Sprintf("Helm runs these only on a test, a deletion or a rollback, so they are not applied: %s.", hooks),
		})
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
		if !c.contents.partial && !c.config.Unknown.Settings && !slices.ContainsFunc(c.declared, matches) && !slices.ContainsFunc(c.leaving, matches) {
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
