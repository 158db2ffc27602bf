package wait

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A rule says what an object shows in place of what is asked, or "" if that holds.
type rule func(live tree.Object) string

// rules is what is particular to waiting for one kind. The zero value leaves
// all to kstatus, and for a custom kind to [customUnready].
type rules struct {
	// ready stands in for those, where they are too generous or too strict.
	ready rule
	// needs names the conditions that a custom kind must report as true.
	needs []string
	// static reports whether no controller will report on the object, which is then ready as written.
	static func(live tree.Object) bool
	// idle is static for an object of which only the rest of the cluster can tell.
	idle func(ctx context.Context, client *cluster.Client, live tree.Object) bool
	// rollout is what `kubectl rollout status` waits for.
	rollout rule
	// completed is set for a kind that runs to an end.
	completed rule
	// failed ends any wait that is not met.
	failed func(live tree.Object) *failure
	// namesGeneration means that the controller always sets status.observedGeneration.
	namesGeneration bool
	// runsPods means that spec.selector finds the object's pods.
	runsPods bool
}

const (
	gatewayAPI             = "gateway.networking.k8s.io"
	experimentalGatewayAPI = "gateway.networking.x-k8s.io"
)

// An entry of the table without a kind is for the rest of its group, and "*." stands for any subdomain.
var table = map[schema.GroupKind]rules{
	{Kind: "PersistentVolumeClaim"}: {idle: awaitsFirstConsumer},
	{Kind: "Pod"}:                   {ready: podReady, completed: podSucceeded, failed: podFailed},
	{Kind: "Service"}:               {ready: serviceReady},

	{Group: "apps", Kind: "Deployment"}: {
		rollout: deploymentRollout, failed: deadlineExceeded, namesGeneration: true, runsPods: true,
	},
	{Group: "apps", Kind: "StatefulSet"}: {
		ready: statefulSetReady, rollout: statefulSetRollout, namesGeneration: true, runsPods: true,
	},
	{Group: "apps", Kind: "DaemonSet"}: {
		ready: daemonSetRollout, rollout: daemonSetRollout, namesGeneration: true, runsPods: true,
	},
	{Group: "apps", Kind: "ReplicaSet"}: {namesGeneration: true, runsPods: true},
	{Group: "batch", Kind: "Job"}:       {ready: jobComplete, completed: jobComplete, failed: jobFailed, runsPods: true},

	{Group: "policy", Kind: "PodDisruptionBudget"}:        {namesGeneration: true},
	{Group: "networking.k8s.io", Kind: "Ingress"}:         {ready: hasAddress},
	{Group: "apiregistration.k8s.io", Kind: "APIService"}: {ready: Condition{"Available", "True"}.mismatch},

	{Group: gatewayAPI, Kind: "GatewayClass"}:             {needs: []string{"Accepted"}},
	{Group: gatewayAPI, Kind: "Gateway"}:                  {needs: []string{"Accepted", "Programmed"}},
	{Group: gatewayAPI, Kind: "ListenerSet"}:              {needs: []string{"Accepted", "Programmed"}},
	{Group: experimentalGatewayAPI, Kind: "XListenerSet"}: {needs: []string{"Accepted", "Programmed"}},
	{Group: gatewayAPI, Kind: "GRPCRoute"}:                {ready: routeAccepted},
	{Group: gatewayAPI, Kind: "HTTPRoute"}:                {ready: routeAccepted},
	{Group: gatewayAPI, Kind: "TCPRoute"}:                 {ready: routeAccepted},
	{Group: gatewayAPI, Kind: "TLSRoute"}:                 {ready: routeAccepted},
	{Group: gatewayAPI, Kind: "UDPRoute"}:                 {ready: routeAccepted},
	{Group: gatewayAPI, Kind: "BackendTLSPolicy"}:         {ready: policyAccepted},

	{Group: "*.toolkit.fluxcd.io"}:                              {needs: []string{"Ready"}, static: isSuspended},
	{Group: "source.toolkit.fluxcd.io", Kind: "HelmRepository"}: {needs: []string{"Ready"}, static: isOCIOrSuspended},
	{Group: "notification.toolkit.fluxcd.io", Kind: "Alert"}:    {static: isSilentOrSuspended},
	{Group: "notification.toolkit.fluxcd.io", Kind: "Provider"}: {static: isSilentOrSuspended},

	{Group: "*.istio.io"}: {static: always},

	{Group: "cert-manager.io"}:                             {needs: []string{"Ready"}},
	{Group: "cert-manager.io", Kind: "CertificateRequest"}: {needs: []string{"Ready"}, failed: requestRefused},

	{Group: "pkg.crossplane.io", Kind: "Configuration"}:                         {needs: []string{"Installed", "Healthy"}},
	{Group: "pkg.crossplane.io", Kind: "Function"}:                              {needs: []string{"Installed", "Healthy"}},
	{Group: "pkg.crossplane.io", Kind: "Provider"}:                              {needs: []string{"Installed", "Healthy"}},
	{Group: "apiextensions.crossplane.io", Kind: "CompositeResourceDefinition"}: {needs: []string{"Established"}},
	{Group: "*.crossplane.io", Kind: "ProviderConfig"}:                          {static: isSilent},
	{Group: "*.crossplane.io", Kind: "ClusterProviderConfig"}:                   {static: isSilent},
	{Group: "*.upbound.io", Kind: "ProviderConfig"}:                             {static: isSilent},
	{Group: "*.upbound.io", Kind: "ClusterProviderConfig"}:                      {static: isSilent},

	{Group: "argoproj.io", Kind: "Rollout"}: {
		ready: argoRolloutHealthy, failed: argoRolloutDegraded, namesGeneration: true, runsPods: true,
	},
}

// rulesOf returns the most specific entry that fits an object.
func rulesOf(live tree.Object) rules {
	kind := kinds.RefOf(live).GroupKind()
	for group, more := kind.Group, true; more; {
		for _, name := range []string{kind.Kind, ""} {
			if found, listed := table[schema.GroupKind{Group: group, Kind: name}]; listed {
				return found
			}
		}
		_, group, more = strings.Cut(strings.TrimPrefix(group, "*."), ".")
		group = "*." + group
	}
	return rules{}
}
