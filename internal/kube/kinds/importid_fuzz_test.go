package kinds

import (
	"path"
	"testing"
)

func FuzzParseImportID(f *testing.F) {
	for _, seed := range []string{
		importIDForm, "name=web, kind=Deployment, apiVersion=apps/v1", "apiVersion=v1,kind=Namespace,namespace=,name=shop",
		"apiVersion=rbac.authorization.k8s.io/v1,kind=ClusterRole,name=cn=ops,dc=example", "name=a,,kind=b,,apiVersion=v1",
		"apiVersion=v1,kind=Secret,name=a,name=b", "apiVersion=v1,kind=Secret,name=../a", "apiVersion=v1,kind=Secret,name=a%2Fb",
		"apiVersion=../v1,kind=Secret,name=a", "apiVersion=v1,kind=Secret,namespace=..,name=a?b", "shop/login", "", ",", "name=",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		ref, err := ParseImportID(id)
		if err != nil {
			return
		}
		if again, err := ParseImportID(ref.ImportID()); err != nil || again != ref {
			t.Errorf("%q is read as %#v, whose ID is read as %#v, %v", id, ref, again, err)
		}
		request := "/apis/" + ref.APIVersion + "/namespaces/" + ref.Scoped(true).Namespace + "/things/" + ref.Name
		if path.Clean(request) != request || path.Base(request) != ref.Name {
			t.Errorf("%q leads to the path %s", id, request)
		}
	})
}
