package docs

import (
	"testing"

	"terraform-provider-kubernetes/internal/test/acceptance"
)

const repository = "../../.."

var check = acceptance.Check

func TestMain(m *testing.M) {
	acceptance.FrugalMain(m)
}
