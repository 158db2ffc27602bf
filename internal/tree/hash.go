package tree

import (
	"hash/maphash"
	"strconv"
)

var seed = maphash.MakeSeed()

// Hash returns a number that all values [Equal] to v share. It differs from one process to the next.
func Hash(v any) uint64 {
	var sum uint64
	switch v := v.(type) {
	case Object:
		for key, child := range v {
			sum += maphash.Comparable(seed, [2]uint64{maphash.String(seed, key), Hash(child)})
		}
	case []any:
		for _, item := range v {
			sum = maphash.Comparable(seed, [2]uint64{sum, Hash(item)})
		}
	default:
		if text, isNumber := NumberText(v); isNumber {
			nearest, _ := strconv.ParseFloat(text, 64)
			return maphash.Comparable(seed, nearest)
		}
		return maphash.Comparable(seed, v)
	}
	return sum
}
