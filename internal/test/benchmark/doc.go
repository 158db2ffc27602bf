// Package benchmark measures the provider beside its peers, through the real
// Terraform with its default settings, against a real cluster.
//
//	make bench                                   everything
//	make bench WORKLOAD=apps CONTENDER=objects   one cell; both take lists
//	make bench SCALE=0.05                        a trial with fewer objects
//	make bench PROFILE=/tmp/profiles             pprof files of this provider
//
// The workloads are apps, custom and crds. The contenders are objects and text
// (this provider, given HCL objects or JSON text), hashicorp, kubectl,
// floor-objects and floor-text. The floor is Terraform alone, holding the same
// values in terraform_data. WORKLOAD=checks runs apps as text three more times:
// without CRDs, with them, and with ten times the objects.
//
// WORKLOAD=linear changes one large object, at two sizes: the keys of a ConfigMap,
// the order and the values of a keyed list, and both as drift in YAML text. Its
// figures are those of the plan of that change and of its apply.
//
// # Method
//
// A cell is one workload and one contender: a first apply, then the median of
// three empty plans, or one plan if that takes 15 s or more.
//
// Each workload has a new cluster with 29 CRDs. They and the crds workload come
// from the bundles in CORPUS; without it they are generated at a like size, and
// the figures differ. Before each cell the previous one's objects are removed
// and the API server's caches are filled. Each timed command starts once the
// controllers are quiet. Deployments are paused, so no ReplicaSet or Pod
// competes for the processor.
//
// Requests are counted by the API server, in the metrics of a FlowSchema that
// matches only the contenders' account, so no proxy is in the way. CPU time and
// peak memory are the kernel's figures for the provider's processes alone.
//
// The checks keep their state in Terraform's http backend. The local one
// rewrites the whole state after each object, which at 3,000 objects costs
// Terraform far more than all else, and tells nothing about the provider.
package benchmark
