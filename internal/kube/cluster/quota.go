package cluster

import (
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A quotaRaceError is the 409 that quota admission answers when other writes keep
// changing the quota's count. It does not wrap the server's error, which callers
// would take for a conflict with the object that they write.
type quotaRaceError struct{ action, quota string }

func (e quotaRaceError) Error() string {
	return fmt.Sprintf("could not %s, because other writes kept the server from counting it against the quota %q. "+
		"Run again, with a lower -parallelism if this keeps happening", e.action, e.quota)
}

// nameQuotaRace returns a [quotaRaceError] for a conflict over a quota other than
// the object of the operation. It returns any other error as it is.
func nameQuotaRace(err error, op operation) error {
	status, _ := statusOf(err)
	if !apierrors.IsConflict(err) || status.Details == nil || !strings.HasSuffix(status.Details.Kind, "resourcequotas") {
		return err
	}
	quota := status.Details.Name
	if op.object.GroupKind() == (schema.GroupKind{Kind: "ResourceQuota"}) && op.object.Name == quota {
		return err
	}
	return quotaRaceError{action: op.action, quota: quota}
}

// awaitsQuota reports whether a write was turned away only because a quota's count
// was changing or had not been made yet. Nothing was written, and a retry passes.
func awaitsQuota(err error) bool {
	_, lostRace := errors.AsType[quotaRaceError](err)
	return lostRace || Reason(err) == Refused && strings.Contains(err.Error(), "status unknown for quota")
}
