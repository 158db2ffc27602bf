package acceptance

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
)

// Each way has a provider block of its own, so that one apply tries them all.
const waysToConnect = `
variable "host" {}
variable "ca" {}
variable "token" {}
variable "proxy" {}

provider "kubernetes" {
  alias                  = "script"
  config_path            = ""
  host                   = var.host
  cluster_ca_certificate = var.ca
  exec {
    api_version = "client.authentication.k8s.io/v1"
    command     = "${path.module}/login.sh"
  }
}
provider "kubernetes" {
  alias       = "proxy"
  config_path = ""
  host        = var.proxy
}
provider "kubernetes" {
  alias                  = "pod"
  token                  = var.token
  cluster_ca_certificate = var.ca
}
`

func TestConnectionsOfHashicorpKubernetesWork(t *testing.T) {
	t.Parallel()
	ForEachCLIGivenTime(t, func(t *testing.T, cli CLI) {
		w := NewWorkspace(t, cli, SharedCluster(t))
		server, err := url.Parse(w.Cluster.URL)
		check(t, err)
		w.Setenv("KUBE_CONFIG_PATH", "")
		w.Setenv("KUBERNETES_SERVICE_HOST", server.Hostname())
		w.Setenv("KUBERNETES_SERVICE_PORT", server.Port())
		w.Var("host", server.Host)
		w.Var("ca", string(w.Cluster.CA.PEM))
		w.Var("token", w.Cluster.Token)
		w.Var("proxy", startKubectlProxy(t, w))
		credential := fmt.Sprintf(`{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q}}`, w.Cluster.Token)
		w.Write("login.sh", "#!/bin/sh\necho '"+credential+"'\n")
		check(t, os.Chmod(w.Path("login.sh"), 0o700))

		w.Config(waysToConnect)
		for _, way := range []string{"script", "proxy", "pod"} {
			w.Write(way+".tf", fmt.Sprintf(`resource "kubernetes_manifest" %[1]q {
			  provider = kubernetes.%[1]s
			  manifest = { apiVersion = "v1", kind = "Secret", metadata = { name = %[1]q, namespace = var.ns } }
			}`, way))
		}
		w.Apply()
		w.Kubectl("get", "secret", "script", "proxy", "pod")
	})
}

// startKubectlProxy returns the address, without a scheme, at which the proxy serves until the test ends.
func startKubectlProxy(t *testing.T, w *Workspace) string {
	proxy := w.Command("kubectl", "proxy", "--port=0")
	out, err := proxy.StdoutPipe()
	check(t, err)
	check(t, proxy.Start())
	t.Cleanup(func() { _ = proxy.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(strings.TrimPrefix(line, "Starting to serve on"))
}
