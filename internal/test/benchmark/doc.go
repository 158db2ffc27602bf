// Package benchmark measures the provider beside its peers, through the real
// Terraform and kubectl with their default settings, against a real cluster.
//
//	make bench                                   the usual cells
//	make bench PAGE=docs/performance.md          the same, and fill that page's tables
//	make bench BASELINE=/path/to/binary          beside an earlier build as well
//	make bench WORKLOAD=apps CONTENDER=objects   one cell; both take lists
//	make bench SCALE=0.05 ROUNDS=1               a quick look with fewer objects
//	make bench PROFILE=/tmp/profiles             pprof files of this provider
//
// The workloads apps, custom, crds and apps-tenfold are contests between:
//
//	bundle               kubernetes_bundle with outline, given one YAML file
//	kubectl              kubectl diff and apply, server-side, given the same file
//	kubectl-concurrent   the same, with diff --concurrency=16
//	text, objects        kubernetes_manifest, given JSON text or HCL objects
//	lean                 text with object_fields = []
//	baseline             text with the binary BASELINE
//	baseline-bundle      bundle with that binary, and without outline
//	kubectl_manifest     that resource, with server-side apply and no waits
//	hashicorp            kubernetes_manifest of hashicorp/kubernetes
//
// The table contests says which of them meet where. Its slowest cells run only
// if CONTENDER names them. Three more workloads measure this provider alone:
// start is the time until its handshake, linear changes one large object at two
// sizes, and crd-check plans a stricter CRD over 1,000 and 10,000 objects.
//
// The workload chart installs kube-prometheus-stack from the folder CHARTS, once
// each with bundle, helm and helm_release, on a new cluster. For helm, an empty
// plan is helm template piped into kubectl diff.
//
// The run prints its tables, and then a verdict on each target.
//
// # Method
//
// A cell is one contender at one workload. A trial of it is a first apply with
// its plan, and then empty plans until there are three or they have taken 3 s.
// For kubectl, the first is a diff and an apply, and the others are diffs. The
// contenders take turns for up to two rounds, of which the second runs
// backwards. A figure is the median, with the least and the most in brackets.
//
// Each contest has a new cluster with 29 CRDs, and apps-tenfold one for each
// trial. Those CRDs and the crds workload come from the bundles in CORPUS;
// without it they are generated at a like size, and the figures differ. Before
// a trial the previous one's objects are removed, and the caches of the API
// server and of kubectl are filled. The apply and the first plan start once the
// controllers are quiet. Deployments are paused, so no ReplicaSet or Pod
// competes for the processor.
//
// Requests are counted by the API server, in the metrics of a FlowSchema that
// matches only the contenders' account, so no proxy is in the way. The server's
// CPU time includes its work for the controllers. The provider's CPU time and
// peak memory are the kernel's figures for its processes alone.
//
// State is local, but for the 3,000 resources of lean at apps-tenfold, which use
// the http backend. The local one rewrites the whole state after each resource,
// which at that size costs far more than all else.
package benchmark
