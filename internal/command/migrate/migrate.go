// Package migrate rewrites Terraform modules that use hashicorp/kubernetes, hashicorp/helm or kubectl for this
// provider, with their expressions and comments. It reads no state and no cluster. [Run] is its command line.
//
// Three packages do the parts: source reads and edits files, counterpart translates one block, and wiring connects
// the modules to their providers. This one decides which blocks migrate, and what they are called.
package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/counterpart"
	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/command/migrate/wiring"
)

const movedFile = "moved.tf"

// A Result is a migration that has not been written yet.
type Result struct {
	Changes []source.Change
	// Migrated counts the resources and data sources that now use this provider.
	Migrated int
	// Stays names each that does not, with its place and the reason.
	Stays []string
	// Notices are what else users have to know.
	Notices []string
}

// Migrate works out the changes to some folders and to the local modules that they call. The address is this provider's source.
func Migrate(folders []string, address string) (Result, error) {
	var disputed []string
	for {
		tree, err := source.Load(folders, disputed)
		if err != nil {
			return Result{}, err
		}
		m := &migration{wiring: wiring.New(tree, address), byBlock: map[*source.Block]*move{}}
		if err := m.run(tree); err != nil {
			return Result{}, err
		}
		changes, more, err := tree.Changes()
		if m.Changes, disputed = changes, append(disputed, more...); err != nil || len(more) == 0 {
			return m.Result, err
		}
	}
}

// A migration is one attempt at a tree.
type migration struct {
	Result
	wiring *wiring.Wiring
	// moves has those of each module together, in the order of its files.
	moves   []*move
	byBlock map[*source.Block]*move
}

// A move is an old block on its way to its counterpart.
type move struct {
	*counterpart.Counterpart
	counterpart.Placement
	block *source.Block
}

func (m *migration) run(tree *source.Tree) error {
	imports := importsIn(tree)
	for _, module := range slices.Backward(tree.Modules) {
		first := len(m.moves)
		if m.choose(module, imports[module]); len(m.moves) > first {
			if err := assignNames(module, m.moves[first:]); err != nil {
				return err
			}
		}
	}
	if err := m.wiring.Connect(func(block *source.Block) bool { return m.byBlock[block] != nil }); err != nil {
		return err
	}
	for _, move := range m.moves {
		move.Provider, move.Alias = m.wiring.Provider(move.block)
		move.Redirect(move.Placement)
	}
	for _, move := range m.moves {
		if err := move.rewrite(); err != nil {
			return err
		}
	}
	m.Migrated, m.Notices = len(m.moves), append(m.wiring.Notices(), m.notices()...)
	return m.wiring.Rewrite()
}

// choose finds the blocks of a module that can migrate, and names the others.
func (m *migration) choose(module *source.Module, imports map[string]*source.Block) {
	if module.IsRemote {
		return
	}
	references, inFixedFile := module.References(), map[string]*source.Block{}
	for _, block := range module.Blocks {
		if block.File.Fixed != "" {
			inFixedFile[block.Address()] = block
		}
	}
	for _, block := range module.Blocks {
		if !m.wiring.IsOld(block) {
			continue
		}
		move := &move{block: block, Placement: counterpart.Placement{References: references[block.Address()]}}
		if err := cmp.Or(whyFixed(inFixedFile[block.Address()]), m.wiring.Check(block), move.check(imports[block.Address()])); err != nil {
			m.Stays = append(m.Stays, describe(block, err))
			continue
		}
		m.moves, m.byBlock[block] = append(m.moves, move), move
	}
	for _, file := range module.Files {
		file.DiscardEdits() // The trials have left some.
	}
}

func whyFixed(block *source.Block) error {
	if block == nil {
		return nil
	}
	return source.Problemf(block.Range, "it is declared in %s, which %s", block.File.Path, block.File.Fixed)
}

// check finds the counterpart, and tries it on all references. importer is the import block that names the old one, or nil.
func (move *move) check(importer *source.Block) (err error) {
	if move.Counterpart, err = counterpart.Of(move.block); err != nil {
		return err
	}
	if importer != nil && move.Type != "" {
		return source.Problemf(importer.Range, "an import block names it. Remove that once it has been applied, and migrate again")
	}
	for _, reference := range move.References {
		if err := move.Check(reference); err != nil {
			return err
		}
	}
	return nil
}

func (move *move) rewrite() error {
	if move.Rewrite(move.Placement); !move.HasState() {
		return nil
	}
	return move.block.File.Module.Append(movedFile,
		hcltext.Block("moved", hcltext.Set("from", move.block.Address()), hcltext.Set("to", move.Type+"."+move.Name)))
}

func describe(block *source.Block, why error) string {
	place, reason := source.Place(block.Range), why.Error()
	if problem, isProblem := errors.AsType[*source.Problem](why); isProblem {
		if reason = problem.Reason; source.Place(problem.At) != place {
			reason += " (" + source.Place(problem.At) + ")"
		}
	}
	return fmt.Sprintf("%s: %s: %s", place, block.Address(), reason)
}

// importsIn returns the import blocks of a tree, by the module and the address of the resource that each names.
func importsIn(tree *source.Tree) map[*source.Module]map[string]*source.Block {
	imports := map[*source.Module]map[string]*source.Block{}
	for _, module := range tree.Modules {
		imports[module] = map[string]*source.Block{}
		for _, block := range module.Blocks {
			if to := block.Body.Value("to"); block.Name == "import" && to != nil {
				if target, address := module.Find(to); target != nil {
					imports[target][address] = block
				}
			}
		}
	}
	return imports
}

// consequences are what changes for the users of some old types, although no object does.
var consequences = []struct {
	prefixes []string
	notice   string
}{
	{[]string{"kubernetes_namespace"},
		"Destroying a Namespace with others' volume claims in it now needs allow_data_loss = true."},
	{[]string{"kubernetes_persistent_volume", "kubernetes_stateful_set"},
		"A change that would replace a volume, a claim or a StatefulSet with claims now fails until you consent to it."},
	{[]string{"kubernetes_default_service_account"},
		"Destroying the resource of a default service account now removes its fields, and leaves the account."},
	{[]string{"kubectl_manifest"},
		`kubectl_manifest took over an object that it found. Creating one that exists now needs ownership = "adopt".`},
	{[]string{"helm_release"},
		"The apply takes each release over from Helm, so that the helm program no longer lists it."},
}

func (m *migration) notices() (notices []string) {
	for _, consequence := range consequences {
		applies := func(move *move) bool {
			return slices.ContainsFunc(consequence.prefixes, func(prefix string) bool { return strings.HasPrefix(move.block.Address(), prefix) })
		}
		if slices.ContainsFunc(m.moves, applies) {
			notices = append(notices, consequence.notice)
		}
	}
	if slices.ContainsFunc(m.moves, func(move *move) bool { return len(move.block.Body.All("data_wo", "binary_data_wo")) > 0 }) {
		notices = append(notices, "The apply sends a Secret's write-only values once more. Give it the ones that the cluster has.")
	}
	for _, move := range m.moves {
		if tests := move.block.File.Module.Tests; tests != nil {
			return append(notices, "Tests such as "+tests[0]+" are not rewritten. Give them the new addresses and providers.")
		}
	}
	return notices
}
