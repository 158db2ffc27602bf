package source

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A Step is an attribute, an index or a splat behind a reference.
type Step struct {
	// Name is that of an attribute, however it is written. It is empty for any other step.
	Name    string
	IsSplat bool
	Range   hcl.Range

	file *File
}

// Text returns the step with the edits inside it.
func (s Step) Text() string { return s.file.Text(s.Range) }

// StepsAfter returns the steps that follow a part of the file. They end where the older splat, ".*", stops applying.
func (f *File) StepsAfter(part hcl.Range) (steps []Step) {
	tokens, inOldSplat := f.tokensIn(part.End.Byte, len(f.text)+1), false
	for {
		step, length := readStep(tokens)
		if length == 0 || inOldSplat && tokens[0].Type == hclsyntax.TokenOBrack {
			return steps
		}
		step.file, step.Range = f, hcl.RangeBetween(tokens[0].Range, tokens[length-1].Range)
		inOldSplat = inOldSplat || step.IsSplat && tokens[0].Type != hclsyntax.TokenOBrack
		steps, tokens = append(steps, step), tokens[length:]
	}
}

// readStep returns the step at the start of tokens, and how many it takes. The last token is the end of the file.
func readStep(tokens hclsyntax.Tokens) (Step, int) {
	// Inside parentheses, a dot may begin a line.
	dot := slices.IndexFunc(tokens, func(t hclsyntax.Token) bool {
		return t.Type != hclsyntax.TokenNewline && t.Type != hclsyntax.TokenComment
	})
	switch {
	case tokens[0].Type == hclsyntax.TokenOBrack:
		return readIndex(tokens)
	case tokens[dot].Type != hclsyntax.TokenDot:
		return Step{}, 0
	case tokens[dot+1].Type == hclsyntax.TokenIdent:
		return Step{Name: string(tokens[dot+1].Bytes)}, dot + 2
	}
	return Step{IsSplat: tokens[dot+1].Type == hclsyntax.TokenStar}, dot + 2
}

func readIndex(tokens hclsyntax.Tokens) (Step, int) {
	length := 1
	for depth := 1; depth > 0; length++ {
		switch tokens[length].Type {
		case hclsyntax.TokenOBrack:
			depth++
		case hclsyntax.TokenCBrack:
			depth--
		}
	}
	if length == 5 && tokens[2].Type == hclsyntax.TokenQuotedLit {
		return Step{Name: string(tokens[2].Bytes)}, length
	}
	return Step{IsSplat: tokens[1].Type == hclsyntax.TokenStar}, length
}

// Find follows an address such as module.web["a"].kubernetes_secret.it into the modules that it names.
// It returns the last of them, or nil, and the resource's address there.
func (m *Module) Find(address *Expr) (*Module, string) {
	first := address.tokens()[0]
	names := []string{string(first.Bytes)}
	for _, step := range address.Block.File.StepsAfter(first.Range) {
		if strings.HasPrefix(step.Text(), ".") && step.Name != "" {
			names = append(names, step.Name)
		}
	}
	for ; m != nil && len(names) > 2 && names[0] == "module"; names = names[2:] {
		at := slices.IndexFunc(m.Calls, func(call *Call) bool { return call.Labels[0] == names[1] })
		if at < 0 {
			return nil, ""
		}
		m = m.Calls[at].Child
	}
	return m, strings.Join(names, ".")
}
