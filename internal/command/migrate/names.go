package migrate

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/migrate/source"
)

var versionInType = regexp.MustCompile(`_v\d(beta\d)?`)

// candidates returns the names that would suit a counterpart, the shortest first: the old name, then that behind
// the old type without its version, and then with it.
func (move *move) candidates() []string {
	_, oldType, _ := strings.Cut(move.block.Labels[0], "_")
	name := move.block.Labels[1]
	if move.Type == "local" {
		return []string{name + "_documents", name + "_" + oldType}
	}
	names := slices.Compact([]string{name, versionInType.ReplaceAllString(oldType, "") + "_" + name, oldType + "_" + name})
	if move.block.File.Module.IsLinked && move.Type == "kubernetes_manifest" {
		return names[len(names)-1:] // A shared file cannot go by what else each of its modules has.
	}
	return names
}

// assignNames gives each counterpart the first of its candidates that is free and that no other could take,
// or else its last. So names do not depend on the order of the blocks.
func assignNames(module *source.Module, moves []*move) error {
	taken, wanted := takenIn(module), map[string]int{}
	for _, move := range moves {
		for _, name := range move.candidates() {
			wanted[move.Type+"."+name]++
		}
	}
	for _, move := range moves {
		if move.Type == "" {
			continue
		}
		candidates := move.candidates()
		move.Name = candidates[len(candidates)-1]
		isFree := func(name string) bool { return taken[move.Type+"."+name] == nil && wanted[move.Type+"."+name] == 1 }
		if at := slices.IndexFunc(candidates, isFree); at >= 0 {
			move.Name = candidates[at]
		}
		address := move.Type + "." + move.Name
		if holder := taken[address]; holder != nil {
			return source.Problemf(move.block.Range, "%s would become %s, and that name is taken at %s. Rename one of the two, with a moved block",
				move.block.Address(), address, source.Place(holder.Range))
		}
		taken[address] = move.block.Entry
	}
	return nil
}

// takenIn returns the addresses that a module has, or says that it once had.
func takenIn(module *source.Module) map[string]*source.Entry {
	taken := map[string]*source.Entry{}
	for _, block := range module.Blocks {
		taken[block.Address()] = block.Entry
		if from := block.Body.Value("from"); from != nil && (block.Name == "moved" || block.Name == "removed") {
			address, _, _ := strings.Cut(from.Compact(), "[")
			taken[address] = block.Entry
		}
		if block.Name == "locals" {
			for _, entry := range block.Body.Entries {
				taken["local."+entry.Name] = entry
			}
		}
	}
	return taken
}
