package state

import (
	"slices"
	"sync"

	"terraform-provider-kubernetes/internal/tree"
)

// A Tally collects a bundle's next state. It is safe for concurrent use.
type Tally struct {
	mu      sync.Mutex
	objects map[string]string
	live    tree.Object
	memory  Memory
}

// NewTally begins with all of a private state but its inventory.
func NewTally(memory Memory) *Tally {
	memory.Format, memory.Inventory, memory.Kept = Format, map[string]Record{}, slices.Clone(memory.Kept)
	return &Tally{objects: map[string]string{}, memory: memory}
}

// NoteKept adds to [Memory.Kept].
func (t *Tally) NoteKept(ids ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range ids {
		if !slices.Contains(t.memory.Kept, id) {
			t.memory.Kept = append(t.memory.Kept, id)
		}
	}
}

// Put stores an object.
func (t *Tally) Put(key string, r Record, entry string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.memory.Inventory[key], t.objects[key] = r, entry
	t.memory.Kept = slices.DeleteFunc(t.memory.Kept, func(id string) bool { return id == r.ID })
}

// PutLive stores an object's entry of the attribute live.
func (t *Tally) PutLive(key string, entry any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.live == nil {
		t.live = tree.Object{}
	}
	t.live[key] = entry
}

// Get returns what is stored of an object, or the zero record.
func (t *Tally) Get(key string) Record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.memory.Inventory[key]
}

// Drop forgets an object.
func (t *Tally) Drop(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.memory.Inventory, key)
	delete(t.objects, key)
	delete(t.live, key)
}

// Into returns a resource with the given one's arguments and the tally's objects.
func (t *Tally) Into(arguments *Resource) *Resource {
	return &Resource{Config: arguments.Config, Objects: t.objects, UIDs: t.memory.UIDs(), Live: t.live, Memory: t.memory}
}
