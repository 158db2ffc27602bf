package policy

// An Occasion says when an object is planned. Terraform plans each change twice, the second time during the
// apply and in a new process, and does not say which plan it is asking for.
type Occasion int

// The occasions.
const (
	// SomePlan is either of the two, as under -refresh=false.
	SomePlan Occasion = iota
	// FirstPlan may also be the plan that begins a destroy.
	FirstPlan
	SecondPlan
	// Apply plans what neither plan could.
	Apply
)

// Signs are what a resource can tell its occasion by.
type Signs struct {
	// RefreshedNow means that this process has refreshed the resource, and RefreshedEarlier that private
	// state has the mark of a refresh.
	RefreshedNow, RefreshedEarlier bool
	// Applying means that this process has taken a step.
	Applying bool
}

// Occasion rests on Terraform refreshing only before the first plan. Under -refresh=false, a refresh that
// an earlier run has stored makes the first plan pass for the second.
func (s Signs) Occasion() Occasion {
	switch {
	case s.RefreshedNow:
		return FirstPlan
	case s.RefreshedEarlier || s.Applying:
		return SecondPlan
	}
	return SomePlan
}
