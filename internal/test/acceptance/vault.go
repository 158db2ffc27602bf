package acceptance

import (
	"crypto/rand"
	"net/http"

	"k8s.io/client-go/transport"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

// StartVault starts a Vault in development mode for this test, and points the
// vault command and provider at it.
func (w *Workspace) StartVault() {
	w.tb.Helper()
	port, err := testcluster.FreePort()
	check(w.tb, err)
	address, token := testcluster.Loopback(port), rand.Text()
	vault, err := testcluster.StartProcess(w.tb.TempDir(), "vault", "server",
		"-dev", "-dev-no-store-token", "-dev-root-token-id="+token, "-dev-listen-address="+address)
	check(w.tb, err)
	w.tb.Cleanup(vault.Stop)

	// Its health is good before the root token is, and the last step of its
	// start mounts secret/. Only a request that needs both shows that it is ready.
	client := &http.Client{Transport: transport.NewBearerAuthRoundTripper(token, http.DefaultTransport)}
	check(w.tb, vault.AwaitOK(w.tb.Context(), client, "http://"+address+"/v1/sys/mounts/secret"))
	w.Setenv("VAULT_ADDR", "http://"+address)
	w.Setenv("VAULT_TOKEN", token)
}
