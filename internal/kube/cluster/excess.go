package cluster

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// A Demand is what an object asks of one of a quota's resources, and what the quota has left of it.
type Demand struct{ Requested, Left resource.Quantity }

var exceededQuota = regexp.MustCompile(`exceeded quota: \S+, requested: (\S+), used: (\S+), limited: (\S+)`)

// QuotaExcess returns, by resource, the demands for which a quota has refused an object.
func QuotaExcess(err error) (map[string]Demand, bool) {
	status, _ := statusOf(err)
	lists := exceededQuota.FindStringSubmatch(status.Message)
	if lists == nil {
		return nil, false
	}
	used, limits, demands := quantities(lists[2]), quantities(lists[3]), map[string]Demand{}
	for name, requested := range quantities(lists[1]) {
		left := limits[name]
		left.Sub(used[name])
		demands[name] = Demand{Requested: requested, Left: left}
	}
	return demands, true
}

// quantities reads a list such as pods=1,requests.cpu=500m.
func quantities(list string) map[string]resource.Quantity {
	parsed := map[string]resource.Quantity{}
	for entry := range strings.SplitSeq(list, ",") {
		name, text, _ := strings.Cut(entry, "=")
		parsed[name], _ = resource.ParseQuantity(text)
	}
	return parsed
}
