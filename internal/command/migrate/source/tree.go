package source

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Tree is the modules of some folders, and all that those call.
type Tree struct {
	// Modules has each module before those that call it.
	Modules []*Module

	folders []string
	byDir   map[string]*Module
	// links has the folders that link to a file, by the file's absolute path.
	links map[string][]string
	// disputed are the files that modules share, but would change in different ways.
	disputed []string
}

// Load reads the modules. A folder below these that shares a file with one of them, through a link, is read too:
// it would change along with the file. The disputed files are those that [Tree.Changes] has named.
func Load(folders, disputed []string) (*Tree, error) {
	t := &Tree{byDir: map[string]*Module{}, links: map[string][]string{}, disputed: disputed}
	for _, folder := range folders {
		t.folders = append(t.folders, absolute(folder))
		t.findLinks(folder)
	}
	queue := slices.Clone(folders)
	for done := 0; len(queue) > 0; queue = queue[1:] {
		if _, err := t.load(queue[0], site{installed: installedIn(queue[0])}); err != nil {
			return nil, err
		}
		for ; done < len(t.Modules); done++ {
			for _, file := range t.Modules[done].Files {
				queue = append(queue, t.links[file.target]...)
				delete(t.links, file.target)
			}
		}
	}
	t.markLinked()
	return t, nil
}

func (t *Tree) markLinked() {
	holders := map[string]*Module{}
	for _, m := range t.Modules {
		for _, file := range m.Files {
			if other := holders[file.target]; other != nil {
				m.IsLinked, other.IsLinked = true, true
			}
			holders[file.target] = m
		}
	}
}

func (t *Tree) findLinks(folder string) {
	// What cannot be read here is either no module, or fails when it is loaded.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch path := filepath.Join(folder, name); {
		case entry == nil:
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink && strings.HasSuffix(name, ".tf"):
			t.links[absolute(path)] = append(t.links[absolute(path)], filepath.Dir(path))
		}
		return nil
	})
}

// A site is how a root module reaches a module.
type site struct {
	// key is the names of the calls, joined by dots.
	key string
	// installed has the folders of the root's modules, by key.
	installed map[string]string
	isRemote  bool
}

// installedIn reads the list that init leaves. Without it, nothing is known of a remote module.
func installedIn(root string) map[string]string {
	var list struct{ Modules []struct{ Key, Dir string } }
	installed := map[string]string{}
	if text, err := os.ReadFile(filepath.Join(root, ".terraform", "modules", "modules.json")); err == nil && json.Unmarshal(text, &list) == nil {
		for _, module := range list.Modules {
			installed[module.Key] = filepath.Join(root, module.Dir)
		}
	}
	return installed
}

func (t *Tree) load(dir string, at site) (*Module, error) {
	if m, isSeen := t.byDir[absolute(dir)]; isSeen {
		if m == nil {
			return nil, fmt.Errorf("the module in %s calls itself", dir)
		}
		return m, nil
	}
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	t.byDir[absolute(dir)] = nil
	m := &Module{Dir: dir, IsRemote: at.isRemote, locals: map[string]*Expr{}, variables: map[string]*Block{}}
	m.Tests = append(filesIn(dir, ".tftest.hcl"), filesIn(filepath.Join(dir, "tests"), ".tftest.hcl")...)
	for _, path := range filesIn(dir, ".tf", ".tf.json", ".tofu", ".tofu.json") {
		file, err := m.readFile(path)
		if err != nil {
			return nil, err
		}
		file.Fixed = t.whyFixed(file)
	}
	if len(m.Files) == 0 && at.key == "" {
		return nil, fmt.Errorf("%s has no .tf file. Name the folder of a module", dir)
	}
	for _, block := range m.Blocks {
		if block.Name == "module" && len(block.Labels) == 1 {
			if err := t.follow(block, at); err != nil {
				return nil, err
			}
		}
	}
	t.byDir[absolute(dir)], t.Modules = m, append(t.Modules, m)
	return m, nil
}

var (
	localSource = regexp.MustCompile(`^\.\.?[/\\]`)
	// installedSource is a path into the copy of a remote module, which the next init may replace.
	installedSource = regexp.MustCompile(`[/\\]\.terraform[/\\]`)
)

func (t *Tree) follow(block *Block, at site) (err error) {
	m, call := block.File.Module, &Call{Block: block}
	m.Calls = append(m.Calls, call)
	at.key = strings.TrimPrefix(at.key+"."+block.Labels[0], ".")
	source, _ := block.Body.Value("source").Literal()
	dir, isLocal := at.installed[at.key], localSource.MatchString(source)
	if isLocal {
		own, _ := filepath.EvalSymlinks(m.Dir)
		dir = filepath.Join(own, source)
	}
	if isLocal && !installedSource.MatchString(source) {
		if call.Child, err = t.load(dir, at); err != nil {
			return fmt.Errorf("%w\nIt is called at %s", err, Place(block.Range))
		}
	} else if dir != "" {
		at.isRemote = true
		call.Child, _ = t.load(dir, at) // A copy that cannot be read is as good as none.
	}
	if call.Child != nil {
		call.Child.Callers = append(call.Child.Callers, call)
	}
	return nil
}

var overrideFile = regexp.MustCompile(`(^|_)override\.tf$`)

func (t *Tree) whyFixed(f *File) string {
	isInside := func(folder string) bool { return strings.HasPrefix(f.target, folder+string(filepath.Separator)) }
	isLink := f.target != filepath.Join(absolute(f.Module.Dir), filepath.Base(f.Path))
	switch {
	case f.Module.IsRemote:
		return "belongs to a remote module"
	case isJSON(f.Path):
		return "is JSON"
	case !strings.HasSuffix(f.Path, ".tf"):
		return "is read by OpenTofu alone"
	case overrideFile.MatchString(filepath.Base(f.Path)):
		return "overrides other files"
	case isLink && !slices.ContainsFunc(t.folders, isInside):
		return "is a link to a file that unseen modules may share"
	case slices.Contains(t.disputed, f.target):
		return "is shared through a link with a module that needs it written differently"
	}
	return ""
}
