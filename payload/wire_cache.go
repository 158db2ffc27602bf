package payload

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// parsedTypes pays off because one type comes with several calls for each
// resource, and the instances of a for_each mostly share theirs.
var parsedTypes typeCache

// maxCachedText bounds the text of the cached types, in bytes. It holds those of
// the largest resources that Terraform works on at one time.
const maxCachedText = 2 << 20

// A typeCache holds types by their text. When it is full it starts anew, which
// costs each type that is still in use one more parse.
type typeCache struct {
	mu    sync.Mutex
	types map[string]tftypes.Type
	size  int
}

func (c *typeCache) get(text string) tftypes.Type {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.types[text]
}

func (c *typeCache) put(text string, t tftypes.Type) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.types == nil || c.size+len(text) > maxCachedText {
		c.types, c.size = map[string]tftypes.Type{}, 0
	}
	c.types[text] = t
	c.size += len(text)
}
