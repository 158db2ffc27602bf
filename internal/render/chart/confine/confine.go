// Package confine runs a chart's templates in a process of their own, under limits on memory and time. Go can
// neither stop a template nor survive its running out of memory, and the provider has other resources' writes in flight.
package confine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	kjson "sigs.k8s.io/json"
)

// variable tells the provider's program that it was started by [Run], and holds the limit on time.
const variable = "TERRAFORM_PROVIDER_KUBERNETES_RENDER"

// mostMemory is several times what the largest public charts need.
const mostMemory = 1 << 30

// LongestRun bounds one run of the templates. The largest public charts take about a second. Tests shorten it.
var LongestRun = time.Minute

// The child exits with these at a limit.
const (
	outOfMemory = 3
	outOfTime   = 4
)

// A Line carries JSON between the two processes. Integers stay integers.
type Line struct {
	out *json.Encoder
	in  kjson.Decoder
}

func newLine(in io.Reader, out io.Writer) Line {
	return Line{out: json.NewEncoder(out), in: kjson.NewDecoderCaseSensitivePreserveInts(in)}
}

var errCut = errors.New("the line is cut")

// Exchange sends a message and receives the next one.
func (l Line) Exchange(sent, received any) error {
	err := l.out.Encode(sent)
	if err == nil {
		err = l.in.Decode(received)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errCut, err)
	}
	return nil
}

// Run starts the provider's program as a child, which must call [Serve], and ends it when talk returns.
func Run(ctx context.Context, talk func(Line) error) error {
	program, err := os.Executable()
	child, complaint := exec.CommandContext(ctx, program), &strings.Builder{}
	child.Env, child.Stderr = append(os.Environ(), variable+"="+LongestRun.String()), complaint
	in, inErr := child.StdoutPipe()
	out, outErr := child.StdinPipe()
	if err = cmp.Or(err, inErr, outErr); err == nil {
		err = child.Start()
	}
	if err != nil {
		return fmt.Errorf("the provider cannot start its own program, in which it renders charts: %w", err)
	}
	err = talk(newLine(in, out))
	_ = child.Process.Kill() // It may have ended.
	_ = child.Wait()         // Its state says how.
	switch {
	case !errors.Is(err, errCut):
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return causeOfEnd(child.ProcessState, complaint.String(), err)
}

// exhaustion matches what Go says of an allocation that is too large.
var exhaustion = regexp.MustCompile(`out of memory|cannot allocate memory|stack overflow|makeslice: \w+ out of range|output length overflow`)

// IsExhaustion reports whether a template's error says that it has asked for more memory than there can be.
func IsExhaustion(err error) bool {
	return strings.Contains(err.Error(), "error calling") && exhaustion.MatchString(err.Error())
}

// TooLarge is the error of a render at the limit on memory. The template may be empty.
func TooLarge(template string) error {
	return fmt.Errorf("%s needs more than the limit of %d MiB of memory. "+
		"Look for a loop or a repeat that a value makes too long, or for a value that includes itself through tpl", cmp.Or(template, "it"), mostMemory>>20)
}

func causeOfEnd(state *os.ProcessState, complaint string, cut error) error {
	switch {
	case state.ExitCode() == outOfMemory:
		return TooLarge(complaint)
	case state.ExitCode() == outOfTime:
		return fmt.Errorf("%s took longer than the limit of %s. Look for a loop that a value makes too long", cmp.Or(complaint, "it"), LongestRun)
	case exhaustion.MatchString(complaint):
		return TooLarge("")
	}
	return fmt.Errorf("the process that renders it has ended (%s; %w). If the system has killed it, give the machine more memory", state, cut)
}
