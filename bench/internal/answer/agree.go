package answer

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// sumError is how much the order of a floating-point sum may change it, as a share of its size.
const sumError = 1e-9

// Agrees reports whether two cells are the same value. One engine may have a double where the other has
// a decimal quotient or average; they then agree to the decimal's last place.
func (c Cell) Agrees(other Cell) bool {
	if c.Kind > other.Kind {
		c, other = other, c
	}
	switch {
	case c == other:
		return true
	case c.Kind == Null || other.Kind == Other:
		return false
	case other.Kind == Exact:
		a, okA := new(big.Rat).SetString(c.Text)
		b, okB := new(big.Rat).SetString(other.Text)
		return okA && okB && a.Cmp(b) == 0
	}
	a, errA := strconv.ParseFloat(c.Text, 64)
	b, errB := strconv.ParseFloat(other.Text, 64)
	allowed := sumError * min(math.Abs(a), math.Abs(b))
	if _, fraction, ok := strings.Cut(c.Text, "."); ok && c.Kind == Exact {
		allowed += math.Pow10(-len(fraction))
	}
	return errA == nil && errB == nil && math.Abs(a-b) <= allowed
}

// Agrees reports whether every cell does.
func (r Row) Agrees(other Row) bool { return slices.EqualFunc(r, other, Cell.Agrees) }

// Ties splits a result into runs of rows that its ORDER BY does not tell apart.
// It is given the result twice, with ties in opposite orders.
func Ties(ascending, descending []Row) (runs [][]Row) {
	var onlyAscending, onlyDescending []Row
	start := 0
	for i := range min(len(ascending), len(descending)) {
		cancel(ascending[i], &onlyDescending, &onlyAscending)
		cancel(descending[i], &onlyAscending, &onlyDescending)
		if len(onlyAscending) == 0 {
			runs, start = append(runs, ascending[start:i+1]), i+1
		}
	}
	return append(runs, ascending[start:])
}

// cancel removes a row's match from one bag, or else adds the row to the other.
func cancel(row Row, from, to *[]Row) {
	if !remove(row, from) {
		*to = append(*to, row)
	}
}

func remove(row Row, from *[]Row) bool {
	at := slices.IndexFunc(*from, row.Agrees)
	if at >= 0 {
		*from = slices.Delete(*from, at, at+1)
	}
	return at >= 0
}

// CheckOrder returns an error unless got is the first rows of runs, with each run in any order.
func CheckOrder(got []Row, runs [][]Row) error {
	var open []Row
	for i, row := range got {
		for len(open) == 0 && len(runs) > 0 {
			open, runs = slices.Clone(runs[0]), runs[1:]
		}
		if !remove(row, &open) {
			return fmt.Errorf("row %d is %v, but should be one of %v", i+1, row, open[:min(len(open), 3)])
		}
	}
	return nil
}
