package acceptance

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"k8s.io/apimachinery/pkg/util/version"
)

// story is the state of one running script.
type story struct {
	*Workspace
	script *testscript.TestScript
	// last is the latest result of a CLI command, which prints and hides look at.
	last *Result
	// unexplained holds from a command that failed until the story names the cause.
	unexplained bool
	kubelet     *Kubelet
	// seen is the latest output that the story's own commands know of.
	seen Result
}

type storyKey struct{}

// A Stage is what stories are played on.
type Stage struct {
	CLI CLI
	// Peers turns on the stories that need Vault or another provider.
	Peers bool
	// Prepare, unless nil, gets each story's workspace before its first command.
	Prepare func(*Workspace)
	// Pick, unless nil, chooses among the files of a folder's stories.
	Pick func(files []string) []string
	// LosesAnswers means that Prepare has the answers to requests get lost.
	LosesAnswers bool
}

// RunStories runs the stories of a folder as parallel subtests.
func (stage Stage) RunStories(t *testing.T, dir string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if check(t, err); stage.Pick != nil {
		files = stage.Pick(files)
	}
	if len(files) == 0 {
		t.Skip("no story of this folder was picked")
	}
	testscript.Run(t, testscript.Params{
		Files:              files,
		RequireUniqueNames: true,
		Setup:              func(env *testscript.Env) error { return stage.beginStory(env, dir) },
		Condition:          stage.holds,
		Cmds:               scriptCommands(),
	})
}

func (stage Stage) beginStory(env *testscript.Env, dir string) error {
	tb := env.T().(testing.TB) //nolint:forcetypeassert // testscript.Run promises it.
	archive, err := txtar.ParseFile(filepath.Join(dir, path.Base(tb.Name())+".txtar"))
	if err != nil {
		return err
	}
	if ignoresBackgroundFailure(string(archive.Comment)) {
		return errors.New(`after "wait", ` + nameTheCause)
	}
	w := WorkspaceIn(tb, stage.CLI, SharedCluster(tb), env.WorkDir)
	if stage.Prepare != nil {
		stage.Prepare(w)
	}
	env.Values[storyKey{}] = &story{Workspace: w}
	env.Vars = append(env.Vars, w.env...)
	env.Setenv("NS", w.Namespace)
	env.Setenv("SHORT_TIMEOUT", shortTimeout)
	env.Setenv("TF", string(stage.CLI))
	env.Setenv("PROVIDER", Source)
	env.Setenv("PROGRAM", ProviderBinary())
	env.Setenv("SERVER", w.Cluster.URL)
	env.Setenv("WIDGET", w.Widgets().GroupResource().String())
	if err := expandFiles(w); err != nil {
		return err
	}
	return initialise(stage.CLI, w.Dir)
}

// expandFiles replaces two variables in the story's files. Other dollars are HCL's.
func expandFiles(w *Workspace) error {
	variables := strings.NewReplacer("$NS", w.Namespace, "$SHORT_TIMEOUT", shortTimeout)
	return fs.WalkDir(os.DirFS(w.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			w.Write(name, variables.Replace(w.Read(name)))
		}
		return err
	})
}

func (stage Stage) holds(condition string) (bool, error) {
	switch condition {
	case string(Terraform), string(Tofu):
		return condition == string(stage.CLI), nil
	case "peers":
		return stage.Peers, nil
	case "lost-answers":
		return stage.LosesAnswers, nil
	case "admission-policies":
		return hasAdmissionPolicies()
	default:
		return stage.CLI.has(Feature(condition))
	}
}

// storyOf returns a script's story. The script does not exist yet when the story
// begins, so its first command ties the two together.
func storyOf(script *testscript.TestScript) *story {
	s := script.Value(storyKey{}).(*story) //nolint:forcetypeassert // beginStory put it there.
	if s.script == nil {
		s.script = script
		s.tb = scriptTB{TB: s.tb, script: script}
		s.execute, s.setenv = s.executeInScript, script.Setenv
		script.Defer(s.finish)
	}
	return s
}

func (s *story) executeInScript(program string, args ...string) Result {
	code := s.exitCode(s.script.Exec(program, args...))
	s.seen = s.latestOutput()
	return Result{Stdout: s.seen.Stdout, Stderr: s.seen.Stderr, Code: code}
}

// scriptTB reports a failure at the story's line instead of the harness's.
type scriptTB struct {
	testing.TB
	script *testscript.TestScript
}

func (t scriptTB) Fatalf(format string, args ...any) {
	t.script.Fatalf(format, args...)
}

// hasAdmissionPolicies reports whether the API server on PATH serves ValidatingAdmissionPolicy in v1.
var hasAdmissionPolicies = sync.OnceValues(func() (bool, error) {
	out, err := exec.Command("kube-apiserver", "--version").Output()
	if err != nil {
		return false, err
	}
	server, err := version.ParseGeneric(strings.TrimPrefix(strings.TrimSpace(string(out)), "Kubernetes "))
	return err == nil && server.AtLeast(version.MajorMinor(1, 30)), err
})

// FoldersHolding returns the folders with a file that matches a pattern. There must be one.
func FoldersHolding(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	for i, file := range paths {
		paths[i] = filepath.Dir(file)
	}
	return slices.Compact(paths)
}
