package payload

import (
	"strings"

	"terraform-provider-kubernetes/internal/tree"
)

// EditText returns the text of one object with the edits made: it reads back as
// [tree.Edited] of what it read as before.
//
// In YAML only the lines concerned change, so that Terraform's diff of the text
// shows the drift and nothing else. JSON is written anew, since Terraform
// compares it by structure.
func EditText(text string, edits []tree.Edit) (string, error) {
	var reader streamReader
	have, err := reader.readOne(text)
	if err != nil {
		return "", err
	}
	want := tree.Edited(have, edits)
	if tree.Equal(have, want) {
		return text, nil
	}
	if tree.HasUnknown(want) {
		return "", errUnknownText
	}
	if _, fault := parseJSON(reader.last); fault == nil {
		return EncodeJSON(want)
	}
	// Block style suits the eye, but can swallow an indented comment or a blank
	// line that follows it. Flow style cannot.
	for _, flowOnly := range []bool{false, true} {
		change := revision{have: have, want: want, edits: edits, flowOnly: flowOnly}
		if edited := replaceSection(text, reader.last, change.apply(reader.last)); readsAs(edited, want) {
			return edited, nil
		}
	}
	return EncodeYAML(want)
}

// replaceSection puts new text in the place of a section of a UTF-8 stream.
func replaceSection(stream string, old section, text string) string {
	start := old.offset + len(stream) - len(strings.TrimPrefix(stream, byteOrderMark))
	if !strings.HasPrefix(stream[min(start, len(stream)):], old.text) {
		return text // The stream was UTF-16, and the offset is not one of its own.
	}
	return stream[:start] + text + stream[start+len(old.text):]
}

func readsAs(text string, want tree.Object) bool {
	got, err := ReadObject(text)
	return err == nil && tree.Equal(got, want)
}
