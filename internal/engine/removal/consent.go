package removal

import (
	"context"
	"errors"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
)

// Consent is the value of allow_data_loss.
type Consent string

// The zero value is that of an argument that is not set, and warns. A bundle is Guarded then.
const (
	Unset   Consent = ""
	Allow   Consent = "allow"
	Guarded Consent = "guarded"
	Refuse  Consent = "refuse"
)

// A Loss is data that a change would destroy, or might.
type Loss struct {
	// Object is the one that changes.
	Object kinds.Ref
	// What says, in full sentences and without any value, what would be lost.
	What string
	// Minor means that the objects may well hold no data, so that only an explicit refusal stops the change.
	Minor bool
	// Destroy means that the change is a deletion, which goes by the arguments in state.
	Destroy bool
}

// Judge ignores a loss, warns of it or returns it as an error, as allow_data_loss says.
func (c Consent) Judge(ctx context.Context, loss Loss) error {
	switch {
	case loss.What == "" || c == Allow:
		return nil
	case c == Unset || c == Guarded && loss.Minor:
		report.Warn(ctx, report.Warning{
			Summary: "Data may be lost through " + loss.Object.String(),
			Detail:  loss.What + "\n\nTo make this an error, set allow_data_loss = false. To go ahead without a warning, set it to true.",
		})
		return nil
	case loss.Destroy:
		return errors.New(loss.What + " allow_data_loss does not permit that, so nothing is deleted. Move or delete that data first, or set allow_data_loss = true. " +
			"A destroy uses the arguments that are in state, so apply the argument first. If the resource does not set it, you can set it on the provider instead")
	}
	return errors.New(loss.What + " allow_data_loss does not permit that, so nothing is changed. Move or delete that data first, or set allow_data_loss = true")
}
