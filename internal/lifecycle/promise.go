package lifecycle

import (
	"terraform-provider-kubernetes/internal/forecast"
	"terraform-provider-kubernetes/internal/tree"
)

// blind promises what it can without the kind's schema.
func (p *updatePlanner) blind() forecast.Outputs {
	if p.config.Unknown || p.prior.Memory.Format == 0 {
		return forecast.Unknown
	}
	return forecast.View{Status: p.config.Wait != nil}.Blind(p.prior.Outputs.Joined())
}

// coarse promises only what no update can change.
func (p *updatePlanner) coarse() forecast.Outputs {
	if p.config.Unknown {
		return forecast.Unknown
	}
	return p.config.viewOf(p.writer.Change).Coarse(p.writer.Change.Prior.Seen)
}

// fine promises all that the change does not touch.
func (p *updatePlanner) fine(dryRun forecast.DryRun) forecast.Outputs {
	outputs := p.forecast().Fine(dryRun)
	resends := p.writer.Change.WriteOnly.Due && tree.Equal(p.prior.WriteOnlyVersion, p.config.WriteOnlyVersion)
	if resends || p.prior.Memory.WaitPending && p.config.Wait == nil && p.writer.Change.Kind.Rules.Lacks != nil {
		// Terraform applies only a plan that differs from state, and nothing else may.
		outputs.SensitiveObject = tree.Unknown{}
	}
	return outputs
}

// untried plans an update that the server could not try out. The first plan
// promises as little as it can. The second, during apply, may not take back
// what the first promised, and so keeps what the change does not touch.
func (p *updatePlanner) untried(least forecast.Outputs) forecast.Outputs {
	if p.writer == nil || p.isFirst || hasUnknowns(p.config, p.writer.Change) || p.changesVersion() {
		return least
	}
	return p.fine(forecast.DryRun{})
}

func (p *updatePlanner) forecast() forecast.Update {
	change := p.writer.Change
	update := forecast.Update{Change: change, View: p.config.viewOf(change)}
	if spec := awaited(p.prior, p.config, change); spec != nil {
		update.Waits = true
		for _, field := range spec.Fields {
			update.Awaited = append(update.Awaited, field.Path)
		}
	}
	return update
}

// changesVersion reports whether state has the object in the shape of another version.
func (p *updatePlanner) changesVersion() bool {
	return p.writer.Change.Prior.Seen["apiVersion"] != p.writer.Target.Ref.APIVersion
}
