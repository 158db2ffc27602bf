package faultproxy

import (
	"net/http"
	"net/url"
	"strings"
)

// A Request is what the proxy records. It holds no body and no credential.
type Request struct {
	Method string
	// Path is as it was sent, with its escapes.
	Path      string
	Query     url.Values
	UserAgent string

	// connection tells one process of the provider from the next.
	connection *connection
}

func describe(r *http.Request) Request {
	return Request{Method: r.Method, Path: r.URL.EscapedPath(), Query: r.URL.Query(), UserAgent: r.UserAgent(), connection: connectionOf(r)}
}

func (r Request) String() string {
	return strings.TrimSuffix(r.Method+" "+r.Path+"?"+r.Query.Encode(), "?")
}

// Requests are in the order of their arrival.
type Requests []Request

// Where returns the requests that pass all of the matches.
func (requests Requests) Where(matches ...Match) Requests {
	var picked Requests
	passes := All(matches...)
	for _, request := range requests {
		if passes(request) {
			picked = append(picked, request)
		}
	}
	return picked
}

// A Match picks requests.
type Match func(Request) bool

// All picks what passes every one of the matches.
func All(matches ...Match) Match {
	return func(r Request) bool {
		for _, match := range matches {
			if !match(r) {
				return false
			}
		}
		return true
	}
}

// Path picks the requests for exactly that path.
func Path(path string) Match {
	return func(r Request) bool { return r.Path == path }
}

// Under picks the requests whose path begins with prefix.
func Under(prefix string) Match {
	return func(r Request) bool { return strings.HasPrefix(r.Path, prefix) }
}

// Named picks the requests about an object of that name, its watches too.
func Named(name string) Match {
	return func(r Request) bool {
		return strings.HasSuffix(r.Path, "/"+name) || r.Query.Get("fieldSelector") == "metadata.name="+name
	}
}

// EveryOther picks the first, third and so on of the requests that are alike,
// so that each is broken once and its repeat passes. It serves one rule.
func EveryOther() Match {
	picked := map[string]bool{}
	return func(r Request) bool {
		picked[r.String()] = !picked[r.String()]
		return picked[r.String()]
	}
}

// FirstFew picks so many of the requests that are alike on each connection. It serves one rule.
func FirstFew(count int) Match {
	type series struct {
		connection *connection
		request    string
	}
	seen := map[series]int{}
	return func(r Request) bool {
		key := series{r.connection, r.String()}
		seen[key]++
		return seen[key] <= count
	}
}

// IsGet picks the reads that are not watches.
func IsGet(r Request) bool { return r.Method == http.MethodGet && !IsWatch(r) }

// IsWatch picks watches.
func IsWatch(r Request) bool { return r.Query.Has("watch") }

// IsDryRun picks the writes that change nothing.
func IsDryRun(r Request) bool { return r.Query.Has("dryRun") }

// IsWrite picks the requests that may change something, deletions too.
func IsWrite(r Request) bool { return r.Method != http.MethodGet && !IsDryRun(r) }
