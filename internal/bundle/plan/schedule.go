package plan

import (
	"cmp"
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/bundle/change"
	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/hook"
	"terraform-provider-kubernetes/internal/tree"
)

// A schedule puts the verdicts of a plan in order.
type schedule struct {
	*Result
	list *operation.List
	// placed has the lasting objects whose operations are in the list so far.
	placed map[*change.Object]bool
	// synced has the hooks of Argo CD that are deleted once all else has succeeded.
	synced []*change.Object
}

func newSchedule(r *Result, purpose operation.Purpose) *schedule {
	return &schedule{Result: r, list: &operation.List{Purpose: purpose}, placed: map[*change.Object]bool{}}
}

// ofChange writes the waves between the hooks, and prunes only once all of them have succeeded.
func (s *schedule) ofChange() *operation.List {
	pre, post := eventsOf(s.list.Purpose)
	due := s.planned(s.set.Declared, writes...)
	if s.makesNamespace() {
		s.list.Add(operation.Stage{Task: operation.MakeNamespace})
	}
	if len(s.hooksAt(pre)) > 0 {
		// Only the missing Namespaces and CRDs and a chart's crds/ come first, since a hook may be a gate.
		s.write(batch.Where(due, func(o *change.Object) bool {
			return o.Item.InCRDs || o.Phase == kinds.Definitions && s.verdicts[o].Action == policy.Create
		}))
	}
	s.runHooks(pre, s.hooksAt(pre))
	s.writeWaves(due)
	s.removeLeftovers(s.set.FormerHooks)
	s.remove(s.set.Leaving)
	s.runHooks(post, s.hooksAt(post))
	s.cleanUp(s.synced)
	for _, o := range s.planned(s.set.Declared, policy.Leave) {
		s.list.Foreign = append(s.list.Foreign, o.Key)
	}
	return s.list
}

// makesNamespace is false if the bundle declares its Namespace, which is then an object like any other.
func (s *schedule) makesNamespace() bool {
	config := s.set.Config
	return config.CreateNamespace && config.Namespace != "" && !slices.ContainsFunc(s.set.Declared, func(o *change.Object) bool {
		return o.Ref.GroupKind() == kinds.Namespace && o.Ref.Name == config.Namespace
	})
}

// ofDestroy deletes the Namespaces last if there are hooks, which may need them, and what earlier hooks have left.
func (s *schedule) ofDestroy(runsPreDelete bool) *operation.List {
	if runsPreDelete {
		s.runHooks(hook.PreDelete, s.hooksAt(hook.PreDelete))
	}
	s.remove(batch.Where(s.set.Leaving, func(o *change.Object) bool { return len(s.set.Hooks) == 0 || o.Ref.GroupKind() != kinds.Namespace }))
	s.runHooks(hook.PostDelete, s.hooksAt(hook.PostDelete))
	s.removeLeftovers(slices.Concat(s.set.Hooks, s.set.FormerHooks))
	s.remove(s.set.Leaving)
	return s.list
}

// writeWaves drops the old versions of CRDs once the workloads that convert to the new ones are written:
// before the first custom object, or else after the last wave's workloads.
func (s *schedule) writeWaves(due []*change.Object) {
	slices.SortStableFunc(due, func(a, b *change.Object) int {
		return cmp.Or(cmp.Compare(a.Wave, b.Wave), s.phaseOf(a).Compare(s.phaseOf(b)))
	})
	migrates := slices.ContainsFunc(due, func(o *change.Object) bool { return kinds.For(o.Ref.GroupKind()).Defines != nil })
	migrateIf := func(isTime bool) {
		if migrates && isTime {
			s.list.Add(operation.Stage{Task: operation.Migrate})
		}
	}
	hooks := s.hooksAt(hook.Sync)
	waves := wavesOf(slices.Concat(due, hooks))
	for i, wave := range waves {
		isLast, isInWave := i == len(waves)-1, func(o *change.Object) bool { return o.Wave == wave }
		objects := batch.Where(due, isInWave)
		for _, phase := range s.inPhases(objects) {
			at := s.phaseOf(phase[0])
			migrateIf(at.Compare(kinds.OwnKinds) >= 0 || isLast && at == kinds.Interceptors)
			s.write(phase)
		}
		migrateIf(isLast)
		s.runHooks(hook.Sync, batch.Where(hooks, isInWave))
		if slices.ContainsFunc(objects, func(o *change.Object) bool { return o.Settings.Wait != nil }) {
			s.list.Add(operation.Stage{Task: operation.Await})
		}
	}
}

// place returns those of some objects that have no operation yet, and notes that they get one.
func (s *schedule) place(objects []*change.Object) []*change.Object {
	objects = batch.Where(objects, func(o *change.Object) bool { return !s.placed[o] })
	for _, o := range objects {
		s.placed[o] = true
	}
	return objects
}

func (s *schedule) write(objects []*change.Object) {
	if objects = s.place(objects); len(objects) == 0 {
		return
	}
	stage := operation.Stage{Task: operation.Write, Title: s.phaseOf(objects[0]).Contents()}
	for _, o := range objects {
		v := s.verdicts[o]
		s.remove(v.after)
		stage.Operations = append(stage.Operations, operation.Operation{Key: o.Key, Step: v.Step, AwaitsKind: v.isUndefined && s.writesWorkloads(), Advice: s.rivalsOf(o)})
	}
	switch gate := slices.IndexFunc(objects, isGate); {
	case s.set.IsCreate && gate >= 0:
		// The bundle's own webhook may not answer yet when the apply ends, and would refuse to have the mark
		// removed. So the mark moves to its configuration, about which the server asks no webhook.
		s.list.Add(operation.Stage{Task: operation.Unmark})
		stage.Operations[gate].Marks = true
	case s.set.Prior == nil && !s.list.Has(operation.Write):
		// That object is written alone and once more at the end, so it had better be small.
		stage.Operations[leastBulky(objects)].Marks = true
	}
	s.list.Add(stage)
}

