package text

import (
	"bytes"
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

// Levenshtein returns the fewest insertions, deletions and substitutions of a character that turn left into right.
//
//sql:func levenshtein(left string, right string) int
func Levenshtein(cx *fn.Context, left, right string) int32 {
	return LevenshteinWithin(cx, left, right, math.MaxInt32)
}

// LevenshteinWithin returns -1 instead if the distance is more than threshold.
//
//sql:func levenshtein(left string, right string, threshold int) int
func LevenshteinWithin(cx *fn.Context, left, right string, threshold int32) int32 {
	// The table of distances has a row for each character of down, and a column for each of across.
	down, across := left, right
	if len(down) > len(across) {
		down, across = across, down
	}
	var distance int
	if len(down) <= bandRows && len(across) <= shortAcross {
		distance = distanceInOneBand(down, across)
	} else {
		distance = distanceInBands(cx, down, across, int(threshold))
	}
	if distance > int(threshold) {
		return -1
	}
	return int32(distance)
}

const (
	bandRows    = 64
	shortAcross = 1 << 16 // the most columns that need no checkpoint
)

// band is up to 64 rows of the table of distances. Neighbouring cells differ by at most 1, so a column of it is two words,
// and the next column takes a few operations: Gene Myers, "A fast bit-vector algorithm for approximate string matching
// based on dynamic programming", in the form that Heikki Hyyrö gave it.
type band struct {
	rows int
	// The rows that hold each character.
	ascii [utf8.RuneSelf]uint64
	wide  []wideRows
}

type wideRows struct {
	char rune
	rows uint64
}

// load fills an empty band with the first characters of down, and returns the others.
func (b *band) load(down string) (rest string) {
	for at, r := range down {
		if b.rows == bandRows {
			return down[at:]
		}
		row := uint64(1) << (b.rows % bandRows)
		b.rows++
		if r < utf8.RuneSelf {
			b.ascii[r] |= row
		} else if known := b.find(r); known != nil {
			known.rows |= row
		} else {
			b.wide = append(b.wide, wideRows{r, row})
		}
	}
	return ""
}

func (b *band) find(r rune) *wideRows {
	for i := range b.wide {
		if b.wide[i].char == r {
			return &b.wide[i]
		}
	}
	return nil
}

func (b *band) rowsOf(r rune) uint64 {
	if uint32(r) < utf8.RuneSelf {
		return b.ascii[r]
	}
	if known := b.find(r); known != nil {
		return known.rows
	}
	return 0
}

// slopes has a bit for each cell that is one more than its neighbour, and for each that is one less.
type slopes struct{ rises, falls uint64 }

// sideways returns how a column differs from the one before, given how that one changes downwards, and the rows that equal
// the column's character. above is how the cell above the band differs.
func sideways(down slopes, equal uint64, above slopes) slopes {
	equal |= above.falls
	same := (equal&down.rises + down.rises) ^ down.rises | equal
	return slopes{down.falls | ^(same | down.rises), down.rises & same}
}

// downwards returns how that column changes downwards.
func downwards(down slopes, equal uint64, above, side slopes) slopes {
	rises, falls := side.rises<<1|above.rises, side.falls<<1|above.falls
	same := equal | down.falls
	return slopes{falls | ^(same | rises), rises & same}
}

func distanceInOneBand(down, across string) int {
	var b band
	b.load(down)
	column, above := slopes{rises: math.MaxUint64}, slopes{rises: 1}
	columns := 0
	for _, r := range across {
		equal := b.rowsOf(r)
		column = downwards(column, equal, above, sideways(column, equal, above))
		columns++
	}
	used := uint64(1)<<b.rows - 1
	return columns + bits.OnesCount64(column.rises&used) - bits.OnesCount64(column.falls&used)
}

// distanceInBands may return any distance above threshold once it knows that the true one is.
func distanceInBands(cx *fn.Context, down, across string, threshold int) int {
	cx.Fit(len(across))
	// How each cell of the last row so far differs from the one before: bit 0 for a rise, and bit 1 for a fall.
	lastRow := bytes.Repeat([]byte{1}, utf8.RuneCountInString(across))
	rows, distance := 0, len(lastRow)
	for down != "" {
		var b band
		down = b.load(down)
		rows += b.rows
		distance = rows
		least, column, last, i := distance, slopes{rises: math.MaxUint64}, b.rows-1, 0
		for _, r := range across {
			cx.Progress(i + 1)
			equal, above := b.rowsOf(r), slopes{uint64(lastRow[i] & 1), uint64(lastRow[i] >> 1)}
			side := sideways(column, equal, above)
			column = downwards(column, equal, above, side)
			rise, fall := side.rises>>last&1, side.falls>>last&1
			lastRow[i] = byte(rise | fall<<1)
			distance += int(rise) - int(fall)
			least = min(least, distance)
			i++
		}
		if least > threshold {
			return least
		}
		cx.Checkpoint()
	}
	return distance
}
