# Custom objects by name, cut down to what a verdict reads. Each says, under
# "seen", what a wait for ready reports of it. One that is ready has none.

available widget: &widget
  apiVersion: example.com/v1
  kind: Widget
  metadata: &metadata {namespace: shop, generation: 2}
  status: {conditions: [{type: Available, status: "True"}, {type: Degraded, status: "False"}]}
unavailable widget:
  <<: *widget
  status: {conditions: [{type: Reconciled, status: "True"}, {type: Available, status: "False", reason: NoPods}]}
  seen: "Available is False: NoPods"
ready widget that is not healthy:
  <<: *widget
  status: {conditions: [&ready {type: Ready, status: "True"}, {type: Healthy, status: "False"}]}

new gateway: &gateway
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: *metadata
  status: {conditions: [&pending {type: Accepted, status: Unknown, reason: Pending}, {type: Programmed, status: Unknown}]}
  seen: "Accepted is Unknown: Pending"
gateway that is only accepted:
  <<: *gateway
  status: {conditions: [&accepted {type: Accepted, status: "True", observedGeneration: 2}, {type: Programmed, status: Unknown}]}
  seen: Programmed is Unknown
gateway programmed for its old spec:
  <<: *gateway
  status: {conditions: [*accepted, {type: Programmed, status: "True", observedGeneration: 1}]}
  seen: Programmed is of generation 1, not yet of 2
programmed gateway:
  <<: *gateway
  status: {conditions: [*accepted, {type: Programmed, status: "True", observedGeneration: 2}]}
  seen: ""
pending gateway class:
  <<: *gateway
  kind: GatewayClass
  status: {conditions: [*pending, {type: SupportedVersion, status: "True"}]}
accepted gateway class: {<<: *gateway, kind: GatewayClass, status: {conditions: [*accepted]}, seen: ""}

route without parents: &route
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: *metadata
route that one of two parents has accepted:
  <<: *route
  spec: {parentRefs: [{name: edge}, {name: edge, namespace: other}]}
  status: {parents: [&edge {parentRef: {kind: Gateway, name: edge, namespace: shop}, conditions: [*accepted]}]}
  seen: Gateway edge has not reported on it
route that has left a parent:
  <<: *route
  spec: &toEdge {parentRefs: [{name: edge, sectionName: https}]}
  status: {parents: [{parentRef: {name: old}, conditions: [&refused {type: Accepted, status: "False", reason: NotAllowed}]}, *edge]}
route accepted by another listener:
  <<: *route
  spec: *toEdge
  status: {parents: [{parentRef: {name: edge, sectionName: http}, conditions: [*accepted]}]}
  seen: Gateway edge has not reported on it
route without its backend:
  <<: *route
  spec: *toEdge
  status: {parents: [{parentRef: {name: edge}, conditions: [*accepted, {type: ResolvedRefs, status: "False"}]}]}
  seen: for Gateway edge, ResolvedRefs is False
route accepted for its old spec:
  <<: *route
  spec: *toEdge
  status: {parents: [{parentRef: {name: edge}, conditions: [{<<: *accepted, observedGeneration: 1}]}]}
  seen: for Gateway edge, Accepted is of generation 1, not yet of 2
new policy: {<<: *route, kind: BackendTLSPolicy, seen: no Gateway has reported on it}
accepted policy:
  <<: *route
  kind: BackendTLSPolicy
  status: {ancestors: [{ancestorRef: {name: edge}, conditions: [*accepted]}]}
refused policy of an implementation:
  <<: *widget
  status: {ancestors: [{ancestorRef: {name: edge}, conditions: [*refused]}]}
  seen: "for Gateway edge, Accepted is False: NotAllowed"

oci repository: &flux
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata: *metadata
  spec: {type: oci}
  status: {observedGeneration: -1}
new http repository: {<<: *flux, spec: {}, seen: "its status is of generation -1, not yet of 2"}
ready http repository: {<<: *flux, spec: {}, status: {observedGeneration: 2, conditions: [*ready]}}
suspended release: {<<: *flux, apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {suspend: true}}
static alert: {<<: *flux, apiVersion: notification.toolkit.fluxcd.io/v1beta3, kind: Alert}
new receiver:
  {apiVersion: notification.toolkit.fluxcd.io/v1, kind: Receiver, seen: it reports no conditions}

istio gateway: {apiVersion: networking.istio.io/v1, kind: Gateway}
kind of a group that only resembles istio's: {apiVersion: notistio.io/v1, kind: Gateway, seen: it reports no conditions}

certificate that is being issued:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  status: {conditions: [&issuing {type: Issuing, status: "True"}]}
  seen: it reports Issuing, but not Ready
certificate that is being renewed:
  {apiVersion: cert-manager.io/v1, kind: Certificate, status: {conditions: [*ready, *issuing]}}
denied certificate request:
  apiVersion: cert-manager.io/v1
  kind: CertificateRequest
  status: {conditions: [{type: Ready, status: "False", reason: Denied}]}
  seen: "fails: the request was refused (Denied)"

composite that cannot be synced:
  <<: *widget
  status: {conditions: [*ready, {type: Synced, status: "False", reason: ReconcileError}]}
  seen: "Synced is False: ReconcileError"
composite synced with its old spec:
  <<: *widget
  status: {conditions: [*ready, {type: Synced, status: "True", observedGeneration: 1}]}
  seen: Synced is of generation 1, not yet of 2
paused composite:
  <<: *widget
  status: {conditions: [*ready, {type: Synced, status: "False", reason: ReconcilePaused}]}
package of unknown health:
  apiVersion: pkg.crossplane.io/v1
  kind: Provider
  status: {conditions: [&installed {type: Installed, status: "True"}, {type: Healthy, status: Unknown}]}
  seen: Healthy is Unknown
healthy package:
  {apiVersion: pkg.crossplane.io/v1, kind: Function, status: {conditions: [*installed, {type: Healthy, status: "True"}]}}
provider config: {apiVersion: aws.m.upbound.io/v1beta1, kind: ProviderConfig}

healthy rollout: &rollout
  apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata: *metadata
  status: {observedGeneration: "2", phase: Healthy}
new rollout: {<<: *rollout, status: {}, seen: its controller has not seen it yet}
paused rollout:
  <<: *rollout
  status: {observedGeneration: "2", phase: Paused, message: CanaryPauseStep}
  seen: "its phase is Paused: CanaryPauseStep"
degraded rollout:
  <<: *rollout
  status: {observedGeneration: "2", phase: Degraded, message: RolloutAborted}
  seen: "fails: the Rollout is degraded (RolloutAborted)"
rollout changed after degrading:
  <<: *rollout
  status: {observedGeneration: "1", phase: Degraded}
  seen: its status is of generation 1, not yet of 2
rollout behind its workload:
  <<: *rollout
  metadata: {annotations: {rollout.argoproj.io/workload-generation: "4"}}
  spec: {workloadRef: {name: web}}
  status: {observedGeneration: "2", workloadObservedGeneration: "3", phase: Healthy}
  seen: its controller has not seen the workload's change yet
