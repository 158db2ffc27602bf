package policy

import "testing"

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		facts Facts
		want  Action
	}{
		"new":                               {Facts{Declared: true, Changed: true}, Create},
		"deleted outside":                   {Facts{Declared: true}, Create},
		"as declared":                       {Facts{Declared: true, Exists: true}, None},
		"changed":                           {Facts{Declared: true, Exists: true, Changed: true}, Update},
		"refused in place":                  {Facts{Declared: true, Exists: true, Changed: true, Trial: Fails}, Replace},
		"untried, in an immutable field":    {Facts{Declared: true, Exists: true, Changed: true, Trial: MayFail}, Replace},
		"untried, and kept":                 {Facts{Declared: true, Exists: true, Changed: true, Trial: MayFail, Kept: true}, Update},
		"to run again":                      {Facts{Declared: true, Exists: true, Changed: true, Rerun: true}, Replace},
		"to run again, and kept":            {Facts{Declared: true, Exists: true, Changed: true, Rerun: true, Kept: true}, Update},
		"finished":                          {Facts{Declared: true, Finished: true}, None},
		"finished, with a new manifest":     {Facts{Declared: true, Finished: true, Changed: true}, Create},
		"no longer declared":                {Facts{Exists: true}, Delete},
		"no longer declared, and kept":      {Facts{Exists: true, Kept: true}, Leave},
		"no longer declared, and long gone": {Facts{Finished: true}, Leave},
	} {
		if got := Decide(c.facts); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatIsKeptIsNeverDeleted(t *testing.T) {
	for bits := range 1 << 5 {
		for _, trial := range []Trial{Passes, MayFail, Fails} {
			has := func(bit int) bool { return bits>>bit&1 == 1 }
			f := Facts{Kept: true, Declared: has(0), Exists: has(1), Changed: has(2), Finished: has(3), Rerun: has(4), Trial: trial}
			if got := Decide(f); got == Delete || got == Replace || got.Declares() != f.Declared {
				t.Errorf("%+v gives %q", f, got)
			}
		}
	}
}
