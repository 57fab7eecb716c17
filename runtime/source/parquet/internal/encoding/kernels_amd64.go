//go:build !purego

package encoding

import "golang.org/x/sys/cpu"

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
