package agg

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The bounds of lgK, the logarithm of the number of registers in an [HLLSketch].
const (
	MinHLLLgK = 4
	MaxHLLLgK = 21
)

// CouponAddressBits is the number of low bits of a coupon that pick a register. Those above are the register's rank.
const CouponAddressBits = 26

// HLLSketch is the HyperLogLog sketch of Apache DataSketches. It keeps the coupons of a few values, and registers for more.
// What it holds depends only on the set of coupons, not on their order or on how they were split among workers.
//
//sql:aggregate $hll_sketch(coupon int, lg_k int) binary +idempotent +total
type HLLSketch struct {
	lgK       int // 0 until something is added
	coupons   lazySet[uint32]
	registers []byte
	// running is the estimate that another program kept while it filled the registers, or 0. It does not survive a union.
	running float64
}

func (s *HLLSketch) Add(cx *fn.Context, coupon, lgK int32) {
	s.lgK = int(lgK)
	s.addCoupon(cx, uint32(coupon))
}

func (s *HLLSketch) addCoupon(cx *fn.Context, coupon uint32) {
	if s.registers != nil {
		s.raise(int(coupon), byte(coupon>>CouponAddressBits))
	} else if s.coupons.add(cx, coupon) {
		s.settle(cx)
	}
}

func (s *HLLSketch) raise(address int, rank byte) {
	register := &s.registers[address&(len(s.registers)-1)]
	*register = max(*register, rank)
}

// settle changes to registers if there are too many coupons.
func (s *HLLSketch) settle(cx *fn.Context) {
	s.coupons.settle()
	if len(s.coupons.members) > mostCoupons(s.lgK) {
		s.useRegisters(cx)
	}
}

// mostCoupons is where the format changes to registers: at a full list, or at a set of an eighth as many slots.
func mostCoupons(lgK int) int {
	if lgK-3 < leastLgSet {
		return listSlots - 1
	}
	return setCapacity(lgK - 3)
}

// useRegisters moves the coupons, or more registers than lgK allows, into registers of the right number.
func (s *HLLSketch) useRegisters(cx *fn.Context) {
	if len(s.registers) == 1<<s.lgK {
		return
	}
	retain(cx, 1<<s.lgK)
	before := *s
	s.coupons = lazySet[uint32]{}
	s.registers = make([]byte, 1<<s.lgK)
	s.addAll(cx, &before)
}

func (s *HLLSketch) addAll(cx *fn.Context, other *HLLSketch) {
	for _, coupon := range other.coupons.members {
		s.addCoupon(cx, coupon)
	}
	for address, rank := range other.registers {
		s.raise(address, rank)
	}
}

func (s *HLLSketch) isEmpty() bool { return s.registers == nil && len(s.coupons.members) == 0 }

// union takes in other, at the lower of the two precisions.
func (s *HLLSketch) union(cx *fn.Context, other *HLLSketch) {
	if other.lgK == 0 {
		return
	}
	if s.isEmpty() {
		s.running = other.running
	} else if !other.isEmpty() {
		s.running = 0
	}
	if s.lgK == 0 || other.lgK < s.lgK {
		s.lgK = other.lgK
	}
	if s.registers != nil || other.registers != nil {
		s.useRegisters(cx)
	}
	s.addAll(cx, other)
}

func (s *HLLSketch) Merge(_ *fn.Context, later *HLLSketch) error {
	s.union(nil, later)
	return nil
}

// Owned returns the bytes of the coupons or the registers.
func (s *HLLSketch) Owned() int { return s.coupons.Owned() + len(s.registers) }

func (s *HLLSketch) Result(cx *fn.Context, _ *types.Type) (string, bool, error) {
	if s.lgK == 0 {
		return "", false, nil
	}
	return cx.Keep(s.AppendTo(cx.Buffer())), true, nil
}

// HLLUnion returns the union of HyperLogLog sketches. Unless mixed, they must have one lgK.
//
//sql:aggregate $hll_union_all(sketch binary, mixed boolean) binary +total
type HLLUnion struct {
	sketch HLLSketch
	mixed  bool
}

func (s *HLLUnion) Add(cx *fn.Context, sketch string, mixed bool) error {
	other, err := ReadHLL(sketch)
	if err != nil {
		return err
	}
	s.mixed = mixed
	return s.take(cx, &other)
}

func (s *HLLUnion) take(cx *fn.Context, other *HLLSketch) error {
	if own := s.sketch.lgK; !s.mixed && own != 0 && other.lgK != 0 && own != other.lgK {
		return sqlerr.New("HLL_UNION_DIFFERENT_LG_K", "the sketches differ in their lg_k, which is %d and %d", min(own, other.lgK), max(own, other.lgK)).
			Suggest("give true as the last argument for a union at the lower precision")
	}
	s.sketch.union(cx, other)
	return nil
}

func (s *HLLUnion) Merge(_ *fn.Context, later *HLLUnion) error {
	s.mixed = s.mixed || later.mixed
	return s.take(nil, &later.sketch)
}

// Owned returns the bytes of the sketch.
func (s *HLLUnion) Owned() int { return s.sketch.Owned() }

func (s *HLLUnion) Result(cx *fn.Context, t *types.Type) (string, bool, error) {
	return s.sketch.Result(cx, t)
}
