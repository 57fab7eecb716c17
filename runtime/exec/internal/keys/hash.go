// Package keys numbers distinct keys for grouping and finds rows by key for joins.
// It picks its layouts from the keys that it is given, so that no plan depends on the data.
package keys

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	"github.com/cespare/xxhash/v2"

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
	firstHash, nullWord = rand.Uint64(), rand.Uint64()
	secrets             = [2][2]uint64{{rand.Uint64(), rand.Uint64()}, {rand.Uint64(), rand.Uint64()}}
	stringSeed          = maphash.MakeSeed()
	repeatable          bool // the seed of maphash cannot be chosen, so long strings are then hashed more slowly
)

// Seed replaces the seeds. No table may be in use.
func Seed(seed uint64) {
	random := rand.NewPCG(seed, seed)
	firstHash = random.Uint64()
	nullWord = random.Uint64()
	repeatable = true
	for i := range secrets {
		secrets[i] = [2]uint64{random.Uint64(), random.Uint64()}
	}
}

func mix(hash, word uint64) uint64 {
	return fold(hash^word, 0x9e3779b97f4a7c15) * 0xd6e8feb86659fd93
}

// Hash sets the hash of each row's keys, whose floats are normalized. Its high bits are the best.
func Hash(hashes *Hashes, keys []*vector.Vector, rows []vector.Row) {
	if len(keys) == 1 && hashOnlyInteger(hashes, keys[0], rows) {
		return
	}
	for _, i := range rows {
		hashes[i&mask] = firstHash
	}
	for _, key := range keys {
		switch key.Type.Layout().Width() {
		case 0:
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
			hashWide(hashes, key, rows)
		}
	}
}

// hashOnlyInteger is Hash in one plain loop, for the commonest key. It reports whether this is one.
func hashOnlyInteger(hashes *Hashes, key *vector.Vector, rows []vector.Row) bool {
	switch width := key.Type.Layout().Width(); {
	case key.HasNulls || !vector.IsDense(rows):
		return false
	case width == 4:
		hashAll(hashes[:len(rows)], vector.Values[int32](key)[:])
	case width == 8:
		hashAll(hashes[:len(rows)], vector.Values[int64](key)[:])
	default:
		return false
	}
	return true
}

func hashAll[T int32 | int64](hashes []uint64, values []T) {
	first := firstHash
	for i, v := range values[:len(hashes)] {
		hashes[i] = mix(first, uint64(v))
	}
}

func hashIntegers[T value.Integer](hashes *Hashes, key *vector.Vector, rows []vector.Row) {
	values := vector.Values[T](key)
	if key.HasNulls {
		nulls := key.Nulls()
		null := nullWord
		for _, i := range rows {
			word := uint64(values[i&mask])
			if nulls[i&mask] {
				word = null
			}
			hashes[i&mask] = mix(hashes[i&mask], word)
		}
		return
	}
	if vector.IsDense(rows) {
		hashes := hashes[:len(rows)]
		for i, v := range values[:len(hashes)] {
			hashes[i] = mix(hashes[i], uint64(v))
		}
		return
	}
	for _, i := range rows {
		hashes[i&mask] = mix(hashes[i&mask], uint64(values[i&mask]))
	}
}

// hashString hashes up to 32 bytes as wyhash does, by products of words that secrets have masked.
func hashString(s string) uint64 {
	switch n := len(s); {
	case n > 2*wholeText && repeatable:
		return xxhash.Sum64String(s)
	case n > 2*wholeText:
		return maphash.String(stringSeed, s)
	case n > wholeText:
		return foldText(s, 0, &secrets[0]) ^ foldText(s, n-wholeText, &secrets[1]) + uint64(n)
	default:
		head, tail := ends(s)
		return fold(head^secrets[0][0], tail^secrets[0][1]) + uint64(n)
	}
}

// foldText folds the two words of s from at on.
func foldText(s string, at int, secret *[2]uint64) uint64 {
	words := (*[2]uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))
	return fold(words[0]^secret[0], words[1]^secret[1])
}

func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// hashStrings hashes each entry of a much-used dictionary once, and also a run of one string, as a join gives.
func hashStrings(hashes *Hashes, key *vector.Vector, rows []vector.Row) {
	nulls := key.Nulls()
	if key.Dictionary != nil {
		if words, codes := key.Dictionary.Hashes(len(rows), hashString), key.Codes(); len(words) > 0 {
			for _, i := range rows {
				word := words[codes[i&mask]]
				if nulls[i&mask] {
					word = nullWord
				}
				hashes[i&mask] = mix(hashes[i&mask], word)
			}
			return
		}
		key.Decode(rows)
	}
	values := vector.Values[string](key)
	last := ""
	word := hashString("")
	for _, i := range rows {
		i &= mask
		if nulls[i] {
			hashes[i] = mix(hashes[i], nullWord)
			continue
		}
		s := values[i]
		if n := len(s); n > wholeText && n <= 2*wholeText { // hashString's commonest case, without the call
			hashes[i] = mix(hashes[i], foldText(s, 0, &secrets[0])^foldText(s, n-wholeText, &secrets[1])+uint64(n))
			continue
		}
		// The addresses are compared first, since whether two lengths are equal cannot be predicted.
		if unsafe.StringData(s) != unsafe.StringData(last) || len(s) != len(last) {
			last = s
			word = hashString(s)
		}
		hashes[i] = mix(hashes[i], word)
	}
}

func hashWide(hashes *Hashes, key *vector.Vector, rows []vector.Row) {
	values := vector.Values[decimal.Int128](key)
	nulls := key.Nulls()
	for _, i := range rows {
		word := mix(uint64(values[i&mask].Hi), firstHash) ^ values[i&mask].Lo
		if nulls[i&mask] {
			word = nullWord
		}
		hashes[i&mask] = mix(hashes[i&mask], word)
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
	// Checkpoint is called for each batch of long work, which it may abandon by a panic.
	Checkpoint func()

	hashes    Hashes
	slots     [size]uint64
	compacted IDs
	ids       IDs
	positions [size]uint32
	codes     [size]uint32
	integers  [size]int64
	differs   [size]bool
	key       []byte
	loaded    [types.Int64Layout + 1]*vector.Vector // by layout

	fresh, candidates, retry, colliding, heads, misses, present [size]vector.Row
}
