package report

import (
	"context"
	"strings"

	"terraform-provider-kubernetes/internal/report/spelling"
)

// RedactExcerpt hides the operation's secrets in a text that was cut out of a longer one, such as
// the end of a log. It may therefore begin or end in the middle of a secret.
func RedactExcerpt(ctx context.Context, text string) string {
	r, head, tail := from(ctx), 0, 0
	for _, secrets := range r.secrets() {
		for _, secret := range secrets.all {
			secret = strings.TrimSpace(secret)
			if len(text) >= spelling.Shortest && strings.Contains(secret, text) {
				return Hidden
			}
			head, tail = max(head, overlap(secret, text)), max(tail, overlap(text, secret))
		}
	}
	if head+tail >= len(text) {
		return Hidden
	}
	hiddenIf := func(length int) string { return strings.Repeat(Hidden, min(length, 1)) }
	return hiddenIf(head) + r.Redact(text[head:len(text)-tail]) + hiddenIf(tail)
}

// overlap returns the length of the longest end of a with which b begins, or zero if that may be chance.
func overlap(a, b string) int {
	for length := min(len(a), len(b)); length >= spelling.Shortest; length-- {
		if strings.HasSuffix(a, b[:length]) {
			return length
		}
	}
	return 0
}
