# Objects of widely used operators, cut down to what a verdict reads. Their fields
# and values are those of each operator's API types or CRDs. Each says, under
# "seen", what a wait for ready reports of it. One that is ready has none.

# Gateway API

new gateway: &gateway
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: &metadata {namespace: shop, generation: 2}
  status: {conditions: [&pending {type: Accepted, status: Unknown, reason: Pending}, {type: Programmed, status: Unknown}]}
  seen: "Accepted is Unknown: Pending"
gateway that is only accepted:
  <<: *gateway
  status: &onlyAccepted {conditions: [&accepted {type: Accepted, status: "True", observedGeneration: 2}]}
  seen: &unprogrammed it reports Accepted, but not Programmed
listener set that is only accepted: {<<: *gateway, kind: ListenerSet, status: *onlyAccepted, seen: *unprogrammed}
experimental listener set that is only accepted:
  {apiVersion: gateway.networking.x-k8s.io/v1alpha1, kind: XListenerSet, status: *onlyAccepted, seen: *unprogrammed}
gateway programmed for its old spec:
  <<: *gateway
  status: {conditions: [*accepted, {type: Programmed, status: "True", observedGeneration: 1}]}
  seen: Programmed is of generation 1, not yet of 2
programmed gateway:
  <<: *gateway
  status:
    conditions: &programmed [*accepted, {type: Programmed, status: "True", observedGeneration: 2}]
    listeners: [{name: http, conditions: [*accepted, {type: Conflicted, status: "False", reason: NoConflicts}]}]
  seen: ""
gateway without its certificate:
  <<: *gateway
  status:
    conditions: *programmed
    listeners: [{name: https, conditions: [{type: ResolvedRefs, status: "False", reason: InvalidCertificateRef}]}]
  seen: "for the listener https, ResolvedRefs is False: InvalidCertificateRef"
pending gateway class:
  <<: *gateway
  kind: GatewayClass
  status: {conditions: [*pending, {type: SupportedVersion, status: "True"}]}
accepted gateway class: {<<: *gateway, kind: GatewayClass, status: {conditions: [*accepted]}, seen: ""}

route without parents: &route
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: *metadata
  schema: parents
new route: {<<: *route, spec: {parentRefs: [{name: edge}]}, seen: Gateway edge has not reported on it}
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
new policy: {<<: *route, kind: BackendTLSPolicy, schema: ancestors, seen: no Gateway has reported on it}
accepted policy:
  <<: *route
  kind: BackendTLSPolicy
  status: {ancestors: [{ancestorRef: {name: edge}, conditions: [*accepted]}]}
refused policy of an implementation:
  apiVersion: gateway.envoyproxy.io/v1alpha1
  kind: SecurityPolicy
  status: {ancestors: [{ancestorRef: {name: edge}, conditions: [*refused]}]}
  seen: "for Gateway edge, Accepted is False: NotAllowed"
envoy proxy that no gateway uses: &proxy {apiVersion: gateway.envoyproxy.io/v1alpha1, kind: EnvoyProxy, schema: ancestors}
refused envoy proxy:
  {<<: *proxy, status: {ancestors: [{ancestorRef: {name: edge}, conditions: [*refused]}]}, seen: "for Gateway edge, Accepted is False: NotAllowed"}

# Flux

oci repository: &flux
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata: *metadata
  spec: {type: oci}
  status: {observedGeneration: -1}
oci repository that an old flux refuses:
  {<<: *flux, status: {conditions: [{type: Ready, status: "False", reason: AuthenticationFailed}]}, metadata: {}, seen: "Ready is False: AuthenticationFailed"}
new http repository: {<<: *flux, spec: {}, seen: "its status is of generation -1, not yet of 2"}
ready http repository: {<<: *flux, spec: {}, status: {observedGeneration: 2, conditions: [&ready {type: Ready, status: "True"}]}}
suspended release: {<<: *flux, apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {suspend: true}}
failing kustomization:
  <<: *flux
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  spec: {}
  status: {observedGeneration: -1, conditions: [{type: Ready, status: "False", reason: BuildFailed, observedGeneration: 2}]}
  seen: "Ready is False: BuildFailed"
