package acceptance

import (
	"log"
	"testing"
)

func TestMain(m *testing.M) {
	frugal = true
	if err := Main(m); err != nil {
		log.Fatal(err)
	}
}
