package benchmark

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// served is what the API server has done, by its own metrics.
type served struct {
	// requests are the contenders', and allRequests include the controllers'.
	requests, allRequests int
	// dryRuns and writes count only the kinds of the workload apps, which no controller here writes.
	dryRuns, writes int
	// serverCPU is in seconds.
	serverCPU float64
}

var (
	ofApps  = regexp.MustCompile(`resource="(configmaps|deployments|services)".*subresource=""`)
	isWrite = regexp.MustCompile(`verb="(APPLY|PATCH|POST|PUT|DELETE)"`)
)

func (s *site) served(t *testing.T) (total served) {
	for line := range strings.Lines(string(s.get(t, "/metrics", "text/plain"))) {
		value := func() float64 {
			number, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
			check(t, err)
			return number
		}
		switch {
		case strings.HasPrefix(line, "process_cpu_seconds_total "):
			total.serverCPU = value()
		case strings.HasPrefix(line, "apiserver_flowcontrol_dispatched_requests_total{"):
			if total.allRequests += int(value()); strings.Contains(line, `flow_schema="`+contenderName+`"`) {
				total.requests += int(value())
			}
		case strings.HasPrefix(line, "apiserver_request_total{") && ofApps.MatchString(line) && isWrite.MatchString(line):
			if strings.Contains(line, `dry_run="All"`) {
				total.dryRuns += int(value())
			} else {
				total.writes += int(value())
			}
		}
	}
	return total
}

func (s served) since(before served) served {
	return served{
		requests: s.requests - before.requests, allRequests: s.allRequests - before.allRequests,
		dryRuns: s.dryRuns - before.dryRuns, writes: s.writes - before.writes, serverCPU: s.serverCPU - before.serverCPU,
	}
}
