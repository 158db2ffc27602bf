package faults

import (
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

var check = acceptance.Check

func TestMain(m *testing.M) {
	acceptance.FrugalMain(m)
}
