// Package keys numbers distinct keys for grouping and finds rows by key for joins.
// It picks its layouts from the keys that it is given, so that no plan depends on the data.
package keys

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	size = vector.Size
	mask = vector.Mask
)

type (
	// IDs is a number for each row of a batch.
	IDs = [size]int32
	// Hashes is a hash for each row of a batch.
	Hashes = [size]uint64
)

// The seeds differ in each process, so that no data set is reliably slow.
var (
	stringSeed = maphash.MakeSeed()
	firstHash  = rand.Uint64()
	nullWord   = rand.Uint64()
)

func mix(hash, word uint64) uint64 {
	hi, lo := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
	return (hi ^ lo) * 0xd6e8feb86659fd93
}

// Hash sets the hash of each row's keys, whose floats are normalized. Its high bits are the best.
func Hash(hashes *Hashes, keys []*vector.Vector, rows []vector.Row) {
	for _, i := range rows {
		hashes[i&mask] = firstHash
	}
	for _, key := range keys {
		switch key.Type.Layout().Width() {
		case 0:
			key.Decode(rows)
			hashStrings(hashes, key, rows)
		case 1:
			hashIntegers[int8](hashes, key, rows)
		case 2:
			hashIntegers[int16](hashes, key, rows)
		case 4:
			hashIntegers[int32](hashes, key, rows)
		case 8:
			hashIntegers[int64](hashes, key, rows)
		default:
			hashWith(hashes, key, rows, func(v decimal.Int128) uint64 { return mix(uint64(v.Hi), firstHash) ^ v.Lo })
		}
	}
}

func hashIntegers[T value.Integer](hashes *Hashes, key *vector.Vector, rows []vector.Row) {
	if key.HasNulls {
		hashWith(hashes, key, rows, func(v T) uint64 { return uint64(v) })
		return
	}
	values := vector.Values[T](key)
	for _, i := range rows {
		hashes[i&mask] = mix(hashes[i&mask], uint64(values[i&mask]))
	}
}

const fewEntries = 256

// hashStrings hashes each entry of a small dictionary once, and also a run of one entry, as a join gives.
func hashStrings(hashes *Hashes, key *vector.Vector, rows []vector.Row) {
	values, nulls := vector.Values[string](key), key.Nulls()
	if d := key.Dictionary; d != nil && !key.HasNulls && d.Entries.Len() <= min(fewEntries, len(rows)/2) {
		var words [fewEntries]uint64
		for code := range d.Entries.Len() {
			words[code] = maphash.String(stringSeed, d.Entries.String(code))
		}
		codes := key.Codes()
		for _, i := range rows {
			hashes[i&mask] = mix(hashes[i&mask], words[codes[i&mask]%fewEntries])
		}
		return
	}
	last, word := "", maphash.String(stringSeed, "")
	for _, i := range rows {
		i &= mask
		if nulls[i] {
			hashes[i] = mix(hashes[i], nullWord)
			continue
		}
		if s := values[i]; len(s) != len(last) || unsafe.StringData(s) != unsafe.StringData(last) {
			last, word = s, maphash.String(stringSeed, s)
		}
		hashes[i] = mix(hashes[i], word)
	}
}

func hashWith[T value.Scalar](hashes *Hashes, key *vector.Vector, rows []vector.Row, word func(T) uint64) {
	values, nulls := vector.Values[T](key), key.Nulls()
	for _, i := range rows {
		w := nullWord
		if !nulls[i&mask] {
			w = word(values[i&mask])
		}
		hashes[i&mask] = mix(hashes[i&mask], w)
	}
}

// Int64s returns the given rows of an integer vector as int64, in buf if they must be widened.
func Int64s(key *vector.Vector, rows []vector.Row, buf *[size]int64) *[size]int64 {
	switch key.Type.Layout() {
	case types.Int64Layout:
		return vector.Values[int64](key)
	case types.Int32Layout:
		widen(buf, vector.Values[int32](key), rows)
	case types.Int16Layout:
		widen(buf, vector.Values[int16](key), rows)
	default:
		widen(buf, vector.Values[int8](key), rows)
	}
	return buf
}

func widen[T value.Integer](dst *[size]int64, src *[size]T, rows []vector.Row) {
	for _, i := range rows {
		dst[i&mask] = int64(src[i&mask])
	}
}

// Scratch is the working memory of one worker's lookups.
type Scratch struct {
	hashes    Hashes
	compacted IDs
	ids       IDs
	positions [size]uint32
	codes     [size]uint32
	integers  [size]int64
	differs   [size]bool

	fresh, candidates, retry, misses, present [size]vector.Row
}