static alert: {apiVersion: notification.toolkit.fluxcd.io/v1beta3, kind: Alert, schema: ""}
static provider: {apiVersion: notification.toolkit.fluxcd.io/v1beta3, kind: Provider, schema: ""}
new receiver:
  {apiVersion: notification.toolkit.fluxcd.io/v1, kind: Receiver, seen: it reports no conditions}

# Istio

reconciling istio operator:
  {apiVersion: install.istio.io/v1alpha1, kind: IstioOperator, status: {status: RECONCILING}, seen: "status.status is `RECONCILING`"}
istio gateway: {apiVersion: networking.istio.io/v1, kind: Gateway}
istio policy that ztunnel has accepted: &authorization
  apiVersion: security.istio.io/v1
  kind: AuthorizationPolicy
  metadata: *metadata
  status: {observedGeneration: "1", conditions: [{type: ZtunnelAccepted, status: "True", observedGeneration: 2}]}
istio policy without its waypoint:
  <<: *authorization
  status: {conditions: [{type: WaypointAccepted, status: "False", reason: AncestorNotBound}]}
  seen: "WaypointAccepted is False: AncestorNotBound"
kind of a group that only resembles istio's: {apiVersion: notistio.io/v1, kind: Gateway, seen: it reports no conditions}

# cert-manager

certificate that is being issued:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  status: {conditions: [&issuing {type: Issuing, status: "True", reason: DoesNotExist}]}
  seen: "Issuing is True: DoesNotExist"
certificate that is being renewed:
  {apiVersion: cert-manager.io/v1, kind: Certificate, status: {conditions: [*ready, *issuing]}}
approved certificate request:
  apiVersion: cert-manager.io/v1
  kind: CertificateRequest
  status: {conditions: [{type: Approved, status: "True"}]}
  seen: it reports Approved, but not Ready
denied certificate request:
  apiVersion: cert-manager.io/v1
  kind: CertificateRequest
  status: {conditions: [{type: Ready, status: "False", reason: Denied}]}
  seen: "fails: the request was refused (Denied)"

# Crossplane

composite that cannot be synced: &composite
  apiVersion: platform.example.com/v1
  kind: XDatabase
  metadata: *metadata
  status: {conditions: [*ready, {type: Synced, status: "False", reason: ReconcileError}]}
  seen: "Synced is False: ReconcileError"
composite synced with its old spec:
  <<: *composite
  status: {conditions: [*ready, {type: Synced, status: "True", observedGeneration: 1}]}
  seen: Synced is of generation 1, not yet of 2
paused composite:
  <<: *composite
  status: {conditions: [*ready, {type: Synced, status: "False", reason: ReconcilePaused}]}
  seen: ""
package of unknown health:
  apiVersion: pkg.crossplane.io/v1
  kind: Provider
  status: {conditions: [&installed {type: Installed, status: "True"}, {type: Healthy, status: Unknown}]}
  seen: Healthy is Unknown
provider that is only installed: &package
  {apiVersion: pkg.crossplane.io/v1, kind: Provider, status: {conditions: [*installed]}, seen: "it reports Installed, but not Healthy"}
function that is only installed: {<<: *package, kind: Function}
configuration that is only installed: {<<: *package, kind: Configuration}
healthy package:
  {apiVersion: pkg.crossplane.io/v1, kind: Function, status: {conditions: [*installed, {type: Healthy, status: "True"}]}}
new definition: &definition {apiVersion: apiextensions.crossplane.io/v1, kind: CompositeResourceDefinition, seen: it reports no conditions}
established definition:
  {<<: *definition, status: {conditions: [{type: Established, status: "True", reason: WatchingCompositeResource}]}, seen: ""}
