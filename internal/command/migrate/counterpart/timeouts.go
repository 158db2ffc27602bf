package counterpart

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/command/migrate/source"
)

// The old providers take a timeout that is not positive, and this one does not. Such a timeout is left unset.
const notPositive = "a timeout must be positive, and the default is 10m"

// isNoTime takes a duration, or Helm's number of seconds.
func isNoTime(text string) bool {
	if seconds, err := strconv.Atoi(text); err == nil {
		return seconds <= 0
	}
	duration, err := time.ParseDuration(text)
	return err == nil && duration <= 0
}

// mayBeNoTime reports whether anything in the files suggests that a timeout is ever zero or less.
func mayBeNoTime(e *source.Expr) bool {
	return e != nil && (e.Spells(textWhere(isNoTime)) || anyValue(e, textWhere(isNoTime)))
}

// timeouts carries a block of that name over.
func (d *draft) timeouts(own *source.Body) {
	for _, entry := range own.All("timeouts") {
		item := entry.Item()
		differs := entry.Value != nil || slices.ContainsFunc(entry.Body.Entries, func(limit *source.Entry) bool {
			return limit.Name == "read" || mayBeNoTime(limit.Value)
		})
		if differs && (entry.Value != nil || entry.ForEach != nil) {
			d.fail(entry.Range, "timeouts is not a plain block")
		} else if differs {
			item.Text = hcltext.Block("timeouts", limits(entry.Body)...)
		}
		d.add(item.Spaced())
	}
}

// limits returns the items of a timeouts block.
func limits(old *source.Body) []hcltext.Item {
	items := old.Items()
	for i, entry := range old.Entries {
		switch text, isLiteral := entry.Value.Literal(); {
		case entry.Name == "read":
			items[i] = dropped(entry, "a read has no limit of its own")
		case isNoTime(text):
			items[i] = dropped(entry, notPositive)
		case !isLiteral && mayBeNoTime(entry.Value):
			isPositive := hcltext.Call("can", hcltext.Call("regex", `"^[^-]*[1-9]"`, entry.Value.Text()))
			items[i] = entry.Set(entry.Name, hcltext.If(isPositive, entry.Value.Text(), "null"))
		}
	}
	return items
}

// releaseTimeouts gives each operation as long as Helm would have waited.
func releaseTimeouts(d *draft, own *source.Body) {
	timeout, timeouts := own.Get("timeout"), own.Get("timeouts")
	if seconds, _ := own.Value("timeout").Literal(); isNoTime(seconds) {
		d.add(dropped(timeout, notPositive).Spaced())
		timeout = nil
	}
	switch {
	case timeout != nil:
		limit := durationOf(timeout.Value)
		d.addBlock("timeouts", timeout.Set("create", limit), hcltext.Set("update", limit), hcltext.Set("delete", limit))
		if timeouts != nil {
			d.add(dropped(timeouts, "timeout has taken its place"))
		}
	case timeouts != nil && timeouts.Value.Object() != nil:
		d.addBlock("timeouts", limits(timeouts.Value.Object())...)
	case timeouts != nil:
		d.add(dropped(timeouts, "write a timeouts block").Spaced())
	}
}

// durationOf turns Helm's seconds into a duration.
func durationOf(given *source.Expr) string {
	const helmsDefault = "300"
	if seconds, isLiteral := given.Literal(); isLiteral || given.Is("null") {
		return strconv.Quote(cmp.Or(seconds, helmsDefault) + "s")
	}
	seconds := orDefault(given, helmsDefault)
	duration := `"${` + seconds + `}s"`
	if mayBeNoTime(given) {
		return hcltext.If(hcltext.Operand(seconds)+" > 0", duration, "null")
	}
	return duration
}
