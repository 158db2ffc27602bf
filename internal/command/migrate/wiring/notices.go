package wiring

import (
	"maps"
	"slices"

	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// Notices returns what users have to know of the new providers.
func (w *Wiring) Notices() (notices []string) {
	for _, m := range w.all {
		for _, s := range slices.SortedFunc(maps.Keys(m.wants), compareSlots) {
			body := &source.Body{}
			if m.blocks[s] != nil {
				body = m.blocks[s].Body
			}
			if _, isOwn := m.ownConnection(s); isOwn && s.family == kubectl && len(body.All("config_path", "config_paths", "load_config_file")) == 0 {
				notices = append(notices, "kubectl read KUBECONFIG or ~/.kube/config by itself, and this provider does not. "+
					"Unless KUBE_CONFIG_PATH is set, give the provider "+m.reference(m.aliases[s])+" a config_path.")
			}
		}
		for _, call := range m.Calls {
			if child := w.modules[call.Child]; !m.IsRemote && (child == nil || child.IsRemote) {
				notices = append(notices, remoteNotice(m, call, child)...)
			}
		}
	}
	return slices.Compact(notices)
}

func remoteNotice(m *module, call *source.Call, child *module) []string {
	about := source.Place(call.Range) + ": module." + call.Labels[0] + " is remote, and stays as it is. "
	uses := func(family family) bool { return child.needs[family] }
	switch {
	case child == nil && slices.ContainsFunc(oldFamilies, func(family family) bool { return m.keeps[family] }):
		return []string{about + "It is not installed, so the old providers stay in case it uses them."}
	case child == nil:
		return []string{about + "It keeps whichever providers it uses."}
	case slices.ContainsFunc(oldFamilies, uses):
		return []string{about + "It keeps its old providers."}
	}
	return nil
}
