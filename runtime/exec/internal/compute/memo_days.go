package compute

import (
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// memoDays is a power of two, and about 45 years.
const memoDays = 1 << 14

// days numbers the dates of a stretch of years, which it moves to where the rows are.
type days struct {
	first int32
	codes *[vector.Size]uint32 // nil until the stretch is placed
	// missed is how many rows have found no place since then. A memo is not worth making for a few.
	missed int
}

// number returns the place of each row's date in the stretch, or nil if one is outside it. moved says that earlier
// numbers no longer hold.
func (d *days) number(dates *vector.Vector, rows []vector.Row) (codes *[vector.Size]uint32, moved bool) {
	if d.codes != nil && d.fit(dates, rows) {
		return d.codes, false
	}
	d.missed += len(rows)
	if d.missed < memoDays/2 {
		return nil, false
	}
	d.missed = 0
	d.centre(dates, rows)
	if !d.fit(dates, rows) {
		return nil, true
	}
	return d.codes, true
}

func (d *days) fit(dates *vector.Vector, rows []vector.Row) bool {
	values := vector.Values[int32](dates)
	codes := d.codes
	first := d.first
	nulls := dates.Nulls()
	var all uint32
	for _, i := range rows {
		code := uint32(values[i&vector.Mask]-first) &^ -uint32(vector.Count(nulls[i&vector.Mask]))
		codes[i&vector.Mask] = code
		all |= code
	}
	return all < memoDays
}

// centre puts the middle of the stretch at the mean of some dates.
func (d *days) centre(dates *vector.Vector, rows []vector.Row) {
	if d.codes == nil {
		d.codes = new([vector.Size]uint32)
	}
	values := vector.Values[int32](dates)
	nulls := dates.Nulls()
	var sum, count int64
	for _, i := range rows {
		if !nulls[i] {
			sum += int64(values[i])
			count++
		}
	}
	d.first = int32(sum/max(count, 1)) - memoDays/2
}
