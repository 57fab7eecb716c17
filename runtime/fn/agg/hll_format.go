package agg

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The bytes of an HLL sketch in Apache DataSketches, whose numbers are little-endian:
//
//	0 the length of the preamble in words of 4 bytes, 1 version, 2 family, 3 lgK, 4 the logarithm of a table's slots, 5 flags,
//	6 the length of a list, or the lowest rank, 7 the mode, and above its two bits the width of a register
//	list:       8 coupons
//	set:        8 their number, 12 coupons
//	registers:  8 the running estimate, 16 and 24 the sums of 2^-rank, 32 how many have the lowest rank,
//	            36 the number of exceptions, 40 registers, and then the exceptions
//
// A table of coupons or of exceptions has its free slots too, unless the sketch is compact.
const (
	hllVersion = 1
	hllFamily  = 7

	hllEmptyFlag      = 4
	hllCompactFlag    = 8
	hllOutOfOrderFlag = 16 // the running estimate is void

	listMode, setMode, registerMode    = 0, 1, 2
	listStart, setStart, registerStart = 8, 12, 40
	fourBits, sixBits, eightBits       = 0, 1, 2

	lgListSlots = 3
	listSlots   = 1 << lgListSlots
	leastLgSet  = 5
	highestRank = 63
	addressMask = 1<<CouponAddressBits - 1
	wordSize    = 4
)

func setCapacity(lgSlots int) int { return 3 << lgSlots / 4 }

// EmptyHLL returns the bytes of a sketch of no values.
func EmptyHLL(lgK int) string { return string((&HLLSketch{lgK: lgK}).AppendTo(nil)) }

// AppendTo appends the sketch in the form that Spark writes: not compact, with registers of 8 bits.
func (s *HLLSketch) AppendTo(buf []byte) []byte {
	if s.registers != nil {
		return s.appendRegisters(buf)
	}
	settled := HLLSketch{lgK: s.lgK, coupons: s.coupons.clone()}
	switch count := len(settled.coupons.members); {
	case count > mostCoupons(s.lgK):
		settled.useRegisters(nil)
		return settled.appendRegisters(buf)
	case count >= listSlots:
		return settled.appendSet(buf)
	default:
		return settled.appendList(buf)
	}
}

func (s *HLLSketch) appendHeader(buf []byte, mode, start, lgSlots, flags, lengthOrRank byte) []byte {
	return append(buf, start/wordSize, hllVersion, hllFamily, byte(s.lgK), lgSlots, flags, lengthOrRank, eightBits<<2|mode)
}

func appendWords(buf []byte, words []uint32) []byte {
	for _, word := range words {
		buf = binary.LittleEndian.AppendUint32(buf, word)
	}
	return buf
}

func (s *HLLSketch) appendList(buf []byte) []byte {
	var flags byte
	if s.isEmpty() {
		flags = hllEmptyFlag
	}
	var slots [listSlots]uint32
	length := copy(slots[:], s.coupons.members)
	return appendWords(s.appendHeader(buf, listMode, listStart, lgListSlots, flags, byte(length)), slots[:])
}

// appendSet puts each coupon where DataSketches probes for it, since that takes the table as it is.
func (s *HLLSketch) appendSet(buf []byte) []byte {
	lgSlots := leastLgSet
	for len(s.coupons.members) > setCapacity(lgSlots) {
		lgSlots++
	}
	slots := make([]uint32, 1<<lgSlots)
	mask := uint32(len(slots) - 1)
	for _, coupon := range s.coupons.members {
		at, stride := coupon&mask, (coupon&addressMask)>>lgSlots|1
		for slots[at] != 0 {
			at = (at + stride) & mask
		}
		slots[at] = coupon
	}
	buf = s.appendHeader(buf, setMode, setStart, byte(lgSlots), 0, 0)
	buf = binary.LittleEndian.AppendUint32(buf, uint32(len(s.coupons.members)))
	return appendWords(buf, slots)
}

func (s *HLLSketch) appendRegisters(buf []byte) []byte {
	var counts [highestRank + 1]uint32
	for _, rank := range s.registers {
		counts[rank&highestRank]++
	}
	var sums [2]float64 // of the lower and the upper ranks, so that each is exact
	for rank, count := range counts {
		sums[rank/(len(counts)/2)] += math.Ldexp(float64(count), -rank)
	}
	var flags, lowest byte
	if s.running == 0 {
		flags = hllOutOfOrderFlag
		lowest = byte(slices.IndexFunc(counts[:], func(count uint32) bool { return count > 0 }))
	}
	buf = s.appendHeader(buf, registerMode, registerStart, 0, flags, lowest)
	for _, number := range [...]float64{s.running, sums[0], sums[1]} {
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(number))
	}
	buf = appendWords(buf, []uint32{counts[lowest], 0})
	return append(buf, s.registers...)
}

