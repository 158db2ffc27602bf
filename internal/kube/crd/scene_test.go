package crd

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/testcluster"
	"terraform-provider-kubernetes/internal/tree"
)

// server is started by the first test that needs it.
var (
	server      *testcluster.Cluster
	startServer = sync.OnceValue(func() (err error) {
		server, err = testcluster.Start(context.Background())
		return err
	})
)

func TestMain(m *testing.M) {
	// These tests spend their time waiting for the server, so more can run at once than there are processors.
	if err := flag.Set("test.parallel", "24"); err != nil {
		panic(err)
	}
	code := m.Run()
	if server != nil {
		if err := server.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
	os.Exit(code)
}

// A scene is one test's own kind Widget on the cluster.
type scene struct {
	tb    testing.TB
	group string
	// admin sets the scene. The code under test uses client, which goes through the proxy.
	admin, client *cluster.Client
	proxy         *faultproxy.Proxy
}

func newScene(tb testing.TB) *scene {
	tb.Helper()
	must(tb, startServer())
	s := &scene{tb: tb, group: "g" + strings.ToLower(rand.Text()) + ".example.com", proxy: faultproxy.Start(tb, server)}
	s.admin, s.client = s.connect(server.URL, server.Token), s.connect(s.proxy.URL, server.Token)
	return s
}

func (s *scene) connect(host, token string) *cluster.Client {
	client, err := cluster.Connect(cluster.Connection{Host: host, CACertificate: string(server.CA.PEM), Token: token})
	must(s.tb, err)
	return client
}

// eventually waits until the server has caught up with a change.
func (s *scene) eventually(try func() error) {
	s.tb.Helper()
	ctx, cancel := context.WithTimeout(s.tb.Context(), time.Minute)
	defer cancel()
	for pacer := cluster.NewPacer(); ; {
		err := try()
		if err == nil || !pacer.Pause(ctx) {
			must(s.tb, err)
			return
		}
	}
}

func apply(ctx context.Context, client *cluster.Client, manager string, body tree.Object) (tree.Object, error) {
	object, err := client.Object(ctx, kinds.RefOf(body))
	if err != nil {
		return nil, err
	}
	return object.Apply(ctx, body, cluster.WriteOptions{Manager: manager})
}

func (s *scene) put(manager string, body tree.Object) (live tree.Object) {
	s.tb.Helper()
	s.eventually(func() (err error) {
		live, err = apply(s.tb.Context(), s.admin, manager, body)
		return err
	})
	return live
}

func (s *scene) handle(client *cluster.Client, body tree.Object) cluster.Object {
	s.tb.Helper()
	object, err := client.Object(s.tb.Context(), kinds.RefOf(body))
	must(s.tb, err)
	return object
}

func (s *scene) get(body tree.Object) tree.Object {
	s.tb.Helper()
	live, err := s.handle(s.admin, body).Get(s.tb.Context())
	must(s.tb, err)
	return live
}

func (s *scene) crd(versions ...string) tree.Object { return widgetCRD(s.tb, s.group, versions...) }

func (s *scene) liveCRD() tree.Object { return s.get(s.crd()) }

func (s *scene) widget(version, name, spec string) tree.Object {
	return widget(s.tb, s.group+"/"+version, name, spec)
}

// install applies a CRD, and returns once the server acts on it.
func (s *scene) install(crd tree.Object) {
	s.tb.Helper()
	definition, old := define(s.tb, crd), s.liveCRD()
	mark := rand.Text()
	s.put("Terraform", with(s.tb, with(s.tb, crd, "spec.versions[0].deprecated", "true"), "spec.versions[0].deprecationWarning", strconv.Quote(mark)))
	versions := definition.versions
	if old != nil {
		versions = slices.Concat(versions, define(s.tb, old).versions)
	}
	for _, v := range versions {
		want := cluster.Listing{}
		if definition.Serves(v.name) {
			want = cluster.Listing{Served: true, StorageVersionHash: storageVersionHash(definition.storage())}
		}
		s.eventually(func() error {
			if got, err := s.admin.Listing(s.tb.Context(), v.kind()); err != nil || got != want {
				return fmt.Errorf("discovery says %v about %s: %w", got, v.name, err)
			}
			return nil
		})
	}
	if old != nil {
		s.awaitWarning(definition.storage().kind(), mark)
	}
}

// awaitWarning waits for the handler of a CRD, by a warning that only this one gives.
func (s *scene) awaitWarning(kind cluster.Kind, text string) {
	s.tb.Helper()
	s.eventually(func() error {
		listening, heard := report.Start(s.tb.Context(), func(string) {})
		_, err := s.admin.List(listening, kind, cluster.Query{Limit: 1})
		if !strings.Contains(fmt.Sprint(heard.Warnings()), text) {
			return fmt.Errorf("the old handler still answers: %w", err)
		}
		return nil
	})
}

// login has client act as an account with the given RBAC rules.
func (s *scene) login(rules string) {
	s.tb.Helper()
	const rbac = "apiVersion: rbac.authorization.k8s.io/v1"
	account := parse(s.tb, fmt.Sprintf("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: default}}", s.group))
	s.put("test", account)
	s.put("test", parse(s.tb, fmt.Sprintf("{%s, kind: ClusterRole, metadata: {name: %s}, rules: [%s, "+
		"{apiGroups: [''], resources: [namespaces], verbs: [get]}]}", rbac, s.group, rules)))
	s.put("test", parse(s.tb, fmt.Sprintf("{%s, kind: ClusterRoleBinding, metadata: {name: %[2]s}, roleRef: {kind: ClusterRole, name: %[2]s},"+
		" subjects: [{kind: ServiceAccount, name: %[2]s, namespace: default}]}", rbac, s.group)))
	answer, err := s.handle(s.admin, account).Post(s.tb.Context(), "token", tree.Object{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest"})
	must(s.tb, err)
	s.client = s.connect(s.proxy.URL, tree.Text(answer, "status", "token"))
	namespace := s.handle(s.client, parse(s.tb, "{apiVersion: v1, kind: Namespace, metadata: {name: default}}"))
	s.eventually(func() error {
		_, err := namespace.Get(s.tb.Context())
		return err
	})
}

const onlyCRDs = "{apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: ['*']}"

// hooked adds a conversion webhook to a CRD. What v1 calls spec.size, v2 calls spec.count.
func (s *scene) hooked(crd tree.Object) (_ tree.Object, stop func()) {
	s.tb.Helper()
	pair, err := server.CA.Issue("converter")
	must(s.tb, err)
	certificate, err := tls.X509KeyPair(pair.Cert, pair.Key)
	must(s.tb, err)
	webhook := httptest.NewUnstartedServer(http.HandlerFunc(convertWidgets))
	webhook.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	webhook.StartTLS()
	s.tb.Cleanup(webhook.Close)
	return with(s.tb, crd, "spec.conversion", fmt.Sprintf("{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: %q, caBundle: %s}}}",
		webhook.URL, base64.StdEncoding.EncodeToString(server.CA.PEM))), webhook.Close
}

func convertWidgets(w http.ResponseWriter, r *http.Request) {
	var review apiextensionsv1.ConversionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	from, to := tree.At("spec", "size"), tree.At("spec", "count")
	if strings.HasSuffix(review.Request.DesiredAPIVersion, "/v1") {
		from, to = to, from
	}
	review.Response = &apiextensionsv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, raw := range review.Request.Objects {
		var object tree.Object
		_ = json.Unmarshal(raw.Raw, &object) // The review as a whole has been decoded.
		object["apiVersion"] = review.Request.DesiredAPIVersion
		converted, _ := json.Marshal(tree.Edited(object, []tree.Edit{{Path: to, Value: from.Get(object)}, {Path: from}}))
		review.Response.ConvertedObjects = append(review.Response.ConvertedObjects, runtime.RawExtension{Raw: converted})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) // A server that has gone needs no answer.
}
