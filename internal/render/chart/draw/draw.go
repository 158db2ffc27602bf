// Package draw replaces the template functions whose results differ from call to call. It records each result,
// a draw, so that the next render can replay it and no upgrade changes a password or a CA unasked.
package draw

import (
	"slices"
	"time"
)

// A Draw is one recorded result.
type Draw struct {
	// Template is the outermost one that was being rendered.
	Template string `json:"template"`
	Function string `json:"function"`
	// Arguments is a digest.
	Arguments string `json:"arguments"`
	// Value is the result as text. For a certificate, Key is its private key.
	Value   string    `json:"value"`
	Key     string    `json:"key,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
	// Places are the fields in which the value was found.
	Places []Place `json:"places,omitempty"`
}

// A Place is a field of an object.
type Place struct {
	Object string `json:"object"`
	Path   string `json:"path"`
	Role   Role   `json:"role,omitempty"`
}

// A Role is what a place means for the value in it.
type Role string

const (
	// SecretKey is a key of a Secret, which must never get a value that was drawn for something else.
	SecretKey Role = "secret"
	// Restart is an annotation of a pod template that holds nothing but the value. That idiom asks for a restart.
	Restart Role = "restart"
)

func (d Draw) isEqualCall(other Draw) bool {
	return d.Function == other.Function && d.Arguments == other.Arguments
}

func (d Draw) landsIn(places []Place) bool {
	return slices.ContainsFunc(d.Places, func(place Place) bool { return slices.Contains(places, place) })
}

func hasRole(places []Place, role Role) bool {
	return slices.ContainsFunc(places, func(place Place) bool { return place.Role == role })
}

// HasKey reports whether a draw holds a private key.
func (d Draw) HasKey() bool { return d.Key != "" || d.Function == "genPrivateKey" }

// Translated returns the draws with other values in place of theirs. It leaves out one that lacks any, since a
// certificate is of no use with another key.
func Translated(draws []Draw, values map[string]string) (translated []Draw) {
	for _, d := range draws {
		if value, key := values[d.Value], values[d.Key]; value != "" && (key != "" || d.Key == "") {
			d.Value, d.Key, d.Expires = value, key, expiryOf(value)
			translated = append(translated, d)
		}
	}
	return translated
}

// Lasting returns the draws that an upgrade replays: all but those that ask for a restart, or have expired.
func Lasting(draws []Draw, now time.Time) []Draw {
	return slices.DeleteFunc(slices.Clone(draws), func(d Draw) bool {
		return hasRole(d.Places, Restart) && !hasRole(d.Places, SecretKey) || !d.Expires.IsZero() && d.Expires.Before(now)
	})
}
