package generate

import (
	"slices"
	"time"

	"terraform-provider-kubernetes/internal/render/chart/draw"
	"terraform-provider-kubernetes/internal/render/chart/place"
	"terraform-provider-kubernetes/internal/tree"
)

// A run is one of the templates.
type run struct {
	Output
	*draw.Recorder
	byCall map[draw.Call]*draw.Use
	// aligned has, for each object of the blank run, this one's manifest or nil.
	aligned []tree.Object
}

// A survey finds out what a chart generates, and where. Both of Terraform's plans get the same answers.
type survey struct {
	Request
	// blank has the first stand-in for every draw. twin has the second, and is nil if the chart draws nothing.
	blank, twin *run
	fields      []*field
	fieldsOf    map[int][]*field
	// landings says where each call that draws lands.
	landings map[draw.Call][]*landing
	// erratic series have more calls in one run than in another, so that their numbers mean nothing.
	erratic    map[draw.Series]bool
	isUnmarked bool
}

// A field is a part of an object that is generated.
type field struct {
	*place.Field
	// object is its position in the blank run.
	object int
	id     draw.Field
	// It may depend on a draw, on the time, and on a Secret that was read.
	isDrawn, isTimed, isRead bool
	landings                 []*landing
	// isUnexplained means that it may depend on more draws than those.
	isUnexplained bool
	// former is the object that an earlier render made, and formerAt the path in it, if it holds a generated value there.
	former   tree.Object
	formerAt tree.Path
}

// blankTime is what the clock shows beside the stand-ins, so that no place depends on the time.
var blankTime = time.Date(2020, time.November, 10, 10, 10, 10, 123456789, time.UTC)

type answer = func(*draw.Use) (draw.Draw, error)

func standIns(variant int) answer {
	return func(u *draw.Use) (draw.Draw, error) { return u.StandIn(variant), nil }
}

func fresh(u *draw.Use) (draw.Draw, error) { return u.Fresh() }

// run returns its calls also after an error.
func (s *survey) run(answer answer, now time.Time, disguise bool) (*run, error) {
	r := &run{Recorder: &draw.Recorder{Answer: answer, Now: now}, byCall: map[draw.Call]*draw.Use{}}
	var err error
	r.Output, err = s.Templates.Run(r.Recorder, disguise)
	for _, u := range r.Uses {
		r.byCall[u.Call] = u
	}
	if s.blank == nil {
		s.blank = r
	}
	r.aligned = make([]tree.Object, len(s.blank.Objects))
	for i, at := range positions(s.blank.Objects, r.Objects) {
		if at >= 0 {
			r.aligned[i] = r.Objects[at].Manifest
		}
	}
	return r, err
}

// positions returns, for each object, where another run has the one with its position in the same file, or -1.
func positions(objects, others []Object) []int {
	byFile := map[string][]int{}
	for i, other := range others {
		byFile[other.File] = append(byFile[other.File], i)
	}
	paired := slices.Repeat([]int{-1}, len(objects))
	for i, o := range objects {
		if rest := byFile[o.File]; len(rest) > 0 {
			paired[i], byFile[o.File] = rest[0], rest[1:]
		}
	}
	return paired
}

// newSurvey runs the templates only once if they generate nothing. The blank run is then the true one.
func newSurvey(request Request) (*survey, error) {
	s, draws := &survey{Request: request, erratic: map[draw.Series]bool{}}, false
	_, err := s.run(func(u *draw.Use) (draw.Draw, error) {
		if draws = draws || !u.IsDerived(); draws {
			return u.StandIn(0), nil
		}
		return u.Fresh()
	}, s.Now, false)
	switch {
	case !draws && err == nil:
		s.findFields()
	case draws && (err != nil || s.withStandIns() != nil):
		// The chart makes sense of what it draws. Two true runs still show which fields are generated.
		s.blank, s.landings, s.isUnmarked = nil, nil, true
		if _, err = s.run(fresh, s.Now, false); err == nil {
			s.twin, err = s.run(fresh, s.Now, false)
		}
		if err == nil {
			s.findFields()
		}
	}
	return s, err
}

func (s *survey) withStandIns() (err error) {
	if s.blank.SawClock {
		s.blank = nil
		if _, err = s.run(standIns(0), blankTime, false); err != nil {
			return err
		}
	}
	if s.twin, err = s.run(standIns(1), s.blank.Now, false); err != nil {
		return err
	}
	s.findFields()
	return s.findLandings()
}

// asBlank repeats the draws of the blank run.
func (s *survey) asBlank(u *draw.Use) (draw.Draw, error) {
	if known := s.blank.byCall[u.Call]; known != nil && !u.IsDerived() {
		return known.Result, nil
	}
	return u.StandIn(0), nil
}

// sample returns nil for a run that is not due or that fails.
func (s *survey) sample(isDue bool, now time.Time, disguise bool) *run {
	if !isDue {
		return nil
	}
	r, err := s.run(s.asBlank, now, disguise)
	// A chart may make sense of the Secrets that it reads, and then they cannot be disguised.
	if err != nil || disguise && !slices.EqualFunc(s.blank.Objects, r.Objects, func(a, b Object) bool { return s.identity(a.Manifest) == s.identity(b.Manifest) }) {
		s.isUnmarked = true
		return nil
	}
	return r
}

func (s *survey) findFields() {
	later, disguised := s.sample(s.blank.SawClock, draw.Shifted(s.blank.Now), false), s.sample(s.Templates.SawSecrets(), s.blank.Now, true)
	s.fields, s.fieldsOf = nil, map[int][]*field{}
	for i, o := range s.blank.Objects {
		var samples []tree.Object
		for _, r := range []*run{s.twin, later, disguised} {
			if r != nil {
				samples = append(samples, r.aligned[i])
			}
		}
		for _, found := range place.Fields(o.Manifest, samples...) {
			differsIn := func(r *run) bool {
				return r != nil && !tree.Equal(found.At.Get(o.Manifest), found.At.Get(r.aligned[i]))
			}
			f := &field{Field: found, object: i, id: draw.Field{Object: s.identity(o.Manifest).String(), Path: found.Name}}
			f.isDrawn, f.isTimed, f.isRead = differsIn(s.twin), differsIn(later), differsIn(disguised)
			f.isUnexplained = f.isDrawn
			s.fields, s.fieldsOf[i] = append(s.fields, f), append(s.fieldsOf[i], f)
		}
	}
}

func (f *field) textIn(r *run) string { return f.Text(r.aligned[f.object], f.At) }

// noteErratic reports whether a run has shown a further series to be erratic.
func (s *survey) noteErratic(r *run) bool {
	known := len(s.erratic)
	for _, u := range slices.Concat(s.blank.Uses, r.Uses) {
		if s.blank.Counts[u.Series] != r.Counts[u.Series] && !u.IsDerived() {
			s.erratic[u.Series] = true
		}
	}
	return len(s.erratic) > known
}
