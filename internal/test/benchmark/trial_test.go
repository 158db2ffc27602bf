package benchmark

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"
)

const (
	// An empty plan is run again until there are mostPlans of them, or they have taken enoughPlanning together.
	mostPlans      = 3
	enoughPlanning = 3 * time.Second
	// oneChange is the cell in which one object of a large bundle changes.
	oneChange = "one-change"
)

// runTrial measures a first apply and the empty plans after it.
func (b *bench) runTrial(t *testing.T, s *site, load workload, c contender) {
	r := b.newRunner(t, s, load.name+"/"+c.name)
	objects := load.objects(t, r.Namespace, *scale)
	r.writeObjects(objects)
	// The local backend would write all of the state again after each of thousands of resources.
	if load.isLarge && !c.isKubectl() && c.name != asBundle.name {
		r.Write("backend.tf", serveState(t))
	}
	r.install(c)
	s.makeRoom(t, r.Namespace, load, objects)

	measured := result{objects: len(objects), applies: []cost{r.firstApply()}}
	if made := measured.applies[0].requests; made < len(objects) {
		t.Fatalf("the apply made %d requests for %d objects", made, len(objects))
	}
	s.awaitQuiet(t)
	for started := time.Now(); len(measured.plans) < mostPlans && time.Since(started) < enoughPlanning; {
		measured.plans = append(measured.plans, r.emptyPlan())
	}
	if !c.isKubectl() {
		measured.bytes = r.stateSize()
	}
	b.results.add(t, r.cell, measured)

	if load.isLarge && c.name == asBundle.name {
		r.cell = load.name + "/" + oneChange
		r.Write(installFile, strings.Replace(r.Read(installFile), `CACHE_SECONDS: "300"`, `CACHE_SECONDS: "60"`, 1))
		b.results.add(t, r.cell, r.change(len(objects)))
	}
}

func (r *runner) writeObjects(objects []json.RawMessage) {
	check(r.t, os.Mkdir(r.Path(objectsFolder), 0o700))
	documents := make([]string, len(objects))
	for i, object := range objects {
		r.Write(fmt.Sprintf("%s/%04d.json", objectsFolder, i), string(object))
		document, err := yaml.JSONToYAML(object)
		check(r.t, err)
		documents[i] = string(document)
	}
	r.Write(installFile, strings.Join(documents, "---\n"))
}

// firstApply includes the plan that a user would read before it.
func (r *runner) firstApply() cost {
	if !r.contender.isKubectl() {
		return r.terraform("apply", "-auto-approve")
	}
	const differs = 1
	return r.time("apply", func() time.Duration {
		return r.kubectl(differs, "diff", r.contender.diffFlags...) + r.kubectl(0, "apply")
	})
}

// emptyPlan ends the test if there is anything to change.
func (r *runner) emptyPlan() cost {
	if !r.contender.isKubectl() {
		return r.terraform("plan", "-detailed-exitcode")
	}
	return r.time("plan", func() time.Duration { return r.kubectl(0, "diff", r.contender.diffFlags...) })
}

// change measures the plan of what has changed, and the apply of that plan.
func (r *runner) change(objects int) result {
	plan, apply := r.terraform("plan", "-out=change.tfplan"), r.terraform("apply", "change.tfplan")
	if apply.writes == 0 {
		r.t.Fatal("the apply changed nothing")
	}
	return result{objects: objects, plans: []cost{plan}, applies: []cost{apply}}
}