// leastBulky returns the index of the first object with the least bulk, which is the schema of a CRD.
func leastBulky(objects []*change.Object) int {
	sizes := make([]int, len(objects))
	for i, o := range objects {
		sizes[i] = kinds.For(o.Ref.GroupKind()).BulkSize(o.Manifest())
	}
	return slices.Index(sizes, slices.Min(sizes))
}

// isGate reports whether an object configures a webhook or an admission policy.
func isGate(o *change.Object) bool {
	return o.Phase == kinds.Interceptors && kinds.For(o.Ref.GroupKind()).Admits
}

// writesWorkloads reports whether the apply may start an operator.
func (s *schedule) writesWorkloads() bool {
	return slices.ContainsFunc(s.set.Declared, func(o *change.Object) bool { return s.verdicts[o].Action.Writes() && s.phaseOf(o) == kinds.Workloads })
}

var webhookNames = tree.At("webhooks").Child(tree.Every{}, tree.Key("name"))

// remove gives each phase a stage, so that an operator outlives its objects.
func (s *schedule) remove(objects []*change.Object) {
	for _, phase := range s.inPhases(s.place(objects)) {
		stage := operation.Stage{Task: operation.Remove, Title: phase[0].Phase.Contents()}
		for _, o := range phase {
			op := operation.Operation{Key: o.Key, Step: s.verdicts[o].Step}
			if op.Action == policy.Delete && o.Phase == kinds.Interceptors {
				for _, place := range webhookNames.Expand(o.Manifest()) {
					op.Webhooks = append(op.Webhooks, tree.Text(place.Get(o.Manifest())))
				}
			}
			stage.Operations = append(stage.Operations, op)
		}
		s.list.Add(stage)
	}
}

func (s *schedule) removeLeftovers(hooks []*change.Object) {
	stage := operation.Stage{Task: operation.Remove, Title: "what hooks have left"}
	for _, o := range hooks {
		stage.Operations = append(stage.Operations, operation.Operation{Key: o.Key, Step: s.leftoverStep(o)})
	}
	s.list.Add(stage)
}

func (s *schedule) hooksAt(event hook.Event) []*change.Object {
	return batch.Where(s.planned(s.set.Hooks, writes...), func(o *change.Object) bool { return o.Item.Hook.RunsAt(event) })
}

// runHooks deletes by policy once all hooks of the event have succeeded, as Helm does. Argo CD waits for the whole sync.
func (s *schedule) runHooks(event hook.Event, hooks []*change.Object) {
	stage, restoring := operation.Stage{Task: operation.RunHooks, Event: event}, operation.Stage{Task: operation.Restore}
	var succeeded []*change.Object
	for _, o := range hooks {
		h, isDisposable := o.Item.Hook, o.IsDisposable()
		if o.Item.IsGenerated && isDisposable {
			stage.Operations = append(stage.Operations, deletionOf(o, "its hook runs again under a new name"))
		}
		op := operation.Operation{Key: o.Key, Step: s.verdicts[o].Step, GoesIfItFails: isDisposable && h.IsDeletedBy(hook.Failed)}
		switch {
		case !isDisposable || !h.IsDeletedBy(hook.Succeeded):
		case h.Dialect == hook.Argo:
			s.synced = append(s.synced, o)
		default:
			op.GoesIfALaterFails, succeeded = true, append(succeeded, o)
		}
		stage.Operations = append(stage.Operations, op)
		// A lasting object of the hook's name is put back, unless its own turn is yet to come.
		if twin := o.Twin; twin != nil && twin.Item != nil && (s.placed[twin] || s.verdicts[twin].Action == policy.None) {
			restoring.Operations = append(restoring.Operations, operation.Operation{Key: twin.Key, Step: step.Step{Action: policy.Update}})
		}
	}
	s.list.Add(stage)
	s.list.Add(restoring)
	s.cleanUp(succeeded)
}

// cleanUp deletes hooks one at a time, the last one first.
func (s *schedule) cleanUp(hooks []*change.Object) {
	for _, o := range slices.Backward(hooks) {
		s.list.Add(operation.Stage{Task: operation.Remove, Title: "a hook", Operations: []operation.Operation{deletionOf(o, "its hook has succeeded")}})
	}
}

func deletionOf(o *change.Object, reason string) operation.Operation {
	return operation.Operation{Key: o.Key, Step: step.Step{Action: policy.Delete, Reason: reason}}
}

func (r *Result) phaseOf(o *change.Object) kinds.Phase {
	if r.verdicts[o].isUndefined {
		return kinds.Undefined
	}
	return o.Phase
}

// inPhases cuts objects that are in order into one list for each phase of each wave.
func (r *Result) inPhases(objects []*change.Object) (phases [][]*change.Object) {
	for i, o := range objects {
		if i == 0 || r.phaseOf(objects[i-1]) != r.phaseOf(o) || objects[i-1].Wave != o.Wave {
			phases = append(phases, nil)
		}
		phases[len(phases)-1] = append(phases[len(phases)-1], o)
	}
	return phases
}

// wavesOf returns the waves that some objects are in, the first one first.
func wavesOf(objects []*change.Object) []int {
	waves := map[int]bool{}
	for _, o := range objects {
		waves[o.Wave] = true
	}
	return slices.Sorted(maps.Keys(waves))
}
