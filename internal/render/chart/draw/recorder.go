package draw

import (
	"slices"
	"time"
)

// A Recorder serves one run of a chart's templates.
type Recorder struct {
	// Draws are the results so far, in the order of their calls.
	Draws []Draw
	// Checksums are the results of the checksum functions.
	Checksums []string
	// SawClock means that a template has asked for the time.
	SawClock bool

	now      time.Time
	template string
	entered  map[string]bool
	// earlier are the draws to replay, and replayed says for each call which of them it got, or -1.
	earlier  []Draw
	replayed []int
	// landings says where the value of each call lands, if an earlier run has found that out.
	landings map[call][]Place
	// unlike has the draws from which those of a twin must differ. It is nil for any other run.
	unlike map[call]Draw
	calls  []call
	counts map[call]int
}

// A call is known by its number among those of a function in a template. It is the same in a twin, whose
// arguments may differ.
type call struct {
	template, function string
	number             int
}

// Replay returns a recorder that repeats earlier draws, and draws what they lack.
func Replay(earlier []Draw, now time.Time) *Recorder {
	return &Recorder{earlier: earlier, now: now, entered: map[string]bool{}, counts: map[call]int{}}
}

// Later returns a recorder for a run that differs from r's in the time alone.
func (r *Recorder) Later() *Recorder { return Replay(r.Draws, shifted(r.now)) }

// Twin returns a recorder for a run in which every draw, and every field of the clock, differs from r's.
func (r *Recorder) Twin() *Recorder {
	twin := Replay(nil, shifted(r.now))
	twin.unlike = map[call]Draw{}
	for i, c := range r.calls {
		twin.unlike[c] = r.Draws[i]
	}
	return twin
}

// shifted moves the year, month, day, weekday, hour, half of the day, minute and second.
func shifted(t time.Time) time.Time {
	for days := 400; ; days++ {
		s := t.AddDate(0, 0, days).Add(12*time.Hour + 61*time.Minute + 11111111111*time.Nanosecond)
		if (s.Hour() < 12) == (t.Hour() < 12) {
			s = s.Add(-2 * time.Hour)
		}
		if s.Month() != t.Month() && s.Day() != t.Day() && s.Weekday() != t.Weekday() {
			return s
		}
	}
}

// Locate gives each draw the places in which find sees the twin's value. The twin's are the ones to look for,
// because a replayed value may also have come by way of a lookup.
func (r *Recorder) Locate(twin *Recorder, find func(Draw) []Place) {
	r.landings = map[call][]Place{}
	for i, c := range twin.calls {
		r.landings[c] = find(twin.Draws[i])
	}
	for i, c := range r.calls {
		r.Draws[i].Places = r.landings[c]
	}
}

// Corrected returns a recorder for one more run if, now that the places are known, a call has got the wrong
// draw. That happens where a chart skips a draw after a lookup, or a new version adds one. Otherwise it is nil.
func (r *Recorder) Corrected() *Recorder {
	for i, c := range r.calls {
		if r.choose(c, r.Draws[i], r.replayed[:i]) != r.replayed[i] {
			corrected := Replay(r.earlier, r.now)
			corrected.landings = r.landings
			return corrected
		}
	}
	return nil
}

// choose returns the earlier draw for a call, or -1: the one that was in the same place, or else the next of the
// template's equal calls.
func (r *Recorder) choose(c call, wanted Draw, taken []int) int {
	places, next := r.landings[c], -1
	for i, d := range r.earlier {
		switch {
		case !d.isEqualCall(wanted) || slices.Contains(taken, i):
		case d.landsIn(places):
			return i
		case next < 0 && d.Template == c.template && !hasRole(places, SecretKey) && !r.belongsElsewhere(d, places):
			next = i
		}
	}
	return next
}

// belongsElsewhere reports whether a draw must not go to places in which it has not been.
func (r *Recorder) belongsElsewhere(d Draw, places []Place) bool {
	for _, others := range r.landings {
		if d.landsIn(others) {
			return true
		}
	}
	return len(places) > 0 && hasRole(d.Places, SecretKey)
}

// record returns the result of a call. fresh draws one, which in a twin has to differ from the given one.
func (r *Recorder) record(wanted Draw, fresh func(unlike *Draw) (Draw, error)) (Draw, error) {
	c := call{template: r.template, function: wanted.Function}
	r.counts[c]++
	c.number = r.counts[c]
	var result Draw
	var err error
	chosen := r.choose(c, wanted, r.replayed)
	if chosen >= 0 {
		result = r.earlier[chosen]
	} else if original, isTwin := r.unlike[c]; isTwin {
		result, err = fresh(&original)
	} else {
		result, err = fresh(nil)
	}
	result.Template, result.Function, result.Arguments, result.Places = c.template, wanted.Function, wanted.Arguments, nil
	r.calls, r.replayed, r.Draws = append(r.calls, c), append(r.replayed, chosen), append(r.Draws, result)
	return result, err
}
