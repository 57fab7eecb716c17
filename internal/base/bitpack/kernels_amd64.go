//go:build !purego

package bitpack

import "golang.org/x/sys/cpu"

// unpackPlan moves each of eight packed values to a lane. The assembly knows this layout.
type unpackPlan struct {
	bytes  [32]byte // for each half of the vector, which of 16 loaded bytes go where
	shifts [8]uint32
	mask   uint32
}

var unpackPlans = func() (plans [33]unpackPlan) {
	for width := range plans {
		plan := &plans[width]
		plan.mask = uint32(uint64(1)<<width - 1)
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

// LanePlan returns what the vector kernels need to unpack values of that width, or nil if they cannot.
func LanePlan(width int) *byte {
	if !cpu.X86.HasAVX2 || !fitsLane(width) {
		return nil
	}
	return &unpackPlans[width].bytes[0]
}

func unpackGroups(dst []uint32, data []byte, width int) uint32 {
	if plan := LanePlan(width); plan != nil {
		return unpackAVX2(dst, data, width, plan)
	}
	return unpackGroupsGo(dst, data, width)
}

func addGroups[T int32 | int64](dst []T, data []byte, width int, base T) {
	plan := LanePlan(width)
	if plan == nil {
		addGroupsGo(dst, data, width, base)
		return
	}
	switch dst := any(dst).(type) {
	case []int32:
		add32AVX2(dst, data, width, plan, int64(base))
	case []int64:
		add64AVX2(dst, data, width, plan, int64(base))
	}
}

// Prefetch starts to bring data into the cache, and does not wait for it.
func Prefetch(data []byte) {
	if len(data) > 0 {
		prefetchLines(data)
	}
}
