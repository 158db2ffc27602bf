package faultproxy

import "sync/atomic"

// A Rule says which requests meet a fault.
type Rule struct {
	// When picks the requests. Nil picks all.
	When Match
	// Skip lets so many of them pass first.
	Skip int
	// Times is how many then meet the fault. Zero makes it last.
	Times int
	Fault Fault
}

// An Injection is a rule in force.
type Injection struct {
	rule    Rule
	skipped int
	hits    atomic.Int64
}

// Inject puts a rule in force. Where several pick a request, the earliest wins.
func (p *Proxy) Inject(rule Rule) *Injection {
	p.mu.Lock()
	defer p.mu.Unlock()
	injection := &Injection{rule: rule}
	p.injections = append(p.injections, injection)
	return injection
}

// Hits returns how many requests have met the fault.
func (i *Injection) Hits() int {
	return int(i.hits.Load())
}

// picks is called under the proxy's lock.
func (i *Injection) picks(request Request) bool {
	spent := i.rule.Times > 0 && i.Hits() >= i.rule.Times
	if spent || i.rule.When != nil && !i.rule.When(request) {
		return false
	}
	if i.skipped < i.rule.Skip {
		i.skipped++
		return false
	}
	i.hits.Add(1)
	return true
}
