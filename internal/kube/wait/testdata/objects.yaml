# Objects by name, cut down to what a verdict reads.

config map:
  apiVersion: v1
  kind: ConfigMap
  data: {mode: fast, blank: ""}
config map being deleted:
  apiVersion: v1
  kind: ConfigMap
  metadata: {deletionTimestamp: "2024-01-01T00:00:00Z"}
secret:
  apiVersion: v1
  kind: Secret
  metadata:
    annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data":{"password":"aHVudGVyMg=="}}'}
  data: {password: aHVudGVyMg==}
empty token secret:
  apiVersion: v1
  kind: Secret
  type: kubernetes.io/service-account-token
unbound claim:
  apiVersion: v1
  kind: PersistentVolumeClaim
  status: {phase: Pending}

new deployment: &deployment
  apiVersion: apps/v1
  kind: Deployment
  metadata: {generation: 2}
  spec: {replicas: 2, progressDeadlineSeconds: 600}
deployment of an old generation:
  <<: *deployment
  status: &available
    observedGeneration: 1
    replicas: 2
    updatedReplicas: 2
    readyReplicas: 2
    availableReplicas: 2
    conditions:
    - {type: Available, status: "True"}
    - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
available deployment:
  <<: *deployment
  status: {<<: *available, observedGeneration: 2}
half updated deployment:
  <<: *deployment
  status: &half {observedGeneration: 2, replicas: 3, updatedReplicas: 1, availableReplicas: 2}
paused deployment:
  <<: *deployment
  spec: {replicas: 2, paused: true}
  status: *half
deployment with an old pod:
  <<: *deployment
  status: {observedGeneration: 2, replicas: 3, updatedReplicas: 2, availableReplicas: 2}
unavailable deployment:
  <<: *deployment
  status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2}
deployment past its deadline:
  <<: *deployment
  status: &stuck
    observedGeneration: 2
    conditions:
    - {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: web-1 has timed out}
deployment changed after its deadline:
  <<: *deployment
  status: {<<: *stuck, observedGeneration: 1}

stateful set between revisions: &statefulSet
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {generation: 1}
  spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
  status: &revisions {observedGeneration: 1, replicas: 3, readyReplicas: 3, updatedReplicas: 3, currentRevision: a, updateRevision: b}
stateful set above its partition:
  <<: *statefulSet
  spec: &partitioned {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}
  status: {<<: *revisions, updatedReplicas: 1}
stateful set at its partition:
  <<: *statefulSet
  spec: *partitioned
  status: {<<: *revisions, updatedReplicas: 2}
stateful set scaling down:
  <<: *statefulSet
  status: {<<: *revisions, replicas: 4, currentRevision: b}
on-delete stateful set:
  <<: *statefulSet
  spec: &onDelete {replicas: 3, updateStrategy: {type: OnDelete}}
  status: {<<: *revisions, updatedReplicas: 0}
unready on-delete stateful set:
  <<: *statefulSet
  spec: *onDelete
  status: {<<: *revisions, readyReplicas: 1}

new daemon set: &daemonSet
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {generation: 1}
  status: {desiredNumberScheduled: 0}
daemon set on no node:
  <<: *daemonSet
  status: {observedGeneration: 1, desiredNumberScheduled: 0}
half updated daemon set:
  <<: *daemonSet
  status: &nodes {observedGeneration: 1, desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 2}
on-delete daemon set:
  <<: *daemonSet
  spec: {updateStrategy: {type: OnDelete}}
  status: *nodes

running job: &job
  apiVersion: batch/v1
  kind: Job
  status: {startTime: "2024-01-01T00:00:00Z", active: 1, failed: 2}
suspended job:
  <<: *job
  spec: {suspend: true}
complete job:
  <<: *job
  status: {conditions: [{type: Complete, status: "True"}]}
failed job:
  <<: *job
  status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, message: too many tries}]}

