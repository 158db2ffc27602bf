package testcluster

import (
	"context"
	"net/http"
	"strconv"
)

func (c *Cluster) etcdURL() string {
	return "http://" + Loopback(c.ports.etcdClient)
}

func (c *Cluster) startEtcd(ctx context.Context) (err error) {
	peer := "http://" + Loopback(c.ports.etcdPeer)
	c.etcd, err = StartProcess(c.dir, "etcd",
		"--data-dir="+c.path("etcd"),
		"--listen-client-urls="+c.etcdURL(),
		"--advertise-client-urls="+c.etcdURL(),
		"--listen-peer-urls="+peer,
		"--initial-advertise-peer-urls="+peer,
		"--initial-cluster=default="+peer,
		"--unsafe-no-fsync", // The data dies with the cluster.
	)
	if err != nil {
		return err
	}
	return c.etcd.AwaitOK(ctx, http.DefaultClient, c.etcdURL()+"/health")
}

// StartAPIServer undoes [Cluster.StopAPIServer], and returns once the server is ready.
func (c *Cluster) StartAPIServer(ctx context.Context) (err error) {
	c.apiServer, err = StartProcess(c.dir, "kube-apiserver",
		"--etcd-servers="+c.etcdURL(),
		"--secure-port="+strconv.Itoa(c.ports.apiServer),
		"--tls-cert-file="+c.path(serverCertFile),
		"--tls-private-key-file="+c.path(serverKeyFile),
		"--client-ca-file="+c.path(caFile),
		"--token-auth-file="+c.path(tokenFile),
		"--service-account-issuer="+c.URL,
		"--service-account-key-file="+c.path(accountKeyFile),
		"--service-account-signing-key-file="+c.path(accountKeyFile),
		"--authorization-mode=RBAC",
		"--allow-privileged",
		// With these, a webhook or APIService that names a Service resolves to
		// its endpoints, of which there are none, so nothing dials off the machine.
		"--bind-address=127.0.0.1",
		"--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none",
		"--service-cluster-ip-range=127.1.0.0/16",
		"--enable-aggregator-routing",
	)
	if err != nil {
		return err
	}
	return c.apiServer.AwaitOK(ctx, c.admin, c.URL+"/readyz")
}

func (c *Cluster) startControllers(ctx context.Context) (err error) {
	c.controllers, err = StartProcess(c.dir, "kube-controller-manager",
		"--kubeconfig="+c.Kubeconfig,
		"--secure-port=0",
		"--leader-elect=false",
		"--service-account-private-key-file="+c.path(accountKeyFile),
		"--root-ca-file="+c.path(caFile),
		// The default of 20 requests a second makes deleting a namespace slow.
		"--kube-api-qps=500",
		"--kube-api-burst=1000",
		// By default it creates a folder under /usr.
		"--flex-volume-plugin-dir="+c.path("volume-plugins"),
	)
	if err != nil {
		return err
	}
	// It serves no health check without a port; this account is its first work.
	return c.controllers.AwaitOK(ctx, c.admin, c.URL+"/api/v1/namespaces/default/serviceaccounts/default")
}
