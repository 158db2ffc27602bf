package wiring

import (
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// A connection is what a provider block says, in this provider's terms.
type connection struct {
	// cluster are the entries that choose a cluster and a login. others are the rest that carry over.
	cluster, others []*source.Entry
	// registries are Helm's logins, and dropped what has no meaning here.
	registries, dropped []*source.Entry
	// problem is why the block has no counterpart, or nil.
	problem error
}

var (
	notCluster = []string{"experiments", "ignore_annotations", "ignore_labels"}
	notCarried = []string{"alias", "version"}
)

func readConnection(block *source.Block, family family) (c connection) {
	body := block.Body.Without(notCarried...)
	switch family {
	case helm:
		c = readHelm(body)
	case kubectl:
		unused := []string{"apply_retry_count"}
		if body.Value("load_config_file").Is("false", `"false"`) {
			unused = append(unused, "config_path", "config_paths")
		}
		c.cluster, c.dropped = body.Without(append(unused, "load_config_file")...).Entries, body.All(unused...)
	default:
		c.cluster, c.others = body.Without(notCluster...).Entries, body.All(notCluster...)
	}
	if forEach := body.Get("for_each"); forEach != nil {
		c.problem = source.Problemf(forEach.Range, "its provider block has for_each")
	}
	return c
}

// readHelm takes the blocks of hashicorp/helm 2, and the objects of 3.
func readHelm(body *source.Body) (c connection) {
	c.registries, c.dropped = body.All("registry", "registries"), body.Without("kubernetes", "registry", "registries").Entries
	if driver := body.Value("helm_driver"); driver != nil && !driver.Is(`"secret"`, `"secrets"`) {
		c.problem = source.Problemf(driver.Node.Range(), "a bundle takes over only a release whose record is a Secret")
	}
	for _, entry := range body.All("kubernetes") {
		blocks, isSpelledOut := entry.Blocks()
		if !isSpelledOut || entry.ForEach != nil {
			c.problem = source.Problemf(entry.Range, "the connection of its provider is not spelled out")
		} else if len(blocks) > 0 {
			c.cluster = blocks[0].Body.Entries
		}
	}
	for _, entry := range c.cluster {
		if _, isSpelledOut := entry.Blocks(); entry.Name == "exec" && !isSpelledOut {
			c.problem = source.Problemf(entry.Range, "the exec of its provider is not spelled out")
		}
	}
	return c
}

// fingerprint is equal for entries that are written alike, in any order and layout.
func fingerprint(entries []*source.Entry) string {
	var parts []string
	for _, entry := range entries {
		part := entry.Name + "="
		if blocks, isBlock := entry.Blocks(); isBlock && len(blocks) == 1 {
			part += "{" + fingerprint(blocks[0].Body.Entries) + "}"
		} else {
			part += entry.Value.Compact()
		}
		if entry.ForEach != nil {
			part += " for " + entry.ForEach.Compact()
		}
		parts = append(parts, part)
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// items returns the arguments and blocks of the connection itself.
func (c connection) items() (items []hcltext.Item) {
	for _, entry := range slices.Concat(c.cluster, c.others) {
		if blocks, _ := entry.Blocks(); entry.Name == "exec" && entry.Value != nil {
			for _, block := range blocks {
				items = append(items, block.With(hcltext.Block("exec", block.Body.Items()...)))
			}
		} else {
			items = append(items, entry.Item())
		}
	}
	return items
}

// extras returns what the connection adds to a block, even to one that it is merged into.
func (c connection) extras() (items []hcltext.Item) {
	const name = "chart_repository"
	for _, entry := range c.registries {
		blocks, isSpelledOut := entry.Blocks()
		if !isSpelledOut {
			login := hcltext.Block("content", hcltext.Set("url", name+".value.url"),
				hcltext.Set("username", name+".value.username"), hcltext.Set("password", name+".value.password"))
			items = append(items, entry.With(hcltext.Block(`dynamic "`+name+`"`, hcltext.Set("for_each", entry.Value.Text()), hcltext.Item{Text: login})).Spaced())
		}
		for _, block := range blocks {
			items = append(items, block.With(block.Retyped(name)).Spaced())
		}
	}
	for _, entry := range c.dropped {
		items = append(items, hcltext.Item{Above: []string{"# " + entry.Name + " is dropped: it has no meaning for this provider."}})
	}
	return items
}
