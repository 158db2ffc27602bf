package cluster

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"terraform-provider-kubernetes/internal/tree"
)

// maxBody is the API server's limit on a request.
const maxBody = 3 << 20

// tooLargeError refuses a body before it is sent: the server may hang up on it,
// which would look like a passing fault.
type tooLargeError struct{ size int }

func (e tooLargeError) Error() string {
	return fmt.Sprintf("the object is %.1f MiB as JSON, over the API server's limit of 3 MiB. Split it, or keep its bulk elsewhere",
		float64(e.size)/(1<<20))
}

// isUnfitForYAML is true of what JSON may hold raw but YAML, as which the server
// reads an apply patch, refuses or takes for a line break.
func isUnfitForYAML(r rune) bool {
	return r >= 0x7f && r <= 0x9f || r == 0xfeff || r == 0xfffe || r == 0xffff
}

func escapeForYAML(data []byte) []byte {
	escaped := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if isUnfitForYAML(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

func encodeBody(body tree.Object) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(body); err != nil {
		return nil, fmt.Errorf("cannot write the object as JSON: %w", err)
	}
	if data.Len() > maxBody {
		return nil, tooLargeError{size: data.Len()}
	}
	return escapeForYAML(data.Bytes()), nil
}

// CheckSize refuses an object that the server would not take.
func CheckSize(object tree.Object) error {
	_, err := encodeBody(object)
	return err
}
