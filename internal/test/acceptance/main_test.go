package acceptance

import "testing"

func TestMain(m *testing.M) {
	FrugalMain(m)
}
