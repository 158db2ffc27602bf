package acceptance

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// StateFileName is the file of a workspace's state.
const StateFileName = "terraform.tfstate"

// stateFile is what the tests read of a local state, which spares them a run of the CLI.
type stateFile struct {
	Outputs   map[string]struct{ Value json.RawMessage }
	Resources []storedResource
}

type storedResource struct {
	Module, Mode, Type, Name string
	Instances                []storedInstance
}

type storedInstance struct {
	Key     any `json:"index_key"`
	Private []byte
}

// Output returns a root output that is a string, number or bool.
func (w *Workspace) Output(name string) string {
	w.tb.Helper()
	stored := w.readState().Outputs[name].Value
	if stored == nil {
		w.tb.Fatalf("the state has no output %q", name)
	}
	var value any
	check(w.tb, json.Unmarshal(stored, &value))
	switch value := value.(type) {
	case string:
		return value
	case float64, bool:
	default:
		w.tb.Fatalf("the output %q is no string, number or bool: %s", name, stored)
	}
	return string(stored)
}

// State returns the addresses in the state, sorted. There are none before the first apply.
func (w *Workspace) State() []string {
	w.tb.Helper()
	var addresses []string
	for _, resource := range w.readState().Resources {
		for _, instance := range resource.Instances {
			addresses = append(addresses, resource.address(instance))
		}
	}
	slices.Sort(addresses)
	// A deposed object has the address of its successor.
	return slices.Compact(addresses)
}

func (w *Workspace) readState() (state stateFile) {
	w.tb.Helper()
	text, err := os.ReadFile(w.Path(StateFileName))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		return state
	}
	check(w.tb, err)
	check(w.tb, json.Unmarshal(text, &state))
	return state
}

// withPrivateParts returns the text of a state, followed by what it holds in base64 for the provider.
func (w *Workspace) withPrivateParts(text []byte) string {
	w.tb.Helper()
	var state stateFile
	check(w.tb, json.Unmarshal(text, &state))
	parts := [][]byte{text}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			parts = append(parts, instance.Private)
		}
	}
	return string(bytes.Join(parts, []byte("\n")))
}

// unpackPlan returns all that a saved plan holds. It is a zip file of the changes,
// the configuration, and the states before and after the refresh.
func (w *Workspace) unpackPlan(name string) string {
	w.tb.Helper()
	archive, err := zip.OpenReader(w.Path(name))
	check(w.tb, err)
	defer archive.Close()
	var parts []string
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		check(w.tb, err)
		if strings.HasPrefix(file.Name, "tfstate") {
			parts = append(parts, w.withPrivateParts(content))
		} else {
			parts = append(parts, string(content))
		}
	}
	return strings.Join(parts, "\n")
}

func (r storedResource) address(instance storedInstance) string {
	address := r.Type + "." + r.Name
	if r.Mode != "managed" {
		address = r.Mode + "." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	if instance.Key != nil {
		address += fmt.Sprintf("[%#v]", instance.Key)
	}
	return address
}

// Inventory returns the names of the objects that the private state of any bundle lists.
func (w *Workspace) Inventory() (names []string) {
	for _, resource := range w.readState().Resources {
		for _, instance := range resource.Instances {
			var memory struct{ Inventory map[string]json.RawMessage }
			if resource.Type == "kubernetes_bundle" {
				check(w.tb, json.Unmarshal(instance.Private, &memory))
			}
			for key := range memory.Inventory {
				names = append(names, path.Base(key))
			}
		}
	}
	return names
}
