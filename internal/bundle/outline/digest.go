package outline

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"slices"
	"strconv"

	"terraform-provider-kubernetes/internal/tree"
)

const (
	digestPrefix = "digest "
	// digestBytes is enough that no change keeps a digest by chance.
	digestBytes = 8
)

func digestText(sum []byte) string { return digestPrefix + hex.EncodeToString(sum[:digestBytes]) }

// A role says what a value is to the schema around it. Only in a schema is "description" a
// description: it may also be the name of a field, or a key in a default.
type role int

const (
	aValue role = iota
	aSchema
	schemasByName
)

func (r role) under(key string) role {
	if r == schemasByName {
		return aSchema
	}
	if r == aSchema {
		switch key {
		case "properties":
			return schemasByName
		case "items", "additionalProperties", "allOf", "anyOf", "oneOf", "not":
			return aSchema
		}
	}
	return aValue
}

// A digester hashes schemas and their descriptions apart, in one walk that allocates next to nothing.
type digester struct {
	structure, descriptions hasher
	fields                  int
	// path leads to the value being walked, and keys has the sorted keys of each object on that path.
	path, keys []string
}

func newDigester() *digester { return &digester{structure: newHasher(), descriptions: newHasher()} }

func (d *digester) child(name string, v any, r role) {
	d.path = append(d.path, name)
	switch v := v.(type) {
	case tree.Object:
		d.object(v, r)
	case []any:
		d.structure.write('[', "")
		for i, item := range v {
			d.child(strconv.Itoa(i), item, r)
		}
		d.structure.write(']', "")
	case string:
		d.structure.write('s', v)
	default:
		text, _ := tree.ScalarText(v)
		d.structure.write('v', text)
	}
	d.path = d.path[:len(d.path)-1]
}

func (d *digester) object(object tree.Object, r role) {
	if r == schemasByName {
		d.fields += len(object)
	}
	start := len(d.keys)
	for key := range object {
		d.keys = append(d.keys, key)
	}
	slices.Sort(d.keys[start:])
	d.structure.write('{', "")
	for _, key := range d.keys[start:] {
		if text, isText := object[key].(string); isText && r == aSchema && key == "description" {
			d.description(text)
			continue
		}
		d.structure.write('k', key)
		d.child(key, object[key], r.under(key))
	}
	d.structure.write('}', "")
	d.keys = d.keys[:start]
}

// description hashes the path too, so that a text which moves to another field is a change.
func (d *digester) description(text string) {
	for _, name := range d.path {
		d.descriptions.write('k', name)
	}
	d.descriptions.write('s', text)
}

// A hasher takes tagged texts. Each goes with its length, so that no two sequences give the same bytes.
type hasher struct {
	hash   hash.Hash
	buffer *bufio.Writer
}

func newHasher() hasher {
	h := sha256.New()
	return hasher{hash: h, buffer: bufio.NewWriter(h)}
}

func (h hasher) write(tag byte, text string) {
	// A hash never fails to take a write.
	_, _ = h.buffer.Write(binary.AppendUvarint(append(h.buffer.AvailableBuffer(), tag), uint64(len(text))))
	_, _ = h.buffer.WriteString(text)
}

// sum returns the hash of what was written since the last call.
func (h hasher) sum() []byte {
	_ = h.buffer.Flush()
	defer h.hash.Reset()
	return h.hash.Sum(nil)
}
