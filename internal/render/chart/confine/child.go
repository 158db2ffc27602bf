package confine

import (
	"fmt"
	"os"
	"os/signal"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// A Child is the process that [Run] has started.
type Child struct {
	line Line
	// spent is the time of the current run, without that in which the child has waited for an answer.
	spent     atomic.Int64
	isWaiting atomic.Bool
	template  atomic.Value
}

// Serve returns at once, unless this process is a child. Then it does the work that the first message asks for,
// sends the result, and never returns.
func Serve[Request, Result any](work func(*Child, Request) Result) {
	limit, err := time.ParseDuration(os.Getenv(variable))
	if err != nil {
		return
	}
	// The terminal interrupts all of Terraform's processes, and Terraform then stops the provider in order.
	signal.Ignore(os.Interrupt)
	c := &Child{line: newLine(os.Stdin, os.Stdout)}
	c.Restart()
	go c.watch(limit)
	var request Request
	if c.line.in.Decode(&request) != nil {
		os.Exit(1)
	}
	c.Ask(work(c, request), new(any))
	os.Exit(0)
}

// Ask puts a question to the parent. Without one there is nothing left to do.
func (c *Child) Ask(question, answer any) {
	c.isWaiting.Store(true)
	if c.line.Exchange(question, answer) != nil {
		os.Exit(1)
	}
	c.isWaiting.Store(false)
}

// Restart begins a run, which has the whole time limit.
func (c *Child) Restart() {
	c.spent.Store(0)
	c.Enter("")
}

// Enter names the template to blame at a limit.
func (c *Child) Enter(template string) { c.template.Store(template) }

func (c *Child) watch(limit time.Duration) {
	const interval = 10 * time.Millisecond
	used := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for range time.Tick(interval) {
		metrics.Read(used)
		switch {
		case used[0].Value.Uint64()+used[1].Value.Uint64() > mostMemory:
			c.stop(outOfMemory)
		case !c.isWaiting.Load() && time.Duration(c.spent.Add(int64(interval))) > limit:
			c.stop(outOfTime)
		}
	}
}

func (c *Child) stop(code int) {
	fmt.Fprint(os.Stderr, c.template.Load())
	os.Exit(code)
}
