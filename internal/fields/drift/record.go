package drift

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"
)

// A Record remembers differences by their fingerprints, so it holds no secret.
//
// Its main use is to tell the server's doing from drift without knowing what
// servers and webhooks do: whatever differed in the answer to our own write is
// how the cluster spells that value.
type Record []string

// fingerprintBytes is enough that two differences of one object never collide.
const fingerprintBytes = 9

// With returns the record with the given differences added.
func (r Record) With(differences ...Difference) Record {
	record := slices.Clone(r)
	for _, difference := range differences {
		record = append(record, difference.fingerprint())
	}
	slices.Sort(record)
	return slices.Compact(record)
}

// Has reports whether the record holds a difference.
func (r Record) Has(difference Difference) bool {
	_, found := slices.BinarySearch(r, difference.fingerprint())
	return found
}

// Declaration returns the declared side of a difference, to remember on its own.
func (d Difference) Declaration() Difference {
	return Difference{Path: d.Path, Declared: d.Declared}
}

// fingerprint leaves indexes out, so that it survives a shift of list items.
// Private state holds fingerprints: a change to them needs a new state format.
func (d Difference) fingerprint() string {
	data, _ := json.Marshal([]any{d.Path.Pattern().String(), d.Declared, d.Live}) //nolint:errchkjson // Plain values always encode.
	sum := sha256.Sum256(data)
	return base64.RawStdEncoding.EncodeToString(sum[:fingerprintBytes])
}
