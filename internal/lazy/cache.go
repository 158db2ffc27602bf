// Package lazy loads a value on first use, once however many ask for it.
package lazy

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// failureLife is how long a failed load answers for itself, so that a hundred
// callers do not each sit through the same timeout.
const failureLife = 10 * time.Second

// A Cache holds one lazily loaded value per key. The zero value serves [Cache.Remember].
type Cache[K comparable, V any] struct {
	what    string
	load    func(context.Context, K) (V, error)
	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	done  chan struct{}
	value V
	err   error
	ended time.Time
	// abandoned means that the load ended with its caller, which tells other callers nothing.
	abandoned bool
}

// New returns a cache that fills itself with load. What names its values to a caller whose time runs out.
func New[K comparable, V any](what string, load func(context.Context, K) (V, error)) *Cache[K, V] {
	return &Cache[K, V]{what: what, load: load}
}

// Get returns the value of key, and loads it unless another caller has or does.
func (c *Cache[K, V]) Get(ctx context.Context, key K) (V, error) {
	return c.get(ctx, key, func() (V, error) { return c.load(ctx, key) })
}

// Remember is [Cache.Get] for a value that cannot be worked out from its key alone.
func (c *Cache[K, V]) Remember(key K, load func() (V, error)) (V, error) {
	return c.get(context.Background(), key, load)
}

func (c *Cache[K, V]) get(ctx context.Context, key K, load func() (V, error)) (V, error) {
	for {
		e, isNew := c.entry(key)
		if isNew {
			e.fill(ctx, load)
			return e.value, e.err
		}
		select {
		case <-ctx.Done():
			var none V
			return none, fmt.Errorf("stopped while waiting for %s: %w", c.what, context.Cause(ctx))
		case <-e.done:
			if !e.abandoned {
				return e.value, e.err
			}
		}
	}
}

// Expire makes the next Get load key again, if its value is older than age.
func (c *Cache[K, V]) Expire(key K, age time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[key]; e != nil && (age == 0 || e.isOlder(age)) {
		delete(c.entries, key)
	}
}

func (c *Cache[K, V]) entry(key K) (e *entry[V], isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e = c.entries[key]; e != nil && !e.isSpent() {
		return e, false
	}
	e = &entry[V]{done: make(chan struct{}), abandoned: true}
	if c.entries == nil {
		c.entries = map[K]*entry[V]{}
	}
	c.entries[key] = e
	return e, true
}

// fill leaves the entry abandoned if the load panics.
func (e *entry[V]) fill(ctx context.Context, load func() (V, error)) {
	defer close(e.done)
	e.value, e.err = load()
	e.ended = time.Now()
	e.abandoned = e.err != nil && ctx.Err() != nil
}

func (e *entry[V]) isSpent() bool {
	return e.isDone() && (e.abandoned || e.err != nil && e.isOlder(failureLife))
}

func (e *entry[V]) isOlder(age time.Duration) bool {
	return e.isDone() && time.Since(e.ended) >= age
}

func (e *entry[V]) isDone() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}
