package agg

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Sorting and selection both deal keys into buckets of equal width between the least and the greatest, and go on
// within a bucket. Each round settles at least five bits of the keys, so the time is linear whatever they are.

// keyed is a key, or a struct that starts with one.
type keyed interface{ uint64 | counted | placed }

func keyOf[T keyed](item *T) uint64 { return *(*uint64)(unsafe.Pointer(item)) }

const (
	bucketBits = 8
	fewKeys    = 24      // the most that are sorted by insertion
	manyKeys   = 1 << 14 // the least whose buckets together take long enough to need checkpoints
)

// buckets divides a range of keys.
type buckets struct {
	least uint64
	shift int
	count int // 1 if the keys are all equal
}

func bucketsFor[T keyed](cx *fn.Context, items []T) buckets {
	least, greatest := uint64(math.MaxUint64), uint64(0)
	for i := range items {
		cx.Progress(i)
		key := keyOf(&items[i])
		least, greatest = min(least, key), max(greatest, key)
	}
	shift := max(bits.Len64(greatest-least)-min(bits.Len(uint(len(items))), bucketBits), 0)
	return buckets{least, shift, int((greatest-least)>>shift) + 1}
}

func (b buckets) of(key uint64) uint8 { return uint8((key - b.least) >> (b.shift & 63)) }

// sortByKey puts items in the order of their keys.
func sortByKey[T keyed](cx *fn.Context, items []T) {
	if len(items) <= fewKeys {
		insertionSort(items)
		return
	}
	radixSort(cx, items, vector.MakeReady[T](len(items), cx.Checkpoint))
}

func radixSort[T keyed](cx *fn.Context, items, spare []T) {
	by := bucketsFor(cx, items)
	if by.count == 1 {
		return
	}
	var places [1 << bucketBits]int
	for i := range items {
		cx.Progress(i)
		places[by.of(keyOf(&items[i]))]++
	}
	start := 0
	for bucket, size := range places[:by.count] {
		places[bucket] = start
		start += size
	}
	for i := range items {
		cx.Progress(i)
		bucket := by.of(keyOf(&items[i]))
		spare[places[bucket]] = items[i]
		places[bucket]++
	}
	start = 0
	for _, end := range places[:by.count] {
		if end-start > fewKeys {
			if len(items) >= manyKeys {
				cx.Checkpoint()
			}
			radixSort(cx, spare[start:end], items[start:end])
		} else if end-start > 1 {
			insertionSort(spare[start:end])
		}
		start = end
	}
	copy(items, spare)
}

func insertionSort[T keyed](items []T) {
	for i := 1; i < len(items); i++ {
		item, key, j := items[i], keyOf(&items[i]), i
		for ; j > 0 && keyOf(&items[j-1]) > key; j-- {
			items[j] = items[j-1]
		}
		items[j] = item
	}
}

// selectKey returns the key that sorting would put at rank. It leaves keys as they are.
func selectKey(cx *fn.Context, keys []uint64, rank int) uint64 {
	var space [256]uint64
	kept := space[:]
	for len(keys) > fewKeys {
		by := bucketsFor(cx, keys)
		if by.count == 1 {
			return keys[0]
		}
		var sizes [1 << bucketBits]int
		for i, key := range keys {
			cx.Progress(i)
			sizes[by.of(key)]++
		}
		var bucket uint8
		for ; rank >= sizes[bucket]; bucket++ {
			rank -= sizes[bucket]
		}
		if len(kept) <= sizes[bucket] {
			kept = make([]uint64, sizes[bucket]+1)
		}
		n := 0
		for i, key := range keys {
			cx.Progress(i)
			kept[n] = key // every key is written and few are counted, which needs no branch
			if by.of(key) == bucket {
				n++
			}
		}
		keys = kept[:n]
	}
	few := space[:copy(space[:], keys)]
	insertionSort(few)
	return few[rank]
}
