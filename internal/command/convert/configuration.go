package convert

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A configuration finds the blocks of the resources in a state. It only serves comments, so what it
// cannot read counts as absent.
type configuration struct {
	// folders has each module's folder, by its call's names joined with dots.
	folders map[string]string
	// bodies has the resource blocks of the modules read so far, by module and then by address.
	bodies map[string]map[string][]body
}

// A body is that of a resource block, with the text of its file.
type body struct {
	*hclsyntax.Body
	text []byte
}

// newConfiguration takes the root module's folder. The others are in the list that init has left there.
func newConfiguration(root string) *configuration {
	c := &configuration{folders: map[string]string{"": root}, bodies: map[string]map[string][]body{}}
	inRoot := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(root, path)
	}
	var installed struct{ Modules []struct{ Key, Dir string } }
	dataFolder := inRoot(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	data, _ := os.ReadFile(filepath.Join(dataFolder, "modules", "modules.json"))
	if json.Unmarshal(data, &installed) == nil {
		for _, module := range installed.Modules {
			c.folders[module.Key] = inRoot(module.Dir)
		}
	}
	return c
}

// bodiesOf returns a resource's block, and those that override it.
func (c *configuration) bodiesOf(r *stateResource) []body {
	var calls []string
	for pair := range slices.Chunk(strings.Split(withoutKeys(r.module), "."), 2) {
		calls = append(calls, pair[1:]...)
	}
	module := strings.Join(calls, ".")
	if folder, isInstalled := c.folders[module]; isInstalled && c.bodies[module] == nil {
		c.bodies[module] = readBodies(folder)
	}
	return c.bodies[module][r.addressIn(r.module)]
}

func readBodies(folder string) map[string][]body {
	bodies := map[string][]body{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension != ".tf" && extension != ".tofu" {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		file, faults := hclsyntax.ParseConfig(text, entry.Name(), hcl.InitialPos)
		top, isNative := file.Body.(*hclsyntax.Body)
		if faults.HasErrors() || !isNative {
			continue
		}
		for _, block := range top.Blocks {
			if address := strings.Join(block.Labels, "."); block.Type == "resource" {
				bodies[address] = append(bodies[address], body{block.Body, text})
			}
		}
	}
	return bodies
}
