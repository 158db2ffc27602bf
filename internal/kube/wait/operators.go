package wait

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	gatewayAPI             = "gateway.networking.k8s.io"
	experimentalGatewayAPI = "gateway.networking.x-k8s.io"
)

// operatorRules has the widely used kinds that the general rules get wrong. A row
// without a kind is for the rest of its group, and "*" stands for any subdomain or any group.
var operatorRules = map[schema.GroupKind]rules{
	// Their first conditions are good news, but come before the work is done.
	{Group: gatewayAPI, Kind: "Gateway"}:                   {needs: []string{"Accepted", "Programmed"}, besides: listenersWork},
	{Group: gatewayAPI, Kind: "ListenerSet"}:               {needs: []string{"Accepted", "Programmed"}, besides: listenersWork},
	{Group: experimentalGatewayAPI, Kind: "XListenerSet"}:  {needs: []string{"Accepted", "Programmed"}, besides: listenersWork},
	{Group: "cert-manager.io", Kind: "CertificateRequest"}: {needs: []string{"Ready"}, failed: requestRefused},
	{Group: "pkg.crossplane.io", Kind: "Configuration"}:    {needs: []string{"Installed", "Healthy"}},
	{Group: "pkg.crossplane.io", Kind: "Function"}:         {needs: []string{"Installed", "Healthy"}},
	{Group: "pkg.crossplane.io", Kind: "Provider"}:         {needs: []string{"Installed", "Healthy"}},

	// Their Ready condition is true too early or too long.
	{Group: "cluster.x-k8s.io"}:                    {besides: troubled},
	{Group: "cluster.x-k8s.io", Kind: "Machine"}:   {besides: says("phase", "Running")},
	{Group: "keda.sh", Kind: "ScaledObject"}:       {besides: unless("Fallback")},
	{Group: "postgresql.cnpg.io", Kind: "Cluster"}: {ready: says("phase", "Cluster in healthy state")},

	// Their schema does not tell that they report.
	{Group: "argoproj.io", Kind: "EventBus"}:     {needs: []string{"Deployed"}},
	{Group: "argoproj.io", Kind: "EventSource"}:  {needs: []string{"Deployed"}},
	{Group: "argoproj.io", Kind: "Sensor"}:       {needs: []string{"Deployed"}},
	{Group: "acid.zalan.do", Kind: "postgresql"}: {ready: says("PostgresClusterStatus", "Running")},

	// They run once, so Running means busy.
	{Group: "argoproj.io", Kind: "Workflow"}:      {ready: says("phase", "Succeeded"), failed: endsIn("Failed", "Error")},
	{Group: "argoproj.io", Kind: "AnalysisRun"}:   {ready: says("phase", "Successful"), failed: endsIn("Failed", "Error")},
	{Group: "argoproj.io", Kind: "Experiment"}:    {ready: says("phase", "Successful"), failed: endsIn("Failed", "Error")},
	{Group: "postgresql.cnpg.io", Kind: "Backup"}: {ready: says("phase", "completed"), failed: endsIn("failed")},

	// Their conditions may be a log, in which an old error stays true.
	{Group: "pxc.percona.com"}:   {ready: says("state", "ready", "paused", "Succeeded")},
	{Group: "psmdb.percona.com"}: {ready: says("state", "ready", "paused")},

	// They report in a way of their own.
	{Group: "argoproj.io", Kind: "Application"}: {ready: applicationHealthy},
	{Group: "argoproj.io", Kind: "Rollout"}: {
		ready: argoRolloutHealthy, failed: argoRolloutDegraded, namesGeneration: true, runsPods: true,
	},
	{Group: "route.openshift.io", Kind: "Route"}:                          {ready: routeAdmitted},
	{Group: "operators.coreos.com", Kind: "Subscription"}:                 {ready: subscriptionInstalled},
	{Group: "postgres-operator.crunchydata.com", Kind: "PostgresCluster"}: {ready: postgresInstancesReady},

	// Their schema has room for a report that may never come.
	{Group: "*.toolkit.fluxcd.io"}:                                 {needs: []string{"Ready"}, static: isSuspended},
	{Group: "source.toolkit.fluxcd.io", Kind: "HelmRepository"}:    {needs: []string{"Ready"}, static: isOCIOrSuspended},
	{Group: "notification.toolkit.fluxcd.io", Kind: "Alert"}:       {static: isSilentOrSuspended},
	{Group: "notification.toolkit.fluxcd.io", Kind: "Provider"}:    {static: isSilentOrSuspended},
	{Group: "*.istio.io"}:                                          {static: hasNoBadNews},
	{Group: "install.istio.io"}:                                    {},                 // An IstioOperator does report.
	{Group: "*", Kind: "ProviderConfig"}:                           {static: isSilent}, // Each provider of Crossplane has a group of its own.
	{Group: "*", Kind: "ClusterProviderConfig"}:                    {static: isSilent},
	{Group: "*", Kind: "StoreConfig"}:                              {static: isSilent},
	{Group: "argoproj.io", Kind: "CronWorkflow"}:                   {static: isSilent},
	{Group: "cilium.io", Kind: "CiliumL2AnnouncementPolicy"}:       {static: isSilent},
	{Group: "gateway.envoyproxy.io", Kind: "EnvoyProxy"}:           {static: hasNoAncestors},
	{Group: "kafka.strimzi.io", Kind: "KafkaNodePool"}:             {static: isSilent},
	{Group: "k8s.mariadb.com"}:                                     {static: isScheduled},
	{Group: "configuration.konghq.com", Kind: "KongPlugin"}:        {static: isSilent},
	{Group: "configuration.konghq.com", Kind: "KongClusterPlugin"}: {static: isSilent},
	{Group: "kyverno.io", Kind: "CleanupPolicy"}:                   {static: isSilent},
	{Group: "kyverno.io", Kind: "ClusterCleanupPolicy"}:            {static: isSilent},
	{Group: "projectcontour.io", Kind: "TLSCertificateDelegation"}: {static: isSilent},
	{Group: "velero.io", Kind: "VolumeSnapshotLocation"}:           {static: isSilent},
}

