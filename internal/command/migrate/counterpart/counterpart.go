// Package counterpart says what one block of hashicorp/kubernetes, hashicorp/helm or kubectl becomes in this
// provider, and what becomes of the references to it. It knows nothing of other blocks.
package counterpart

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// The types of this provider that blocks become.
const (
	manifestType  = "kubernetes_manifest"
	bundleType    = "kubernetes_bundle"
	resourceType  = "data.kubernetes_resource"
	resourcesType = "data.kubernetes_resources"
	localType     = "local"
)

// A Counterpart is what takes the place of a block.
type Counterpart struct {
	// Type is the new address without its name. It is empty if this provider has the block's type, and its address stays.
	Type string

	block *source.Block
	// write fills a draft from the entries that are not Terraform's own.
	write func(d *draft, own *source.Body)
	// read translates the steps behind one instance.
	read func(steps []source.Step) (reading, bool)
	// ignore translates an item of ignore_changes.
	ignore func(d *draft, steps []source.Step) (path string)
	// allows returns a problem if the reference may not stand where it does. It may be nil.
	allows func(source.Reference) error
}

// Of returns the counterpart of a resource, a data source or an ephemeral resource, or why it has none.
func Of(block *source.Block) (*Counterpart, error) {
	c := lookUp(block)
	if c == nil {
		return nil, source.Problemf(block.Range, "this provider has nothing of its type")
	}
	c.block = block
	_, err := c.draft(Placement{})
	return c, cmp.Or(err, block.CheckIterators())
}

func lookUp(block *source.Block) *Counterpart {
	name := block.Labels[0]
	fullName := strings.TrimSuffix(block.Address(), "."+block.Labels[1])
	ref, isTyped := kinds.Typed(name)
	switch {
	case slices.Contains(sharedTypes, fullName):
		return shared(block)
	case others[fullName] != nil:
		return others[fullName](block)
	case !isTyped || name == "kubernetes_ingress": // That one has the fields of a version which no cluster serves.
		return nil
	case block.Name == "resource":
		return typedResource(block, ref)
	case block.Name == "data":
		return typedData(block, ref)
	}
	return nil
}

// others are the types that follow no rule.
var others = map[string]func(*source.Block) *Counterpart{
	"helm_release":                          release,
	"kubectl_manifest":                      kubectlManifest,
	"kubernetes_annotations":                patchOf(annotations),
	"kubernetes_config_map_v1_data":         dataPatch("ConfigMap"),
	"kubernetes_default_service_account":    defaultAccount,
	"kubernetes_default_service_account_v1": defaultAccount,
	"kubernetes_env":                        patchOf(environment),
	"kubernetes_labels":                     patchOf(labels),
	"kubernetes_node_taint":                 patchOf(taints),
	"kubernetes_secret_v1_data":             dataPatch("Secret"),
	"data.kubectl_file_documents":           documentsOf(fileDocuments),
	"data.kubectl_path_documents":           documentsOf(pathDocuments),
	"data.kubernetes_all_namespaces":        allNamespaces,
	"data.kubernetes_nodes":                 nodes,
}

// HasState reports whether the block needs a moved block.
func (c *Counterpart) HasState() bool { return c.Type == manifestType || c.Type == bundleType }

// A Placement is what the rest of the module decides about a counterpart.
type Placement struct {
	Name string
	// Provider is the module's name for this provider, and Alias that of the block's configuration.
	Provider, Alias string
	References      []source.Reference
}

// Check returns a problem if a reference to the block cannot be rewritten.
func (c *Counterpart) Check(reference source.Reference) error {
	_, err := c.translate(reference)
	return err
}

// Redirect rewrites the references to the block. That comes before any block is rewritten, since those hold references.
func (c *Counterpart) Redirect(p Placement) {
	for _, reference := range p.References {
		c.redirect(reference, c.Type+"."+p.Name)
	}
}

// Rewrite puts the counterpart in the place of the block.
func (c *Counterpart) Rewrite(p Placement) {
	d, _ := c.draft(p) // Of has found no problem.
	if c.Type == "" {
		d.amend()
		return
	}
	c.block.File.Replace(c.block.Range, d.text())
}

// objectFields returns the value of object_fields. It is nil if object has by default all that is read.
func (c *Counterpart) objectFields(references []source.Reference) (fields tree.Paths) {
	isNeeded := false
	for _, reference := range references {
		r, _ := c.translate(reference)
		if isNeeded = isNeeded || r.isHidden; r.field != nil && !alwaysInObject.Cover(r.field) && !fields.Cover(r.field) {
			fields = append(slices.DeleteFunc(fields, r.field.Covers), r.field)
		}
	}
	if !isNeeded {
		return nil
	}
	return fields
}

var alwaysInObject = tree.Paths{tree.At("apiVersion"), tree.At("kind"), kinds.NamePath, kinds.NamespacePath, kinds.UIDPath}
