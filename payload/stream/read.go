// Package stream reads and writes manifests as YAML or JSON text, with the
// values that kubectl would read.
package stream

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// A Document is one object of a stream. The items of a List share its Number.
type Document struct {
	Object tree.Object
	// Number counts the stream's documents from 1, leaving out empty ones.
	Number int
	// Line is where the object starts in the stream, from 1.
	Line int
	// List is the List that the object has come in, or the outermost of several. It is nil for an object by itself.
	List tree.Object
	// Respelled are the places of YAML's numbers and bools whose value does not give their text back, such as 1.10.
	Respelled tree.Paths
	// Outline is set by [ReadOutlined] only.
	Outline *Outline
}

// Errorf returns an error that says where the document is.
func (d Document) Errorf(format string, args ...any) error {
	return &TextError{Document: d.Number, Line: d.Line, Err: fmt.Errorf(format, args...)}
}

// ReadStream returns the objects of a YAML or JSON stream, with the values that
// kubectl reads. Where kubectl would silently drop or garble text, it is refused.
func ReadStream(text string) ([]Document, error) {
	return new(reader).read(text)
}

// ReadAll is [ReadStream] for callers that report all faults at once. It returns
// the sound documents and, joined, a [TextError] for each of the others. An item
// of a List counts as a document. Among JSON values with no "---" between them,
// a syntax error hides those that follow it.
func ReadAll(text string) ([]Document, error) {
	return (&reader{thorough: true}).read(text)
}

// ReadOutlined is [ReadStream] for callers that need the author's key order and comments.
func ReadOutlined(text string) ([]Document, error) {
	return (&reader{outlined: true}).read(text)
}

// ReadObject returns the one object that a YAML or JSON text holds.
func ReadObject(text string) (tree.Object, error) {
	document, err := ReadDocument(text)
	return document.Object, err
}

// ReadDocument is [ReadObject] for callers that need more than the object.
func ReadDocument(text string) (Document, error) {
	return new(reader).readOne(text)
}

// A Located object comes with the part of the text that holds it.
type Located struct {
	Object tree.Object
	// Text starts at Offset, in bytes of the stream.
	Text   string
	Offset int
	IsJSON bool
}

// Locate is [ReadObject] for callers that go on to edit the text.
func Locate(text string) (Located, error) {
	var r reader
	document, err := r.readOne(text)
	if err != nil {
		return Located{}, err
	}
	_, fault := parseJSON(r.last)
	return Located{Object: document.Object, Text: r.last.text, Offset: r.last.offset, IsJSON: fault == nil}, nil
}

// A reader reads one stream.
type reader struct {
	outlined bool
	// thorough means to go on after a fault.
	thorough bool

	documents []Document
	faults    []error
	count     int     // documents read so far
	sawList   bool    // whether one of them was a List
	last      section // where the latest one stood
	// loose holds comments from between documents, until one follows.
	loose []string
}

func (r *reader) readOne(text string) (Document, error) {
	const wayOut = "Give each object its own resource, with for_each over provider::kubernetes::manifest_bundle(text)"
	documents, err := r.read(text)
	switch {
	case err != nil:
		return Document{}, err
	case r.sawList:
		return Document{}, errors.New("the text holds a List where one object is expected. " + wayOut)
	case len(documents) > 1:
		return Document{}, fmt.Errorf("the text holds %d documents where one is expected; the second starts at line %d. %s",
			len(documents), documents[1].Line, wayOut)
	case len(documents) == 0:
		return Document{}, errors.New("the text holds no object: it is empty, or all comments. Give it the YAML or JSON of one object")
	}
	return documents[0], nil
}

func (r *reader) read(text string) ([]Document, error) {
	if err := checkText(text); err != nil {
		return nil, err
	}
	for s := range parseSections(text) {
		if r.addSection(s); len(r.faults) > 0 && !r.thorough {
			return nil, r.faults[0]
		}
	}
	if r.outlined && len(r.documents) > 0 {
		last := r.documents[len(r.documents)-1].Outline
		last.Below = append(last.Below, r.loose...)
	}
	return r.documents, errors.Join(r.faults...)
}