provider config: {apiVersion: aws.upbound.io/v1beta1, kind: ProviderConfig, status: {users: 1}}
cluster provider config: {apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig}
provider config in a vendor's own group: {apiVersion: cloud.example.com/v1beta1, kind: ProviderConfig}
provider config that reports:
  {apiVersion: cloud.example.com/v1beta1, kind: ProviderConfig, status: {conditions: [{type: Ready, status: "False"}]}, seen: Ready is False}
store config: {apiVersion: grafana.crossplane.io/v1alpha1, kind: StoreConfig}

# Argo

healthy rollout: &rollout
  apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata: *metadata
  status: {observedGeneration: "2", phase: Healthy}
new rollout: {<<: *rollout, status: {}, seen: its controller has not seen it yet}
paused rollout:
  <<: *rollout
  status: {observedGeneration: "2", phase: Paused, message: CanaryPauseStep}
  seen: "status.phase is `Paused`: CanaryPauseStep"
degraded rollout:
  <<: *rollout
  status: {observedGeneration: "2", phase: Degraded, message: RolloutAborted}
  seen: "fails: the Rollout is degraded (status.phase is `Degraded`: RolloutAborted)"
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
rollout without a phase:
  <<: *rollout
  spec: {replicas: 2}
  status: {observedGeneration: 7bcdbf, replicas: 2, updatedReplicas: 1, availableReplicas: 2}
  seen: 1 of 2 pods updated
healthy application: &application
  {apiVersion: argoproj.io/v1alpha1, kind: Application, status: {health: {status: Healthy}, sync: {status: OutOfSync}}}
progressing application:
  {<<: *application, status: {health: {status: Progressing}, sync: {status: Synced}}, seen: "status.health.status is `Progressing`"}
application whose source cannot be read:
  {<<: *application, status: {health: {status: Healthy}, sync: {status: Unknown}}, seen: "status.sync.status is `Unknown`"}
running workflow: &workflow
  {apiVersion: argoproj.io/v1alpha1, kind: Workflow, schema: "", status: {phase: Running}, seen: "status.phase is `Running`"}
workflow that succeeded on a retry: {<<: *workflow, status: {phase: Succeeded, nodes: {first: {phase: Failed}}}, seen: ""}
failed workflow:
  {<<: *workflow, status: {phase: Failed, message: child failed}, seen: "fails: the Workflow has failed (status.phase is `Failed`: child failed)"}
running analysis: {<<: *workflow, kind: AnalysisRun}
successful analysis: {<<: *workflow, kind: AnalysisRun, status: {phase: Successful}, seen: ""}
running experiment: {<<: *workflow, kind: Experiment}
new cron workflow: {apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, schema: conditions phase}
misspelled cron workflow:
  {apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, status: {conditions: [{type: SpecError, status: "True"}]}, seen: SpecError is True}
new event bus: &bus {apiVersion: argoproj.io/v1alpha1, kind: EventBus, schema: "", seen: it reports no conditions}
new event source: {<<: *bus, kind: EventSource}
new sensor: {<<: *bus, kind: Sensor}
deployed sensor: {<<: *bus, kind: Sensor, status: {conditions: [{type: Deployed, status: "True"}]}, seen: ""}

# Strimzi and RabbitMQ

kafka that is not ready:
  apiVersion: kafka.strimzi.io/v1
  kind: Kafka
  status: {conditions: [&warning {type: Warning, status: "True"}, {type: NotReady, status: "True", reason: Creating}]}
  seen: "NotReady is True: Creating"
ready kafka: {apiVersion: kafka.strimzi.io/v1, kind: Kafka, status: {conditions: [*warning, *ready]}}
new node pool: {apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool}
rebalance with a proposal: &rebalance
  {apiVersion: kafka.strimzi.io/v1, kind: KafkaRebalance, status: {conditions: [{type: ProposalReady, status: "True"}]}}
