package compute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// prefilter spares a search the strings that lack some of the pattern's plain text, which it finds with no call for each.
type prefilter struct {
	*program.Search
	slot    program.Slot
	needles []string
	filter  batch.Operator
	skipped int // batches to pass by before trying again

	present, candidates sieve.Kept
	matches             [vector.Size]bool
}

const (
	maxNeedles = 3
	// leastPrefiltered is how many rows make a prefilter worth its memory.
	leastPrefiltered = 128
)

// prefiltered returns the filter behind a prefilter, if its pattern has plain text.
func prefiltered(r *run.Run, step program.Compute, filter batch.Operator) batch.Operator {
	pattern := r.Args[step.Search.Pattern]
	var s *prefilter
	return func(b *batch.Batch) error {
		if len(b.Rows) < leastPrefiltered || pattern.Null || b.Vectors[step.Reads[0]].Dictionary != nil {
			return filter(b)
		}
		if s == nil {
			s = &prefilter{Search: step.Search, slot: step.Reads[0], needles: needlesOf(string(pattern.V), step.Search.Wildcards), filter: filter}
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

func (s *prefilter) apply(b *batch.Batch) error {
	s.skipped = max(s.skipped-1, 0)
	if s.skipped > 0 || len(s.needles) == 0 {
		return s.filter(b)
	}
	column := b.Vectors[s.slot]
	present := append(s.present[:0], column.NotNull(s.present[:], b.Rows)...) // the filter may overwrite the selection
	candidates := present
	for _, needle := range s.needles {
		candidates = sieve.MayContain(&s.candidates, vector.Values[string](column), candidates, needle)
	}
	if float64(len(candidates)) > uselessShare*float64(len(present)) {
		s.skipped = reviewInterval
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
func (s *prefilter) keepOthers(b *batch.Batch, present, candidates []vector.Row) {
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
