package acceptance

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
)

const privateChart = `
	variable "password" {}
	resource "terraform_data" "url" { input = %[1]q }
	provider "kubernetes" {
	  chart_repository {
	    url            = terraform_data.url.output
	    username       = "me"
	    password       = var.password
	    ca_certificate = file("ca.pem")
	  }
	}
	resource "kubernetes_bundle" "it" {
	  name      = "shop"
	  namespace = var.ns
	  chart {
	    repository = %[1]q
	    name       = "shop"
	    version    = "1.0.0"
	  }
	}`

// A login may be unknown at plan, and stays out of state. An empty plan and a destroy need no repository.
func TestPrivateChartRepository(t *testing.T) {
	t.Parallel()
	const password = "planted-password"
	server := servePrivateChart(t, password)
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	w.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	w.Config(fmt.Sprintf(privateChart, server.URL))

	w.Var("password", "planted-mistake")
	if printed := w.Fail("apply", "-auto-approve").Printed(); !strings.Contains(printed, "401") || strings.Contains(printed, "planted") {
		t.Errorf("a wrong password gave: %s", printed)
	}
	w.Var("password", password)
	w.Apply()
	if strings.Contains(w.withPrivateParts([]byte(w.Read(StateFileName))), password) {
		t.Error("the state holds the password")
	}

	server.Close()
	if printed := w.NoChanges().Printed(); !strings.Contains(printed, "A certificate that the chart generated expires") {
		t.Errorf("the plan does not warn of the certificate: %s", printed)
	}
	if w.Destroy(); w.exists("configmap/ca") {
		t.Error("the destroy left the ConfigMap")
	}
}

func servePrivateChart(t *testing.T, password string) *httptest.Server {
	files := http.FileServerFS(fstest.MapFS{
		"index.yaml": {Data: []byte("entries: {shop: [{version: 1.0.0, urls: [shop.tgz]}]}")},
		"shop.tgz": packedChart(t, "1.0.0", `{apiVersion: v1, kind: ConfigMap, metadata: {name: ca},
  data: {ca: {{ (genCAWithKey "shop" 10 (genPrivateKey "ecdsa")).Cert | quote }}}}`),
	})
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server
}

func packedChart(t *testing.T, version, template string) *fstest.MapFile {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	packer := tar.NewWriter(compressor)
	check(t, errors.Join(packer.AddFS(fstest.MapFS{
		"shop/Chart.yaml":         {Data: []byte("{apiVersion: v2, name: shop, version: " + version + "}")},
		"shop/templates/all.yaml": {Data: []byte(template)},
	}), packer.Close(), compressor.Close()))
	return &fstest.MapFile{Data: archive.Bytes()}
}

const rangedChart = `
	variable "range" { default = "^1.0" }
	variable "mode" { default = "one" }
	resource "kubernetes_bundle" "it" {
	  name      = "shop"
	  namespace = var.ns
	  chart {
	    repository = %q
	    name       = "shop"
	    version    = var.range
	    values     = { mode = var.mode }
	  }
	}`

// A plan promises the version that a range has come to, so that Terraform applies no other. A version that is
// published later comes in only with another range.
func TestChartRangeIsResolvedOnce(t *testing.T) {
	t.Parallel()
	const template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: {{ .Values.mode }} }}"
	var newest atomic.Value
	newest.Store("1.0.1")
	packed := fstest.MapFS{}
	for _, version := range []string{"1.0.0", "1.0.1", "1.1.0", "1.2.0"} {
		packed[version] = packedChart(t, version, template)
	}
	archives := http.FileServerFS(packed)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/index.yaml" {
			archives.ServeHTTP(w, r)
			return
		}
		fmt.Fprintf(w, "entries: {shop: [{version: 1.0.0, urls: [1.0.0]}, {version: %[1]s, urls: [%[1]s]}]}", newest.Load())
	}))
	t.Cleanup(server.Close)
	w := NewWorkspace(t, Terraform, SharedCluster(t))
	w.Config(fmt.Sprintf(rangedChart, server.URL))
	w.HasChanges()
	newest.Store("1.0.0")
	// The plan of a create cannot tell whether it is the second of that earlier one.
	printed := w.Apply().Printed()
	if !strings.Contains(printed, `+ version = "1.0.0"`) || strings.Count(printed, "the last plan found 1.0.1") != 1 {
		t.Errorf("the install after a withdrawn version gave: %s", printed)
	}

	w.Var("mode", "two")
	w.Exec(string(w.CLI), "plan", "-out", "saved")
	newest.Store("1.1.0")
	w.Exec(string(w.CLI), "apply", "saved")
	w.NoChanges()

	w.Var("range", "^1")
	w.HasChanges("-out", "saved")
	newest.Store("1.2.0")
	if printed := w.Fail("apply", "saved").Printed(); !strings.Contains(printed, "now 1.2.0, and the last plan found 1.1.0") {
		t.Errorf("a version that was published after the plan gave: %s", printed)
	}
	if printed := w.Apply().Printed(); !strings.Contains(printed, `~ version = "1.0.0" -> "1.2.0"`) {
		t.Errorf("another range gave: %s", printed)
	}
}
