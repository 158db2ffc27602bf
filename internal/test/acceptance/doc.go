// Package acceptance tests the provider as its users meet it: through the real
// Terraform and OpenTofu, against a real cluster.
//
// Most tests are stories. What is better said in Go uses a [Workspace], which
// is also what a story's commands drive. So do the packages faults, histories
// and docs beside this one.
//
// # Stories
//
// A story is a [testscript] file, testdata/TOPIC/NAME.txtar: commands, then the
// files they use. Each runs in parallel with the others on one cluster, in an
// initialised root module. To run one:
//
//	make acceptance RUN=TestStories/terraform/TOPIC/NAME
//
// A story has a namespace of its own: $NS in commands and files, var.ns in HCL.
// Whatever it creates outside that namespace has $NS in its name.
//
// "make test-all" runs every story on both CLIs. "make test" runs those that
// testdata/quick.txt lists, and gives OpenTofu only the ones among them that have
// a comment line that begins "# The CLIs differ".
//
// These commands run the CLI. With ! in front, tf, plan, apply and destroy must fail.
//
//	tf ARG...               any command of the CLI
//	plan [ARG...]
//	apply [ARG...]
//	destroy [ARG...]
//	no-changes [ARG...]     the plan is empty
//	has-changes [ARG...]    the plan is not
//	converge                apply, then no-changes
//	use SOURCE [VERSION]    switch to that provider, ours being $PROVIDER, and init
//	var NAME VALUE          set an input variable
//
// These check the outcome.
//
//	prints REGEXP           the last command above printed this, in any case, with white space folded
//	hides REGEXP            it did not
//	output NAME WANT        a root output
//	state [ADDRESS...]      the state holds exactly these
//	never-stored REGEXP     the state does not hold this, not even its private part
//	in-plan FILE REGEXP     the saved plan holds this; with ! in front, no part of it does
//	live [-n NAMESPACE] [-base64] OBJECT JSONPATH WANT
//	absent OBJECT           the cluster has no such object, or none of that kind
//
// After a command that must fail, a prints has to name the cause: its pattern must
// match the error, and more of it than the object's name or the quoted configuration.
// Any test fails if a CLI prints "inconsistent" or "bug in the provider".
//
// These act on the cluster and around it.
//
//	kubectl ARG...          as the administrator, in $NS; check it with stdout
//	remember NAME [OBJECT JSONPATH]
//	                        set $NAME to a live value, or else to the last stdout
//	widgets [-status] FILE  define the kind Widget of $NS.example.com/v1, $WIDGET
//	                        to kubectl, by the OpenAPI schema in FILE
//	normalise-widgets       start a webhook that rewrites them, see normaliseWidget
//	login ACCOUNT           the provider connects as that service account of $NS
//	disconnect              the provider connects to $NOWHERE, where nothing listens
//	reconnect               the provider connects as the administrator again
//	kubelet [NAMESPACE]     start a [Kubelet], which ends the Pods of Jobs and readies the others
//	ran [JOB@IMAGE...]      exactly these have run since the last ran, see [Kubelet.Ran]
//	start-vault             start a Vault, and point its CLI and provider at it
//
// All of testscript's own commands work too. $SERVER is the API server's URL, and
// $PROGRAM the provider's binary.
//
// # Waiting
//
// A story waits for events and not for the clock, so that it passes on a busy
// machine. To play a controller while the CLI waits, put the CLI in the background:
// "exec $TF apply -auto-approve &", and later "wait". In between, "kubectl wait"
// waits for the cluster, and this command for the provider:
//
//	await-log REGEXP        until the log at $TF_LOG_PATH holds this; it then empties the log
//
// To have a wait fail, press Ctrl-C once it has begun:
//
//	env TF_LOG_PROVIDER=INFO TF_LOG_PATH=$WORK/log
//	! exec $TF apply -auto-approve &
//	await-log 'Waiting for data.receipt'
//	kill -INT
//	wait
//	prints 'stopped waiting for data.receipt'
//
// Only a story about a timeout lets one run out. It sets that timeout to
// $SHORT_TIMEOUT, which works in commands and files.
//
// # Conditions
//
// A story that needs what not every run has begins with a line such as
// "[!functions] skip". The conditions are terraform, tofu, the [Feature] names,
// admission-policies, which Kubernetes has from 1.30, lost-answers, and peers, for
// Vault and other providers, which "make test-all" supplies.
package acceptance
