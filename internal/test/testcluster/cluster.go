// Package testcluster runs a real Kubernetes control plane on loopback: etcd,
// kube-apiserver and kube-controller-manager, as found on PATH.
//
// There is no scheduler and no kubelet, so a pod stays pending until a test
// writes its status.
package testcluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"k8s.io/client-go/rest"
)

// Cluster is a running control plane. Its fields are for reading.
type Cluster struct {
	// URL is the API server's address. It stays the same across a restart.
	URL string
	// Kubeconfig is the path of a file that gives an administrator's access.
	Kubeconfig string
	// Token is that administrator's bearer token.
	Token string
	// CA signs the API server's certificate, and the API server trusts the
	// client certificates that it issues.
	CA *Authority

	dir                          string
	ports                        ports
	admin                        *http.Client
	etcd, apiServer, controllers *Process
}

type ports struct{ etcdClient, etcdPeer, apiServer int }

// Start brings up an empty cluster and returns once its controllers work. The
// context bounds the start only; the cluster lives until [Cluster.Stop], or
// until this process ends.
func Start(ctx context.Context) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "testcluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir}
	steps := []func(context.Context) error{c.prepare, c.startEtcd, c.StartAPIServer, c.startControllers}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("starting a test cluster: %w", err), c.Stop())
		}
	}
	return c, nil
}

// Stop ends the cluster's processes and removes its files.
func (c *Cluster) Stop() error {
	for _, process := range []*Process{c.controllers, c.apiServer, c.etcd} {
		if process != nil {
			process.Stop()
		}
	}
	return os.RemoveAll(c.dir)
}

// StopAPIServer kills the API server as a crash would: connections break and
// new ones are refused. What it stored is kept.
func (c *Cluster) StopAPIServer() {
	c.apiServer.Stop()
}

// RestartAPIServer kills the API server and returns once its successor is ready.
func (c *Cluster) RestartAPIServer(ctx context.Context) error {
	c.StopAPIServer()
	return c.StartAPIServer(ctx)
}

// Config returns an administrator's connection, with no client-side rate limit.
func (c *Cluster) Config() *rest.Config {
	return &rest.Config{
		Host:            c.URL,
		BearerToken:     c.Token,
		TLSClientConfig: rest.TLSClientConfig{CAData: c.CA.PEM},
		QPS:             -1,
	}
}

func (c *Cluster) prepare(context.Context) (err error) {
	for _, port := range []*int{&c.ports.etcdClient, &c.ports.etcdPeer, &c.ports.apiServer} {
		if *port, err = FreePort(); err != nil {
			return err
		}
	}
	c.URL = "https://" + Loopback(c.ports.apiServer)
	if err := c.writeCredentials(); err != nil {
		return err
	}
	c.admin, err = rest.HTTPClientFor(c.Config())
	return err
}

func (c *Cluster) path(name string) string {
	return filepath.Join(c.dir, name)
}