rebalance under way: {<<: *rebalance, status: {conditions: [{type: Rebalancing, status: "True"}]}, seen: Rebalancing is True}
rabbitmq short of replicas:
  apiVersion: rabbitmq.com/v1beta1
  kind: RabbitmqCluster
  status: {conditions: [{type: AllReplicasReady, status: "False"}, {type: ClusterAvailable, status: "True"}]}
  seen: AllReplicasReady is False

# ECK

yellow elasticsearch: &elasticsearch
  apiVersion: elasticsearch.k8s.elastic.co/v1
  kind: Elasticsearch
  status:
    phase: Ready
    health: yellow
    conditions: [{type: ReconciliationComplete, status: "True"}, {type: ResourcesAwareManagement, status: "False"}]
red elasticsearch: {<<: *elasticsearch, status: {phase: Ready, health: red}, seen: "status.health is `red`"}
migrating elasticsearch: {<<: *elasticsearch, status: {phase: MigratingData, health: green}, seen: "status.phase is `MigratingData`"}
agent short of nodes:
  apiVersion: agent.k8s.elastic.co/v1alpha1
  kind: Agent
  status: {health: yellow, availableNodes: 1, expectedNodes: 3}
  seen: status.availableNodes is 1 of 3

# KEDA and External Secrets

idle scaled object: &scaled
  apiVersion: keda.sh/v1alpha1
  kind: ScaledObject
  status: {conditions: [*ready, {type: Active, status: "False"}, {type: Fallback, status: Unknown}]}
scaled object that has fallen back: {<<: *scaled, status: {conditions: [*ready, {type: Fallback, status: "True"}]}, seen: Fallback is True}
cluster external secret in some namespaces:
  apiVersion: external-secrets.io/v1beta1
  kind: ClusterExternalSecret
  status: {conditions: [{type: PartiallyReady, status: "True"}]}
  seen: PartiallyReady is True

# Cluster API

available cluster:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  status:
    phase: Provisioned
    conditions: [{type: Available, status: "True"}, {type: ScalingUp, status: "False"}, {type: Paused, status: "False"}]
ready machine deployment that scales up:
  apiVersion: cluster.x-k8s.io/v1beta1
  kind: MachineDeployment
  status: {phase: ScalingUp, conditions: [*ready]}
  seen: "status.phase is `ScalingUp`"
ready machine that is no node yet:
  {apiVersion: cluster.x-k8s.io/v1beta1, kind: Machine, status: {phase: Provisioned, conditions: [*ready]}, seen: "status.phase is `Provisioned`"}
health check short of machines:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineHealthCheck
  status: {currentHealthy: 2, expectedMachines: 3, conditions: [{type: RemediationAllowed, status: "True"}]}
  seen: status.currentHealthy is 2 of 3

# Databases

healthy cloudnative-pg cluster: &cnpg
  {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, status: {phase: Cluster in healthy state, conditions: [*ready]}}
cloudnative-pg cluster that fails over:
  {<<: *cnpg, status: {phase: Failing over, phaseReason: no primary, conditions: [*ready]}, seen: "status.phase is `Failing over`: no primary"}
running cloudnative-pg backup: {<<: *cnpg, kind: Backup, status: {phase: running}, seen: "status.phase is `running`"}
cloudnative-pg database that is not applied:
  {<<: *cnpg, kind: Database, status: {applied: false, message: no such role}, seen: "status.applied is `false`: no such role"}
new zalando cluster: &zalando {apiVersion: acid.zalan.do/v1, kind: postgresql, schema: "", seen: status.PostgresClusterStatus is not set}
running zalando cluster: {<<: *zalando, status: {PostgresClusterStatus: Running}, seen: ""}
percona cluster with an error in its past:
  apiVersion: pxc.percona.com/v1
  kind: PerconaXtraDBCluster
  status: {state: ready, conditions: [{type: error, status: "True"}, {type: ready, status: "True"}]}
