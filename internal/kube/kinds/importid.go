package kinds

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

const importIDForm = "apiVersion=v1,kind=Secret,namespace=default,name=login"

// importPart finds where each part of an ID begins. A plain split at commas
// would cut an RBAC name such as cn=ops,dc=example in two.
var importPart = regexp.MustCompile(`(?:^|,)\s*(apiVersion|kind|namespace|name)=`)

// ImportID returns the ID that [ParseImportID] reads as r.
func (r Ref) ImportID() string {
	id := "apiVersion=" + r.APIVersion + ",kind=" + r.Kind
	if r.Namespace != "" {
		id += ",namespace=" + r.Namespace
	}
	return id + ",name=" + r.Name
}

// ParseImportID reads apiVersion=...,kind=...,[namespace=...,]name=..., in any order.
func ParseImportID(id string) (Ref, error) {
	ref, err := parseImportID(id)
	if err != nil {
		return Ref{}, fmt.Errorf("the import ID %q is not valid: %w. Write it like %q, without the namespace for a cluster-scoped kind",
			id, err, importIDForm)
	}
	return ref, nil
}

func parseImportID(id string) (Ref, error) {
	keys := importPart.FindAllStringSubmatch(id, -1)
	values := importPart.Split(id, -1)
	if values[0] != "" {
		return Ref{}, fmt.Errorf("%q is none of its parts", values[0])
	}
	parts := map[string]string{}
	for i, key := range keys {
		if _, repeated := parts[key[1]]; repeated {
			return Ref{}, fmt.Errorf("it gives %s twice", key[1])
		}
		parts[key[1]] = strings.TrimSpace(values[i+1])
	}
	ref := Ref{APIVersion: parts["apiVersion"], Kind: parts["kind"], Namespace: parts["namespace"], Name: parts["name"]}
	return ref, ref.Check()
}

// Check refuses a ref that is incomplete or unfit for a request's path.
func (r Ref) Check() error {
	for _, part := range [][2]string{{"apiVersion", r.APIVersion}, {"kind", r.Kind}, {"name", r.Name}} {
		if part[1] == "" {
			return fmt.Errorf("it has no %s", part[0])
		}
	}
	return cmp.Or(CheckAPIVersion(r.APIVersion), CheckName(r.Namespace), CheckName(r.Name))
}
