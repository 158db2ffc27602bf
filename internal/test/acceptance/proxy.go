package acceptance

import (
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/testcluster"
)

// Proxy sends the provider's requests through a new proxy, which records them
// and can break them. It leaves kubectl alone.
func (w *Workspace) Proxy() *faultproxy.Proxy {
	w.tb.Helper()
	proxy := faultproxy.Start(w.tb, w.Cluster)
	w.proxyURL = proxy.URL
	w.Connect(testcluster.Access{URL: proxy.URL})
	return proxy
}