func errNoHLL(reason string) error {
	return sqlerr.New("HLL_INVALID_INPUT_SKETCH_BUFFER", "the bytes are not a sketch such as hll_sketch_agg makes: %s", reason)
}

// Why bytes are no sketch.
const (
	cutShort     = "they are cut short"
	wrongHeader  = "their header is wrong"
	inconsistent = "they are damaged"
)

// ReadHLL reads a sketch in any form. The result may be a view of the bytes, so it is not to be added to.
func ReadHLL(sketch string) (HLLSketch, error) {
	data := value.Bytes(sketch)
	if len(data) < listStart {
		return HLLSketch{}, errNoHLL(cutShort)
	}
	s := HLLSketch{lgK: int(data[3])}
	start, mode := wordSize*int(data[0]&0x3f), data[7]&3
	if data[1] != hllVersion || data[2] != hllFamily || s.lgK < MinHLLLgK || s.lgK > MaxHLLLgK || data[7]>>2&3 > eightBits {
		return HLLSketch{}, errNoHLL(wrongHeader)
	}
	var err error
	switch {
	case len(data) < start:
		err = errNoHLL(cutShort)
	case mode == listMode && start == listStart:
		s.coupons.members, err = readCoupons(data, start, uint32(data[6]))
	case mode == setMode && start == setStart:
		s.coupons.members, err = readCoupons(data, start, binary.LittleEndian.Uint32(data[8:]))
	case mode == registerMode && start == registerStart:
		err = s.readRegisters(data)
	default:
		err = errNoHLL(wrongHeader)
	}
	return s, err
}

// readCoupons reads the table, at start, that holds count coupons.
func readCoupons(data []byte, start int, count uint32) ([]uint32, error) {
	slots := uint64(count)
	if data[5]&hllCompactFlag == 0 && count > 0 {
		slots = 1 << min(data[4], CouponAddressBits)
	}
	table := data[start:]
	if uint64(len(table)/wordSize) < max(slots, uint64(count)) {
		return nil, errNoHLL(cutShort)
	}
	coupons := make([]uint32, 0, count)
	for word := range slices.Chunk(table[:wordSize*slots], wordSize) {
		if coupon := binary.LittleEndian.Uint32(word); coupon > addressMask {
			coupons = append(coupons, coupon)
		}
	}
	if len(coupons) != int(count) {
		return nil, errNoHLL(inconsistent)
	}
	return coupons, nil
}

func (s *HLLSketch) readRegisters(data []byte) error {
	count, width, body := 1<<s.lgK, data[7]>>2&3, data[registerStart:]
	if len(body) < [...]int{fourBits: count / 2, sixBits: count*3/4 + 1, eightBits: count}[width] {
		return errNoHLL(cutShort)
	}
	switch width {
	case eightBits:
		s.registers = body[:count]
	case sixBits:
		s.registers = make([]byte, count)
		for i := range s.registers {
			s.registers[i] = byte(binary.LittleEndian.Uint16(body[6*i/8:])>>(6*i%8)) & highestRank
		}
	default:
		if err := s.readNibbles(data); err != nil {
			return err
		}
	}
	if data[5]&hllOutOfOrderFlag == 0 {
		s.running = math.Float64frombits(binary.LittleEndian.Uint64(data[8:]))
	}
	if slices.Max(s.registers) > highestRank || !(s.running >= 0 && s.running <= math.MaxFloat64) {
		return errNoHLL(inconsistent)
	}
	return nil
}

// readNibbles reads registers that count up from the lowest rank. One that overflows is among the exceptions, as a coupon.
func (s *HLLSketch) readNibbles(data []byte) error {
	const overflow, unknown = 15, highestRank + 1
	s.registers = make([]byte, 1<<s.lgK)
	lowest := min(data[6], unknown)
	for i := range s.registers {
		s.registers[i] = unknown
		if nibble := data[registerStart+i/2] >> (i % 2 * 4) & 0xf; nibble != overflow {
			s.registers[i] = lowest + nibble
		}
	}
	exceptions, err := readCoupons(data, registerStart+len(s.registers)/2, binary.LittleEndian.Uint32(data[36:]))
	for _, coupon := range exceptions {
		s.registers[int(coupon&addressMask)%len(s.registers)] = byte(coupon >> CouponAddressBits)
	}
	return err
}
