package cluster

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report/suggest"
)

// A NotServedError is proof that the cluster does not serve a kind at the
// version asked for: the server listed what it serves, and no request failed.
type NotServedError struct {
	Wanted schema.GroupVersionKind
	// Served is the same kind at the other versions of its group, the preferred one first.
	Served []Kind
	// Near is what may have been meant.
	Near []Kind
}

func (e *NotServedError) Error() string {
	text := fmt.Sprintf("the cluster does not serve the kind %s in %s", e.Wanted.Kind, e.Wanted.GroupVersion())
	switch {
	case len(e.Served) > 0:
		return fmt.Sprintf("%s. It serves it in %s: change the API version", text, e.Served[0].GroupVersion())
	case len(e.Near) > 0:
		names := make([]string, len(e.Near))
		for i, kind := range e.Near {
			names[i] = fmt.Sprintf("%s in %s", kind.Kind, kind.GroupVersion())
		}
		return fmt.Sprintf("%s. Did you mean %s?", text, strings.Join(names, " or "))
	case kinds.BuiltIn(e.Wanted.Group):
		return text + ". Check both against `kubectl api-resources`"
	}
	return text + ". Install its CRD, or if this configuration does, name that resource in depends_on"
}

// An unsettledError is a group-version on which the server's documents disagree,
// so that they prove nothing.
type unsettledError struct {
	host string
	gv   schema.GroupVersion
}

func (e unsettledError) Error() string {
	return fmt.Sprintf("%s lists the API %s, but does not say which kinds it has at %s. "+
		"Check that its CRD is established or its APIService available, and any proxy in front of the cluster", e.host, e.gv, pathOf(e.gv))
}

const (
	// mostSuggestions keeps a message short.
	mostSuggestions = 3
	// suggestionWait is all that a suggestion is worth from a group that is down.
	suggestionWait = 3 * time.Second
)

// An inquiry finds out why a kind was not found.
type inquiry struct{ *Client }

// explain returns a NotServedError, or the failure that stands in the way of proof.
func (c inquiry) explain(ctx context.Context, wanted schema.GroupVersionKind) error {
	groups, err := c.groups(ctx)
	if err != nil {
		return err
	}
	siblings, err := c.kindsIn(ctx, groups[wanted.Group])
	if err != nil {
		return err
	}
	absence := &NotServedError{Wanted: wanted}
	for _, kind := range siblings {
		if kind.GroupVersionKind == wanted {
			// It has just arrived.
			return unsettledError{host: c.host, gv: wanted.GroupVersion()}
		}
		if kind.Kind == wanted.Kind {
			absence.Served = append(absence.Served, kind)
		}
	}
	if len(absence.Served) == 0 {
		absence.Near = nearKinds(wanted.Kind, append(siblings, c.neighbours(ctx, wanted.Group, groups)...))
	}
	return absence
}

// groups returns the versions of every group, the preferred one first.
func (c *Client) groups(ctx context.Context) (map[string][]schema.GroupVersion, error) {
	var list metav1.APIGroupList
	if err := c.getJSON(ctx, "/apis", &list); err != nil && Reason(err) != NoKind {
		return nil, err
	}
	if len(list.Groups) == 0 {
		return nil, fmt.Errorf("%s lists no API groups, so it is not a working Kubernetes API server. Check the provider's host", c.host)
	}
	groups := map[string][]schema.GroupVersion{"": {{Version: "v1"}}}
	for _, group := range list.Groups {
		for _, version := range group.Versions {
			groups[group.Name] = append(groups[group.Name], schema.GroupVersion{Group: group.Name, Version: version.Version})
		}
	}
	return groups, nil
}

func (c inquiry) kindsIn(ctx context.Context, versions []schema.GroupVersion) ([]Kind, error) {
	var all []Kind
	for _, gv := range versions {
		c.kinds.Expire(gv, staleAfter)
		served, err := c.kinds.Get(ctx, gv)
		if err != nil {
			return nil, err
		}
		if served == nil {
			return nil, unsettledError{host: c.host, gv: gv}
		}
		all = append(all, served...)
	}
	return all, nil
}

// neighbours returns the kinds of the groups that may have been meant: those
// with a near name and, since kinds have moved between them, the built-in ones.
func (c inquiry) neighbours(ctx context.Context, wanted string, groups map[string][]schema.GroupVersion) []Kind {
	var all []Kind
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		near := kinds.BuiltIn(wanted) && kinds.BuiltIn(group) || suggest.IsSlip(wanted, group)
		if near && group != wanted {
			// A load that ends with its context leaves no failure behind for those who need the group.
			brief, cancel := context.WithTimeout(ctx, suggestionWait)
			served, _ := c.kinds.Get(brief, groups[group][0])
			cancel()
			all = append(all, served...)
		}
	}
	return all
}

func nearKinds(wanted string, candidates []Kind) []Kind {
	names := make([]string, len(candidates))
	for i, kind := range candidates {
		names[i] = kind.Kind
	}
	var near []Kind
	for _, name := range suggest.Nearest(wanted, names) {
		near = append(near, candidates[slices.Index(names, name)])
	}
	return near[:min(len(near), mostSuggestions)]
}
