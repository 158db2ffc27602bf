package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// rootModule names the module that has no address.
const rootModule = "root"

// A home is the module that the new blocks are written for.
type home struct {
	// address has no keys. It is empty for the root module.
	address string
	// instances are the addresses that count and for_each have given it, on its own call or on one above.
	instances []string
	// resources are those that it may take.
	resources []*stateResource
	// needsKey means that an expression has been written that tells the instances apart.
	needsKey bool
}

// newHome takes the value of --module.
func newHome(module string, resources []*stateResource) (*home, error) {
	if module == "" {
		return &home{instances: []string{""}, resources: resources}, nil
	}
	h := &home{}
	if module != rootModule {
		h.address = module
	}
	var others []string
	for _, r := range resources {
		if address := withoutKeys(r.module); address == h.address {
			h.resources, h.instances = append(h.resources, r), append(h.instances, r.module)
		} else if r.isForeign() {
			others = append(others, cmp.Or(address, rootModule))
		}
	}
	if !slices.ContainsFunc(h.resources, (*stateResource).isForeign) && len(others) > 0 {
		choices := strings.Join(distinct(others), ", ")
		return nil, fmt.Errorf("%s in %s. Give --module one of %s", nothingFound, module, choices)
	}
	h.instances = slices.Compact(h.instances)
	return h, nil
}

// instanceOf returns the instance that holds a resource after its move.
func (h *home) instanceOf(r *stateResource) string {
	if h.address == "" {
		return ""
	}
	return r.module
}

// nameOf returns the address of an old block, for a message.
func (h *home) nameOf(r *stateResource) string {
	return strings.TrimPrefix(h.address+"."+r.addressIn(h.instanceOf(r)), ".")
}

// blocks groups the resources of other providers by the block that they will share.
func (h *home) blocks() [][]*stateResource {
	var blocks [][]*stateResource
	positions := map[string]int{}
	for _, r := range h.resources {
		if !r.isForeign() {
			continue
		}
		name := h.nameOf(r)
		if _, isKnown := positions[name]; !isKnown {
			positions[name], blocks = len(blocks), append(blocks, nil)
		}
		blocks[positions[name]] = append(blocks[positions[name]], r)
	}
	return blocks
}
