package draw

import (
	"encoding/base64"
	"reflect"
	"slices"
	"strconv"

	"github.com/Masterminds/sprig/v3"
)

// A twin's values differ in every part, since a chart may use only a part of one.

func otherCharacters(value string, _ []reflect.Value) string { return Rotate(value, 1) }

// Rotate replaces letters, digits and the signs that mean nothing in YAML by later ones of their class.
// Hexadecimal digits stay such.
func Rotate(text string, by int) string {
	classes := []string{"0123456789", "abcdef", "ghijklmnopqrstuvwxyz", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ", "$()+./;<=^_~"}
	rotated := []byte(text)
	for i, character := range rotated {
		for _, class := range classes {
			if at := slices.Index([]byte(class), character); at >= 0 {
				rotated[i] = class[(at+by)%len(class)]
			}
		}
	}
	return string(rotated)
}

func otherBytes(value string, _ []reflect.Value) string {
	data, _ := base64.StdEncoding.DecodeString(value)
	for i := range data {
		data[i] ^= 0xff
	}
	return base64.StdEncoding.EncodeToString(data)
}

// otherNumber takes the end of the range that is further away, so that a comparison tends to differ too.
func otherNumber(value string, arguments []reflect.Value) string {
	number, _ := strconv.ParseInt(value, 10, 64)
	lowest, highest := arguments[0].Int(), arguments[1].Int()-1
	if number-lowest > highest-number {
		return strconv.FormatInt(lowest, 10)
	}
	return strconv.FormatInt(highest, 10)
}

// otherKey saves the seconds that an RSA key takes.
func otherKey(string, []reflect.Value) string {
	generate, _ := sprig.TxtFuncMap()["genPrivateKey"].(func(string) string)
	return generate("ecdsa")
}
