package report

import (
	"fmt"
	"strings"
)

// mostNames keeps a message readable.
const mostNames = 5

// Names counts objects, and keeps the first few names.
type Names struct {
	Count int
	first []string
}

// Add counts one more.
func (n *Names) Add(name string) {
	if n.Count++; n.Count <= mostNames {
		n.first = append(n.first, name)
	}
}

func (n *Names) String() string {
	text := strings.Join(n.first, ", ")
	if n.Count > mostNames {
		text += fmt.Sprintf(" and %d more", n.Count-mostNames)
	}
	return text
}
