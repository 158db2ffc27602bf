package testcluster

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"
)

const (
	caFile         = "ca.crt"
	serverCertFile = "server.crt"
	serverKeyFile  = "server.key"
	accountKeyFile = "service-accounts.key"
	tokenFile      = "tokens.csv"
)

// Access is what a kubeconfig says. What is left empty is the administrator's.
type Access struct {
	// URL may be a proxy's, with a certificate from the cluster's CA.
	URL       string
	Token     string
	Namespace string
}

// WriteKubeconfig writes a kubeconfig that trusts the cluster's CA.
func (c *Cluster) WriteKubeconfig(path string, access Access) error {
	const name = "test"
	return clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{name: {Server: cmp.Or(access.URL, c.URL), CertificateAuthorityData: c.CA.PEM}},
		AuthInfos:      map[string]*api.AuthInfo{name: {Token: cmp.Or(access.Token, c.Token)}},
		Contexts:       map[string]*api.Context{name: {Cluster: name, AuthInfo: name, Namespace: access.Namespace}},
		CurrentContext: name,
	}, path)
}

func (c *Cluster) writeCredentials() (err error) {
	if c.CA, err = NewAuthority(); err != nil {
		return err
	}
	server, err := c.CA.Issue("kube-apiserver")
	if err != nil {
		return err
	}
	accountKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	c.Token, c.Kubeconfig = rand.Text(), c.path("kubeconfig")
	for name, content := range map[string][]byte{
		caFile:         c.CA.PEM,
		serverCertFile: server.Cert,
		serverKeyFile:  server.Key,
		accountKeyFile: accountKey,
		tokenFile:      fmt.Appendf(nil, "%s,admin,admin,system:masters\n", c.Token),
	} {
		if err := os.WriteFile(c.path(name), content, 0o600); err != nil {
			return err
		}
	}
	return c.WriteKubeconfig(c.Kubeconfig, Access{})
}
