package tree

import "fmt"

// MaxDepth bounds how deeply a value may nest. Terraform's cost grows with
// size times depth, and the deepest CRDs in use stay under a fifth of this.
const MaxDepth = 256

// ErrTooDeep refuses a value that nests past [MaxDepth].
var ErrTooDeep = fmt.Errorf("the value nests more than %d levels deep; flatten it, or put the deep part in a string", MaxDepth)