func (r *reader) addSection(s parsedSection) {
	found := slices.DeleteFunc(s.documents, func(document parsed) bool { return document.value == nil })
	if r.outlined {
		r.loose = append(r.loose, commentLines(s.opener)...)
		if len(found) == 0 {
			r.loose = append(r.loose, commentLines(s.text)...)
		}
	}
	for _, document := range found {
		r.count, r.last = r.count+1, s.section
		r.add(document)
	}
	if s.fault != nil {
		r.count++
		s.fault.Document = r.count
		r.faults = append(r.faults, s.fault)
	}
}

func (r *reader) refuse(document Document, format string, args ...any) {
	r.faults = append(r.faults, document.Errorf(format, args...))
}

func (r *reader) add(p parsed) {
	document := Document{Number: r.count, Line: p.line, Respelled: p.respelled}
	if nestsPast(p.value, tree.MaxDepth) {
		r.refuse(document, "%w", tree.ErrTooDeep)
		return
	}
	if r.outlined || isList(p.value) {
		document.Outline = p.outline()
		document.Outline.Above, r.loose = append(r.loose, document.Outline.Above...), nil
	}
	r.expand(document, p.value)
}

// expand adds a value as the given document or, if it is a List, its items.
func (r *reader) expand(document Document, value any) {
	object, isObject := value.(tree.Object)
	document.Object = object
	switch {
	case !isObject:
		r.refuse(document, "found %s where an object with apiVersion, kind and metadata is expected", tree.Describe(value))
	case isList(object):
		r.expandList(document)
	default:
		if !r.outlined {
			document.Outline = nil
		}
		r.documents = append(r.documents, document)
	}
}

func (r *reader) expandList(list Document) {
	r.sawList = true
	items, ok := list.Object["items"].([]any)
	if !ok && list.Object["items"] != nil {
		r.refuse(list, "items is %s where a list of objects is expected", tree.Describe(list.Object["items"]))
	}
	outermost := list.List
	if outermost == nil {
		outermost = list.Object
	}
	for i, item := range items {
		outline := list.Outline.Child(tree.Key("items")).Child(tree.Index(i))
		if i == 0 {
			outline.Above = slices.Concat(list.Outline.Above, list.Outline.Child(tree.Key("items")).Above, outline.Above)
		}
		inheritKind(item, list.Object)
		document := Document{Number: list.Number, Line: cmp.Or(outline.Line, list.Line), List: outermost, Outline: outline}
		for _, path := range list.Respelled {
			if tree.At("items").Child(tree.Index(i)).Covers(path) {
				document.Respelled = append(document.Respelled, path[2:])
			}
		}
		r.expand(document, item)
	}
}

// isList asks for the kind's suffix, which kubectl does not, so that a custom
// resource may have a field named items.
func isList(value any) bool {
	object, _ := value.(tree.Object)
	_, hasItems := object["items"]
	return hasItems && strings.HasSuffix(tree.Text(object, "kind"), "List")
}

// inheritKind names the items of a typed list such as RoleList, which the API
// server leaves bare.
func inheritKind(item any, list tree.Object) {
	object, isObject := item.(tree.Object)
	kind := strings.TrimSuffix(tree.Text(list, "kind"), "List")
	if isObject && kind != "" && tree.Text(object, "kind") == "" && tree.Text(object, "apiVersion") == "" {
		object["kind"], object["apiVersion"] = kind, tree.Text(list, "apiVersion")
	}
}

func nestsPast(value any, levels int) bool {
	switch value := value.(type) {
	case tree.Object:
		for _, child := range value {
			if levels == 0 || nestsPast(child, levels-1) {
				return true
			}
		}
	case []any:
		for _, child := range value {
			if levels == 0 || nestsPast(child, levels-1) {
				return true
			}
		}
	}
	return false
}