ready pod: &pod
  apiVersion: v1
  kind: Pod
  spec: {nodeName: one}
  status:
    phase: Running
    conditions: [{type: Ready, status: "True"}]
    containerStatuses: [{name: web, ready: true}, {name: proxy, ready: true}]
succeeded pod:
  <<: *pod
  status: {phase: Succeeded}
failed pod:
  <<: *pod
  status:
    phase: Failed
    containerStatuses: [{name: web, state: {terminated: {exitCode: 2, reason: Error, message: the end of a log}}}]
crashing pod:
  <<: *pod
  status:
    phase: Running
    containerStatuses:
    - {name: proxy, ready: true, state: {running: {}}}
    - name: web
      ready: false
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 137, reason: OOMKilled}}
pod failing its probe:
  <<: *pod
  status: {phase: Running, containerStatuses: [{name: web, ready: false, state: {running: {}}}]}
pod stuck in init:
  <<: *pod
  status:
    phase: Pending
    initContainerStatuses: [{name: setup, state: {waiting: {reason: ImagePullBackOff}}}]
    containerStatuses: [{name: web, state: {waiting: {reason: PodInitializing}}}]
unschedulable pod:
  <<: *pod
  spec: {}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no room}]}

cluster service:
  apiVersion: v1
  kind: Service
  spec: {type: ClusterIP}
pending load balancer: &loadBalancer
  apiVersion: v1
  kind: Service
  spec: {type: LoadBalancer, clusterIP: 127.1.0.5}
  status: {loadBalancer: {}}
load balancer:
  <<: *loadBalancer
  status: {loadBalancer: {ingress: [{ip: 127.2.0.1}]}}
pending ingress: &ingress
  apiVersion: networking.k8s.io/v1
  kind: Ingress
ingress:
  <<: *ingress
  status: {loadBalancer: {ingress: [{hostname: shop.example.com}]}}
unavailable api service: &apiService
  apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}
available api service:
  <<: *apiService
  status: {conditions: [{type: Available, status: "True"}]}
definition with taken names:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  status: {conditions: [{type: NamesAccepted, status: "False", message: widgets is in use}]}

new widget: &widget
  apiVersion: example.com/v1
  kind: Widget
  metadata: {generation: 2}
  spec: {size: 3}
ready widget:
  <<: *widget
  status: {observedGeneration: 2, url: /one, conditions: [{type: Ready, status: "True"}]}
unready widget:
  <<: *widget
  status: {conditions: [{type: Ready, status: "False", reason: NoLicence, message: key abc is unknown}]}
widget of an old generation:
  <<: *widget
  status: {observedGeneration: 1, url: /one, conditions: [{type: Ready, status: "True"}]}
widget with an old condition:
  <<: *widget
  status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}
widget with a condition ahead of its status:
  <<: *widget
  status: {observedGeneration: -1, conditions: [{type: Synced, status: "True", observedGeneration: 2}]}
widget with its generation as text:
  <<: *widget
  status: {observedGeneration: "2", conditions: [{type: Healthy, status: "True"}]}
widget with default conditions:
  <<: *widget
  status: {conditions: [{type: Accepted, status: Unknown, reason: Pending}]}
reconciling widget:
  <<: *widget
  status: {conditions: [{type: Ready, status: "True"}, {type: Reconciling, status: "True", message: upgrading}]}
stalled widget:
  <<: *widget
  status: {conditions: [{type: Stalled, status: "True", reason: NotFound, message: no such chart}]}
widget changed after stalling:
  <<: *widget
  status: {conditions: [{type: Stalled, status: "True", observedGeneration: 1}]}
widget with a map of conditions:
  <<: *widget
  status: {conditions: {Ready: true}}

job being cleaned up:
  <<: *job
  metadata: {deletionTimestamp: "2024-01-01T00:00:00Z"}
  status: {conditions: [{type: Complete, status: "True"}]}
server pod that was stopped:
  <<: *pod
  metadata: {deletionTimestamp: "2024-01-01T00:00:00Z"}
  spec: {restartPolicy: Always}
  status: {phase: Succeeded}
