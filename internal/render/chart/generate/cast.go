package generate

import (
	"slices"
	"time"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/render/chart/draw"
)

// A casting gives each call its draw, and makes the true run.
type casting struct {
	*survey
	previous map[kinds.Identity][]Object
	earlier  []draw.Draw
	// held has the positions of the earlier draws that each field holds, and matched that of the one for each call.
	held    map[draw.Field][]int
	matched map[draw.Call]int
	// offers are the draws that each call may repeat.
	offers map[draw.Call][]draw.Draw
	// verdicts says for each call whether it has repeated one, or why not.
	verdicts map[draw.Call]draw.Verdict
	final    *run
}

func (c *casting) cast() (err error) {
	c.earlier = c.Earlier
	if slices.ContainsFunc(c.Earlier, func(d draw.Draw) bool { return d.Template != "" }) {
		c.earlier = c.migrated()
	}
	c.held, c.matched = map[draw.Field][]int{}, c.match(c.earlier)
	for i, d := range c.earlier {
		for _, p := range d.Places {
			c.held[p.Field] = append(c.held[p.Field], i)
		}
	}
	c.offer()
	// retired has the CAs that cannot sign what they now must, because they were read back without their keys.
	retired := map[string]draw.Verdict{}
	for {
		p := &pass{casting: c, retired: retired, isTaken: map[string]bool{}}
		c.verdicts = map[draw.Call]draw.Verdict{}
		if c.final, err = c.run(p.answer, c.Now, false); err != nil {
			return err
		}
		if !c.noteErratic(c.final) && !p.isSpoilt {
			return nil
		}
	}
}

func (c *casting) offer() {
	c.offers = map[draw.Call][]draw.Draw{}
	for call := range c.landings {
		if i, isMatched := c.matched[call]; isMatched {
			c.offers[call] = c.earlier[i : i+1 : i+1]
		} else {
			c.offers[call] = c.readBack(c.blank.byCall[call])
		}
	}
	for call, offers := range c.offers {
		if slices.ContainsFunc(offers, draw.Draw.LacksKey) && c.showsKey(call) {
			c.offers[call] = slices.DeleteFunc(slices.Clone(offers), draw.Draw.LacksKey)
		}
	}
}

// showsKey reports whether the key of a call's certificate lands anywhere.
func (c *casting) showsKey(call draw.Call) bool {
	r, err := c.run(func(u *draw.Use) (draw.Draw, error) {
		result := u.StandIn(0)
		if u.Call == call {
			result.Key = u.StandIn(1).Key
		}
		return result, nil
	}, c.blank.Now, false)
	return err != nil || slices.ContainsFunc(c.landings[call], func(l *landing) bool { return l.field.textIn(r) != l.field.textIn(c.blank) })
}

// A pass is one try at the true run.
type pass struct {
	*casting
	retired map[string]draw.Verdict
	// isTaken has the certificates and hashes that have been repeated. Each serves one call.
	isTaken  map[string]bool
	isSpoilt bool
}

func (p *pass) answer(u *draw.Use) (draw.Draw, error) {
	if u.IsDerived() {
		if p.isSpoilt {
			return u.StandIn(0), nil
		}
		return u.Fresh()
	}
	earlier, verdict := p.choose(u)
	if p.verdicts[u.Call] = verdict; verdict == draw.Fits {
		return earlier, nil
	}
	if ca, signs := u.Signer(); signs && ca.LacksKey() && p.isTaken[ca.Value] {
		p.retired[ca.Value], p.isSpoilt = max(verdict, draw.Due, p.retired[ca.Value]), true
	}
	if p.isSpoilt {
		return u.StandIn(0), nil
	}
	return u.Fresh()
}

func (p *pass) choose(u *draw.Use) (draw.Draw, draw.Verdict) {
	var now time.Time
	best := draw.Differs
	if draw.IsSalted(u.Function) {
		best = draw.Follows
	}
	if p.Renews {
		now = p.Now
	}
	switch {
	case p.Renews && p.asksForRestart(u.Call):
		return draw.Draw{}, draw.Due
	case p.erratic[u.Series]:
		return draw.Draw{}, best
	}
	for _, offer := range p.offers[u.Call] {
		if verdict, isRetired := p.retired[offer.Value]; isRetired {
			return draw.Draw{}, verdict
		}
		isSought := !offer.Expires.IsZero() || draw.IsSalted(u.Function)
		if isSought && offer.Arguments == "" && p.isTaken[offer.Value] {
			continue
		}
		if best = min(best, u.Judge(offer, now)); best == draw.Fits {
			p.isTaken[offer.Value] = true
			return offer, best
		}
	}
	return draw.Draw{}, best
}
