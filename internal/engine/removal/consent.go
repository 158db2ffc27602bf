package removal

import "errors"

// A Loss is data that a change would destroy, or might.
type Loss struct {
	// What says, in full sentences and without any value, what would be lost. It is empty if nothing would.
	What string
	// Destroy means that the change is a deletion, which goes by the arguments in state.
	Destroy bool
}

// Refusal returns the error for a change that allow_data_loss does not permit, or nil if nothing is lost.
func (l Loss) Refusal() error {
	switch {
	case l.What == "":
		return nil
	case l.Destroy:
		return errors.New(l.What + " That needs allow_data_loss, so nothing is deleted. Move or delete that data first, or set allow_data_loss = true. " +
			"On the provider it counts at once. On the resource it must be applied first, because a destroy uses the arguments that are in state")
	}
	return errors.New(l.What + " That needs allow_data_loss, so nothing is changed. Move or delete that data first, or set allow_data_loss = true")
}