// says is the rule that a field of status, such as "health.status", has one of some values.
func says(field string, values ...string) rule {
	path := tree.MustParsePath("status." + field)
	return func(live tree.Object) string {
		if text, _ := path.Get(live).(string); slices.Contains(values, text) {
			return ""
		}
		return describeField(live, path)
	}
}

// endsIn names the phases from which an object that runs once does not come back.
func endsIn(phases ...string) func(tree.Object) *failure {
	return func(live tree.Object) *failure {
		if !slices.Contains(phases, tree.Text(live, "status", "phase")) {
			return nil
		}
		return &failure{"the " + kinds.RefOf(live).Kind + " has failed", describeField(live, tree.At("status", "phase")), rerun}
	}
}

// requestRefused finds the reasons after which cert-manager never looks at a CertificateRequest again.
func requestRefused(request tree.Object) *failure {
	if ready := kinds.Condition(request, "Ready"); ready["reason"] == "Failed" || ready["reason"] == "Denied" {
		return &failure{"the request was refused", reasonOf(ready), "Correct the cause, then make a new request"}
	}
	return nil
}

// applicationHealthy also asks for a comparison: an Application whose source cannot be read has nothing unhealthy in it.
func applicationHealthy(application tree.Object) string {
	return cmp.Or(says("health.status", "Healthy")(application), says("sync.status", "Synced", "OutOfSync")(application))
}

// argoRolloutHealthy goes on through a pause, as `kubectl argo rollouts status` does.
func argoRolloutHealthy(rollout tree.Object) string {
	if tree.Text(rollout, "status", "phase") == "" {
		// Argo Rollouts has reported a phase only since 1.0.
		return cmp.Or(troubled(rollout), deploymentRollout(rollout))
	}
	return cmp.Or(staleWorkload(rollout), says("phase", "Healthy")(rollout))
}

func argoRolloutDegraded(rollout tree.Object) *failure {
	if tree.Text(rollout, "status", "phase") != "Degraded" || staleWorkload(rollout) != "" {
		return nil
	}
	return &failure{"the Rollout is degraded", describeField(rollout, tree.At("status", "phase")), "Correct the cause, then run again"}
}

// staleWorkload is [staleStatus] for the Deployment from which a Rollout takes its pod template.
func staleWorkload(rollout tree.Object) string {
	wanted := tree.Text(rollout, "metadata", "annotations", "rollout.argoproj.io/workload-generation")
	observed := tree.Text(rollout, "status", "workloadObservedGeneration")
	if tree.At("spec", "workloadRef").Get(rollout) == nil || wanted == "" || wanted == observed {
		return ""
	}
	return "its controller has not seen the workload's change yet"
}

// postgresInstancesReady counts the pods of Crunchy's cluster, whose conditions are only about backups and proxies.
func postgresInstancesReady(cluster tree.Object) string {
	if tree.At("spec", "shutdown").Get(cluster) == true {
		return ""
	}
	return fewer(sum(cluster, "status.instances[*].readyReplicas"), sum(cluster, "spec.instances[*].replicas"), "ready in status.instances")
}

func sum(live tree.Object, pattern string) (total int64) {
	for _, path := range tree.MustParsePath(pattern).Expand(live) {
		n, _ := integerAt(path.Get(live))
		total += n
	}
	return total
}

// subscriptionInstalled lets an upgrade that awaits approval pass, and an InstallPlan that has been cleaned up.
func subscriptionInstalled(subscription tree.Object) string {
	seen := cmp.Or(unless("ResolutionFailed")(subscription), unless("InstallPlanFailed")(subscription))
	if seen == "" && tree.Text(subscription, "status", "installedCSV") == "" {
		return "status.installedCSV is not set"
	}
	return seen
}

// routeAdmitted is content with one of OpenShift's routers, since a route serves as soon as one has admitted it.
func routeAdmitted(route tree.Object) string {
	seen := "no router has reported on it"
	for _, router := range listAt(route, tree.At("status", "ingress")) {
		mismatch := Condition{"Admitted", "True"}.mismatch(tree.Object{"status": router})
		if mismatch == "" {
			return ""
		}
		seen = "for the router " + tree.Text(router, "routerName") + ", " + mismatch
	}
	return seen
}
