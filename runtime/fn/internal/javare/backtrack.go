package javare

import (
	"fmt"
	"slices"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// TimeLimit is how long the search for one match may backtrack.
const TimeLimit = 5 * time.Second

// maxBacktrack is the most slots, of eight bytes, that one search may remember.
const maxBacktrack = 1 << 23

// Nothing but its time limit stops regexp2. So a worker searches only for a moment itself. After that it starts again
// on another goroutine, which a cancelled query need not wait for.
const moment = 20 * time.Millisecond

func init() { regexp2.SetTimeoutCheckPeriod(moment) }

// backtracker is a compiled pattern and the text that it is working on.
type backtracker struct {
	*regexp2.Regexp
	groups  int
	runes   []rune
	offsets []int
	match   Match
}

func (p *Pattern) backtrack(a *value.Arena, s string, yield func(Match) bool) error {
	if p.fallback == nil {
		compiled, err := regexp2.Compile(p.source.backtracking, regexp2.OptionMaxBacktrackingStackSize(maxBacktrack))
		if err != nil {
			return fmt.Errorf("its translation was refused: %w", err)
		}
		p.fallback = &backtracker{Regexp: compiled, groups: p.groups}
	}
	b, seen := p.fallback, 0
	b.load(a, s)
	err := b.each(moment, func(m Match) bool {
		seen++
		a.Checkpoint()
		return yield(m)
	})
	if err != nil {
		p.fallback = nil // the other goroutine may outlive this call
		err = b.eachAside(a, p.timeLimit, seen, yield)
	}
	if err != nil { // regexp2's message quotes the whole input
		return fmt.Errorf("it backtracks for more than %v, or %d MiB", p.timeLimit, maxBacktrack*8>>20)
	}
	return nil
}

func (b *backtracker) load(a *value.Arena, s string) {
	const bytesPerCharacter = 4 + 8
	a.Fit(bytesPerCharacter * len(s))
	b.runes, b.offsets = slices.Grow(b.runes[:0], len(s)), slices.Grow(b.offsets[:0], len(s)+1)
	for offset, r := range s {
		b.runes, b.offsets = append(b.runes, r), append(b.offsets, offset)
	}
	b.offsets = append(b.offsets, len(s))
}

func (b *backtracker) each(limit time.Duration, yield func(Match) bool) error {
	b.MatchTimeout = limit
	return b.FindRunesMatches(b.runes, 0, func(view regexp2.MatchView) bool {
		b.match = b.match[:0]
		for group := range b.groups + 1 {
			if start, length, ok := view.GroupRange(group); ok {
				b.match = append(b.match, b.offsets[start], b.offsets[start+length])
			} else {
				b.match = append(b.match, -1, -1)
			}
		}
		return yield(b.match)
	})
}

// eachAside is each on another goroutine, without the first matches, which the caller has seen.
func (b *backtracker) eachAside(a *value.Arena, limit time.Duration, seen int, yield func(Match) bool) error {
	var cancelled <-chan struct{}
	if a.Warden != nil {
		cancelled = a.Warden.Done()
	}
	matches, wanted, ended := make(chan Match), make(chan bool), make(chan error, 1)
	defer close(wanted)
	go func() {
		ended <- sqlerr.Guard(func() error {
			return b.each(limit, func(m Match) bool {
				seen--
				if seen >= 0 {
					return true
				}
				select {
				case matches <- m:
					return <-wanted
				case <-wanted:
					return false
				}
			})
		})
	}()
	for {
		select {
		case m := <-matches:
			wanted <- yield(m)
		case err := <-ended:
			return err
		case <-cancelled:
			a.Checkpoint()
		}
	}
}
