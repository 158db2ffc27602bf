package payload_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

func TestDecodingManyTypesKeepsFewOfThem(t *testing.T) {
	const types, keySize, mostKept = 400, 64 << 10, 8 << 20
	before := heapInUse()
	for i := range types {
		object := tree.Object{strings.Repeat("k", keySize) + strconv.Itoa(i): true}
		if got, err := payload.Encode(object, dynamic).Decode(dynamic); err != nil || !tree.Equal(got, object) {
			t.Fatalf("object %d did not survive: %v", i, err)
		}
	}
	if kept := heapInUse() - before; kept > mostKept {
		t.Errorf("%d bytes stay in use, want at most %d", kept, mostKept)
	}
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
