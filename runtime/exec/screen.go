package exec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// screen spares a search the strings that lack some of the pattern's plain text, which it finds with no call for each.
type screen struct {
	*program.Search
	slot    program.Slot
	needles []string
	filter  operator
	rest    int // batches to pass by before trying again

	present, candidates sieve.Kept
	matches             [vector.Size]bool
}

const (
	maxNeedles = 3
	// leastScreened is how many rows make a screen worth its memory.
	leastScreened = 128
)

// screened returns the filter behind a screen, if its pattern has plain text.
func (r *run) screened(step program.Compute, filter operator) operator {
	pattern := r.args[step.Search.Pattern]
	var s *screen
	return func(b *batch) error {
		if len(b.Rows) < leastScreened || pattern.Null || b.Vectors[step.Reads[0]].Dictionary != nil {
			return filter(b)
		}
		if s == nil {
			s = &screen{Search: step.Search, slot: step.Reads[0], needles: needlesOf(string(pattern.V), step.Search.Wildcards), filter: filter}
		}
		return s.apply(b)
	}
}

// needlesOf returns the longest pieces of plain text.
func needlesOf(pattern string, wildcards bool) []string {
	needles := strings.FieldsFunc(pattern, func(r rune) bool { return wildcards && (r == '%' || r == '_') })
	slices.SortStableFunc(needles, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return needles[:min(len(needles), maxNeedles)]
}

func (s *screen) apply(b *batch) error {
	s.rest = max(s.rest-1, 0)
	if s.rest > 0 || len(s.needles) == 0 {
		return s.filter(b)
	}
	column := b.Vectors[s.slot]
	present := append(s.present[:0], column.NotNull(s.present[:], b.Rows)...) // the filter may overwrite the selection
	candidates := present
	for _, needle := range s.needles {
		candidates = sieve.MayContain(&s.candidates, vector.Values[string](column), candidates, needle)
	}
	if float64(len(candidates)) > uselessShare*float64(len(present)) {
		s.rest = reviewInterval
	}
	b.Rows = candidates
	if len(candidates) > 0 {
		if err := s.filter(b); err != nil {
			return err
		}
	}
	if s.Negated {
		s.keepOthers(b, present, candidates)
	}
	return nil
}

// keepOthers selects the rows that were no candidates, besides those that the filter has kept.
func (s *screen) keepOthers(b *batch, present, candidates []vector.Row) {
	clear(s.matches[:])
	for _, i := range candidates {
		s.matches[i&vector.Mask] = true
	}
	for _, i := range b.Rows {
		s.matches[i&vector.Mask] = false
	}
	n := 0
	for _, i := range present {
		b.Kept[n&vector.Mask] = i
		n += vector.Count(!s.matches[i&vector.Mask])
	}
	b.Rows = b.Kept[:n]
}
