package acceptance

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"sync"
	"testing"

	"terraform-provider-kubernetes/internal/test/testcluster"
)

var peerMirrors = flag.String("peers", "", "filesystem mirrors of other providers, listed as in PATH; turns on the tests that need them or Vault")

var slow = flag.Bool("slow", false, "turns on the tests that sit through long timeouts and restarts, the random histories, and the tests in Go on OpenTofu")

var built = flag.String("built", "", "the absolute path of the provider, so that packages share one build")

var sample = flag.String("sample", "", "tests, with commas between them, that are to run only a third of each topic's stories")

// frugal makes each command of a CLI cheaper, in ways that change nothing but
// its cost. A benchmark leaves it off.
var frugal bool

// What the tests of one run share. Each part is made on first use, so a run of
// one test pays for nothing else.
var (
	suiteDir      string
	cliConfig     = sync.OnceValues(installProviders)
	sharedCluster *testcluster.Cluster
	startShared   = sync.OnceValue(func() (err error) {
		sharedCluster, err = testcluster.Start(context.Background())
		return err
	})
)

// Main runs a package's tests, and then removes what they shared. TestMain calls it.
func Main(m *testing.M) (err error) {
	if suiteDir, err = os.MkdirTemp("", "acceptance-"); err != nil {
		return err
	}
	m.Run()
	if sharedCluster != nil {
		if err := sharedCluster.Stop(); err != nil {
			return fmt.Errorf("stopping the shared cluster: %w", err)
		}
	}
	return os.RemoveAll(suiteDir)
}

// FrugalMain is [Main] for tests that measure no time.
func FrugalMain(m *testing.M) {
	frugal = true
	// The servers and the linker inherit this, and spend less of the machine on garbage collection.
	if err := os.Setenv("GOGC", "400"); err != nil {
		log.Fatal(err)
	}
	if err := Main(m); err != nil {
		log.Fatal(err)
	}
}

// SharedCluster returns the cluster of all tests that keep to names of their own.
func SharedCluster(tb testing.TB) *testcluster.Cluster {
	tb.Helper()
	check(tb, startShared())
	return sharedCluster
}

// FreshCluster starts a cluster for one test, which may break or restart it.
func FreshCluster(tb testing.TB) *testcluster.Cluster {
	tb.Helper()
	cluster, err := testcluster.Start(tb.Context())
	check(tb, err)
	tb.Cleanup(func() {
		if err := cluster.Stop(); err != nil {
			tb.Error(err)
		}
	})
	return cluster
}

// NeedPeers skips a test that needs Vault or another provider, unless the run
// was given -peers. In such a run, a missing peer fails the test.
func NeedPeers(tb testing.TB) {
	tb.Helper()
	if !HavePeers() {
		tb.Skip("needs Vault or another provider: run make test-all")
	}
}

// NeedTime skips a slow test, unless the run was given -slow.
func NeedTime(tb testing.TB) {
	tb.Helper()
	if !*slow {
		tb.Skip("is slow: run make test-all")
	}
}

// HavePeers reports whether the run was given -peers.
func HavePeers() bool {
	return *peerMirrors != ""
}

// Check ends the test if there is an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatalf("%v", err)
	}
}

var check = Check
