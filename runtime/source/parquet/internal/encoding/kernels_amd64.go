//go:build !purego

package encoding

import "golang.org/x/sys/cpu"

// maxVectorWidth is the most bits that fit a lane of 32 at any offset in a byte.
const maxVectorWidth = 25

// unpackPlan moves each of eight packed values to a lane. The assembly knows this layout.
type unpackPlan struct {
	bytes  [32]byte // for each half of the vector, which of 16 loaded bytes go where
	shifts [8]uint32
	mask   uint32
}

var unpackPlans = func() (plans [maxVectorWidth + 1]unpackPlan) {
	for width := range plans {
		plan := &plans[width]
		plan.mask = 1<<width - 1
		for lane := range 8 {
			bit := lane*width - lane/4*(width/2)*8 // the second half is loaded from byte width/2
			plan.shifts[lane] = uint32(bit & 7)
			for i := range 4 {
				plan.bytes[4*lane+i] = byte(bit/8 + i)
			}
		}
	}
	return plans
}()

func unpackGroups(dst []uint32, data []byte, width int) uint32 {
	if cpu.X86.HasAVX2 && width <= maxVectorWidth {
		return unpackAVX2(dst, data, width, &unpackPlans[width].bytes[0])
	}
	return unpackGroupsGo(dst, data, width)
}

func withinGroups(values []int64, limit int64) bool {
	if cpu.X86.HasAVX2 {
		return withinAVX2(values, limit)
	}
	return withinGo(values, limit)
}

func widenGroups(dst []int64, src []int32) {
	if cpu.X86.HasAVX2 {
		widenAVX2(dst, src)
	} else {
		widenGo(dst, src)
	}
}

// pairRanks is ranks for four values that take two lanes each.
//
//nolint:unused // the assembly reads it
var pairRanks = func() (pairs [16][8]uint8) {
	for present := range pairs {
		for lane := range 8 {
			pairs[present][lane] = 2*ranks[present][lane/2] + uint8(lane%2)
		}
	}
	return pairs
}()

func spreadGroups[T any](rows []T, present []byte, n int) {
	if cpu.X86.HasAVX2 {
		switch rows := any(&rows[0]).(type) {
		case *uint32:
			spread32AVX2(rows, present, n)
			return
		case *uint64:
			spread64AVX2(rows, present, n)
			return
		}
	}
	spreadGroupsGo(rows, present, n)
}
