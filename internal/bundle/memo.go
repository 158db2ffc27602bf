package bundle

import "sync"

// A memo works out each key's value once, and keeps an error as it does a value. It is safe for concurrent use.
type memo[K comparable, V any] struct{ results sync.Map }

func (m *memo[K, V]) get(key K, work func() (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(work))
	return result.(func() (V, error))() //nolint:forcetypeassert // Nothing else is stored.
}

func (m *memo[K, V]) set(key K, value V) {
	m.results.Store(key, func() (V, error) { return value, nil })
}
