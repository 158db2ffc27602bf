package draw

import (
	"text/template"
	"time"
)

// clockFunctions returns Sprig's functions that read the clock, with the recorder's in its place.
func (r *Recorder) clockFunctions(originals template.FuncMap) template.FuncMap {
	format, _ := originals["dateInZone"].(func(layout string, date any, zone string) string)
	round, _ := originals["durationRound"].(func(any) string)
	inZone := func(layout string, date any, zone string) string { return format(layout, r.timeOf(date), zone) }
	return template.FuncMap{
		"now": r.clock, "dateInZone": inZone, "date_in_zone": inZone,
		"date":           func(layout string, date any) string { return inZone(layout, date, "Local") },
		"htmlDate":       func(date any) string { return inZone(time.DateOnly, date, "Local") },
		"htmlDateInZone": func(date any, zone string) string { return inZone(time.DateOnly, date, zone) },
		"ago":            func(date any) string { return r.clock().Sub(r.timeOf(date)).Round(time.Second).String() },
		"durationRound": func(duration any) string {
			if since, isTime := duration.(time.Time); isTime {
				duration = int64(r.clock().Sub(since))
			}
			return round(duration)
		},
	}
}

func (r *Recorder) clock() time.Time {
	r.SawClock = true
	return r.Now
}

// timeOf takes a time or Unix seconds. As for Sprig, anything else is the present.
func (r *Recorder) timeOf(date any) time.Time {
	switch date := date.(type) {
	case time.Time:
		return date
	case *time.Time:
		return *date
	case int64:
		return time.Unix(date, 0)
	case int32:
		return time.Unix(int64(date), 0)
	case int:
		return time.Unix(int64(date), 0)
	}
	return r.clock()
}

// Shifted moves the year, month, day, weekday, hour, half of the day, minute and second.
func Shifted(t time.Time) time.Time {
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
