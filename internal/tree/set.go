package tree

// A PathSet answers as [Paths] does, in a time that does not grow with the
// number of paths. The zero value is empty.
type PathSet struct {
	member   bool
	children map[Step]*PathSet
}

// Set returns the paths as a set.
func (ps Paths) Set() *PathSet {
	set := &PathSet{}
	for _, path := range ps {
		set.Add(path)
	}
	return set
}

// Add puts a path or a pattern into the set.
func (s *PathSet) Add(path Path) {
	for _, step := range path {
		if s.children == nil {
			s.children = map[Step]*PathSet{}
		}
		if s.children[step] == nil {
			s.children[step] = &PathSet{}
		}
		s = s.children[step]
	}
	s.member = true
}

// Cover reports whether path is at or under one of the set's.
func (s *PathSet) Cover(path Path) bool { return s.meets(path, false) }

// Overlap reports whether path is at, under or above one of the set's.
func (s *PathSet) Overlap(path Path) bool { return s.meets(path, true) }

func (s *PathSet) meets(path Path, orAbove bool) bool {
	switch {
	case s == nil:
		return false
	case s.member:
		return true
	case len(path) == 0:
		return orAbove && len(s.children) > 0
	case path[0] != (Every{}):
		return s.children[path[0]].meets(path[1:], orAbove) || s.children[Every{}].meets(path[1:], orAbove)
	}
	for _, child := range s.children {
		if child.meets(path[1:], orAbove) {
			return true
		}
	}
	return false
}
