package overlay

import "testing"

func TestRemoteKnowsEachSpellingOfARepository(t *testing.T) {
	for path, want := range map[string]bool{
		"github.com/a/b": true, "GitHub.com:a/b": true, "git@example.com:a/b.git": true, "HTTPS://example.com/a": true, "file:///a": true,
		"../github.com/a": false, "icon@2x.png": false, "https/a.yaml": false, "": false,
	} {
		if got := remote.MatchString(path); got != want {
			t.Errorf("%q: got %t, want %t", path, got, want)
		}
	}
}
