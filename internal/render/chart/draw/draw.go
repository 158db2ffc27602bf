// Package draw replaces the template functions whose results differ from call to call, so that its caller decides
// what each call returns. One such result is a draw.
package draw

import (
	"strings"
	"time"
)

// A Draw is one result. Its JSON is stored.
type Draw struct {
	// Template is set only in a draw from before 0.2.0, whose places are paths by index that hold its very text.
	Template string `json:"template,omitempty"`
	// Function is empty in a draw that stands for values which were found in the cluster and cannot be replayed.
	Function string `json:"function"`
	// Arguments is a digest. It is empty for a value that was read back from an object.
	Arguments string `json:"arguments"`
	// Value is the result as text. For a certificate, Key is its private key, if that is known.
	Value   string    `json:"value"`
	Key     string    `json:"key,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
	Places  []Place   `json:"places,omitempty"`
}

// A Field is an object and a path by item keys.
type Field struct {
	Object string `json:"object"`
	Path   string `json:"path"`
}

// A Place is where in a field a draw lands.
type Place struct {
	Field
	// Keys are digests of the line, and of ever more of what surrounds it.
	Keys []string `json:"keys,omitempty"`
	// Rivals counts the other draws from which only an order tells this one, in the line or in lines that look alike.
	Rivals int `json:"rivals,omitempty"`
}

// A Verdict says whether an earlier draw can serve a call. They are in the order of preference.
type Verdict int

const (
	// Fits means that it can.
	Fits Verdict = iota
	// Follows means that it was made from something that has changed, as a salted hash is from a password.
	Follows
	// Due means that it is to be renewed, as a certificate is that has expired or whose names have changed.
	Due
	// Differs means that the call asks for another kind of value, so that the earlier one would be lost.
	Differs
)

// Judge compares a call with an earlier draw. A certificate does not expire if now is zero.
func (u *Use) Judge(earlier Draw, now time.Time) Verdict {
	switch f := drawn[u.Function]; {
	case f.isCertificate:
		return u.judgeCertificate(earlier, now)
	case earlier.Arguments == u.Digest(), earlier.Arguments == "" && f.couldGive(u, earlier.Value):
		return Fits
	case f.isSalted:
		return Follows
	}
	return Differs
}

// IsSalted reports whether a function's result only disguises its arguments, so that another one loses nothing.
func IsSalted(function string) bool { return drawn[function].isSalted }

// Seek returns the results that a call may once have had, among texts that hold them beside others. Only
// certificates and salted hashes can be recognised so.
func (u *Use) Seek(texts []string) (found []Draw) {
	if drawn[u.Function].isCertificate {
		return certificatesIn(texts)
	}
	for _, text := range texts {
		for _, hash := range bcryptHash.FindAllStringIndex(text, -1) {
			// A chart may cut off the user that htpasswd puts in front.
			if before := text[:hash[0]]; IsSalted(u.Function) && (strings.HasSuffix(before, u.user()) || !strings.HasSuffix(before, ":")) {
				found = append(found, Draw{Value: u.user() + text[hash[0]:hash[1]]})
			}
		}
	}
	return found
}
