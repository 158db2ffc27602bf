package cluster

import (
	"context"

	"terraform-provider-kubernetes/internal/report"
)

// warningHandler hands the server's warnings to whoever made the request.
type warningHandler struct{}

// persistentWarning is the only code that the API server uses.
const persistentWarning = 299

func (warningHandler) HandleWarningHeaderWithContext(ctx context.Context, code int, _, text string) {
	if code == persistentWarning && text != "" {
		report.Warn(ctx, report.Warning{Summary: "Warning from the API server", Detail: report.Subject(ctx) + ": " + text})
	}
}
