package acceptance

import (
	"log"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	frugal = true
	// The servers and the linker inherit this, and spend less of the machine on garbage collection.
	if err := os.Setenv("GOGC", "400"); err != nil {
		log.Fatal(err)
	}
	if err := Main(m); err != nil {
		log.Fatal(err)
	}
}
