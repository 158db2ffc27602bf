package bundle

import (
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/tree"
)

// A tally collects a bundle's next state. It is safe for concurrent use.
type tally struct {
	mu      sync.Mutex
	objects map[string]string
	live    tree.Object
	memory  Memory
}

func (c *change) newTally() *tally {
	t := &tally{objects: map[string]string{}, memory: Memory{Format: memoryFormat, Stamp: c.stamp, Defaults: c.defaults, Inventory: map[string]record{}}}
	if c.config.hasChart() {
		t.memory.Render = c.config.Memory.Render
	}
	if c.prior != nil {
		t.memory.Kept = slices.Clone(c.prior.Memory.Kept)
	}
	return t
}

func (t *tally) noteKept(ids ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range ids {
		if !slices.Contains(t.memory.Kept, id) {
			t.memory.Kept = append(t.memory.Kept, id)
		}
	}
}

func (t *tally) put(key string, r record, entry string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.memory.Inventory[key], t.objects[key] = r, entry
	t.memory.Kept = slices.DeleteFunc(t.memory.Kept, func(id string) bool { return id == r.ID })
}

func (t *tally) putLive(key string, entry any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.live == nil {
		t.live = tree.Object{}
	}
	t.live[key] = entry
}

func (t *tally) drop(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.memory.Inventory, key)
	delete(t.objects, key)
	delete(t.live, key)
}

// into returns a resource with the given one's arguments and the tally's objects.
func (t *tally) into(arguments *Resource) *Resource {
	state := *arguments
	state.Objects, state.Memory, state.UIDs, state.Live = t.objects, t.memory, t.memory.uids(), t.live
	return &state
}

// uidsOf returns the uids that the inventory has for some members.
func (t *tally) uidsOf(members []*member) map[string]bool {
	uids := map[string]bool{}
	for _, m := range members {
		uid := t.memory.Inventory[m.key()].UID
		uids[uid] = uid != ""
	}
	return uids
}