broken percona cluster: {apiVersion: psmdb.percona.com/v1, kind: PerconaServerMongoDB, status: {state: error}, seen: "status.state is `error`"}
running percona backup:
  {apiVersion: psmdb.percona.com/v1, kind: PerconaServerMongoDBBackup, status: {state: running}, seen: "status.state is `running`"}
crunchy cluster short of pods: &crunchy
  apiVersion: postgres-operator.crunchydata.com/v1beta1
  kind: PostgresCluster
  spec: {instances: [{replicas: 2}, {replicas: 1}]}
  status: {instances: [{readyReplicas: 2}, {}], conditions: [{type: ProxyAvailable, status: "True"}]}
  seen: 2 of 3 pods ready in status.instances
crunchy cluster that is shut down: {<<: *crunchy, spec: {shutdown: true, instances: [{replicas: 3}]}, seen: ""}
failed mariadb backup: &backup
  apiVersion: k8s.mariadb.com/v1alpha1
  kind: Backup
  status: {conditions: [{type: Complete, status: "True", reason: JobFailed}]}
  seen: "Complete is True: JobFailed"
scheduled mariadb backup:
  {<<: *backup, spec: {schedule: {cron: 0 3 * * *}}, status: {conditions: [{type: Complete, status: "False", reason: CronJobScheduled}]}, seen: ""}

# Volume snapshots

new snapshot: &snapshot
  {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, schema: error readyToUse, seen: its controller has not set status.readyToUse}
failing snapshot: {<<: *snapshot, status: {readyToUse: false, error: {message: no class}}, seen: "status.readyToUse is `false`: no class"}
usable snapshot: {<<: *snapshot, status: {readyToUse: true}, seen: ""}

# Others

subscription that awaits approval: &subscription
  apiVersion: operators.coreos.com/v1alpha1
  kind: Subscription
  status: {state: UpgradePending, conditions: &planPending [{type: InstallPlanPending, status: "True"}]}
  seen: status.installedCSV is not set
subscription whose upgrade awaits approval:
  {<<: *subscription, status: {state: UpgradePending, installedCSV: shop.v1, conditions: *planPending}, seen: ""}
new openshift route: &openshift {apiVersion: route.openshift.io/v1, kind: Route, schema: ingress, seen: no router has reported on it}
refused openshift route:
  <<: *openshift
  status: {ingress: [&claimed {routerName: default, conditions: [{type: Admitted, status: "False", reason: HostAlreadyClaimed}]}]}
  seen: "for the router default, Admitted is False: HostAlreadyClaimed"
openshift route that one router has admitted:
  {<<: *openshift, status: {ingress: [*claimed, {routerName: inner, conditions: [{type: Admitted, status: "True"}]}]}, seen: ""}
announcement policy: &announcement {apiVersion: cilium.io/v2alpha1, kind: CiliumL2AnnouncementPolicy}
announcement policy with a bad selector:
  <<: *announcement
  status: {conditions: [&badSelector {type: io.cilium/bad-node-selector, status: "True", reason: error}]}
  seen: "io.cilium/bad-node-selector is True: error"
announcement policy that has been mended: {<<: *announcement, status: {conditions: [{<<: *badSelector, status: "False"}]}}
certificate delegation: {apiVersion: projectcontour.io/v1, kind: TLSCertificateDelegation}
kong plugin: {apiVersion: configuration.konghq.com/v1, kind: KongPlugin}
kong cluster plugin: {apiVersion: configuration.konghq.com/v1, kind: KongClusterPlugin}
cleanup policy: {apiVersion: kyverno.io/v2, kind: CleanupPolicy}
cluster cleanup policy: {apiVersion: kyverno.io/v2, kind: ClusterCleanupPolicy}
snapshot location: {apiVersion: velero.io/v1, kind: VolumeSnapshotLocation, schema: phase}
