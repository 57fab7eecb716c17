package agg

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The bytes of a compact theta sketch in Apache DataSketches, whose numbers are little-endian:
//
//	0 the length of the preamble in words of 8 bytes, 1 version, 2 family, 5 flags, 6 a hash of the seed
//	plain:       8 the number of hashes, unless the preamble is one word and there is at most one; 16 theta, if it is three; the hashes
//	compressed:  3 the bits of a gap, 4 the bytes of the count, 8 theta, if the preamble is two words; the count;
//	             the gaps between the ascending hashes, with their high bits first
const (
	plainVersion      = 3
	compressedVersion = 4
	compactFamily     = 3

	thetaEmptyFlag  = 4
	thetaSingleFlag = 32
	thetaUsualFlags = 2 | 8 | 16 // read-only, compact and ordered

	seedHash = 0x93cc // of the seed 9001
	hashSize = 8
)

// AppendTo appends the sketch in the form that Spark writes: compressed, unless there is nothing to gain.
func (s ThetaSample) AppendTo(buf []byte) []byte {
	order := binary.LittleEndian
	switch {
	case s.isEmpty():
		return append(buf, 1, plainVersion, compactFamily, 0, 0, thetaUsualFlags|thetaEmptyFlag, 0, 0)
	case len(s.hashes) == 0:
		buf = order.AppendUint16(append(buf, 3, plainVersion, compactFamily, 0, 0, thetaUsualFlags), seedHash)
		const samplesAll = 1 // the probability with which a value is looked at
		buf = appendWords(buf, []uint32{0, math.Float32bits(samplesAll)})
		return order.AppendUint64(buf, s.theta)
	case len(s.hashes) == 1 && s.theta == fullTheta:
		buf = order.AppendUint16(append(buf, 1, plainVersion, compactFamily, 0, 0, thetaUsualFlags|thetaSingleFlag), seedHash)
		return order.AppendUint64(buf, s.hashes[0])
	default:
		return s.appendCompressed(buf)
	}
}

func (s ThetaSample) appendCompressed(buf []byte) []byte {
	var anyGap, previous uint64
	for _, hash := range s.hashes {
		anyGap |= hash - previous
		previous = hash
	}
	gapBits, countSize := bits.Len64(anyGap), (bits.Len(uint(len(s.hashes)))+7)/8
	start := len(buf)
	buf = append(buf, 1, compressedVersion, compactFamily, byte(gapBits), byte(countSize), thetaUsualFlags)
	buf = binary.LittleEndian.AppendUint16(buf, seedHash)
	if s.theta != fullTheta {
		buf[start]++
		buf = binary.LittleEndian.AppendUint64(buf, s.theta)
	}
	for i := range countSize {
		buf = append(buf, byte(len(s.hashes)>>(8*i)))
	}
	free := 0 // bits in the last byte
	previous = 0
	for _, hash := range s.hashes {
		for left := gapBits; left > 0; {
			if free == 0 {
				buf, free = append(buf, 0), 8
			}
			taken := min(left, free)
			left -= taken
			free -= taken
			buf[len(buf)-1] |= byte((hash-previous)>>left&(1<<taken-1)) << free
		}
		previous = hash
	}
	return buf
}

func errNoTheta(reason string) error {
	return sqlerr.New("THETA_INVALID_INPUT_SKETCH_BUFFER", "the bytes are not a sketch such as theta_sketch_agg makes: %s", reason)
}

// ReadTheta reads a compact sketch, plain or compressed.
func ReadTheta(sketch string) (ThetaSample, error) {
	data := value.Bytes(sketch)
	s := ThetaSample{theta: fullTheta}
	if len(data) < hashSize {
		return s, errNoTheta(cutShort)
	}
	words, version := int(data[0]&0x3f), data[1]
	isKnown := version == plainVersion && words <= 3 || version == compressedVersion && words <= 2
	var err error
	switch {
	case !isKnown || words == 0 || data[2] != compactFamily:
		return s, errNoTheta(wrongHeader)
	case data[5]&thetaEmptyFlag != 0:
		return s, nil
	case binary.LittleEndian.Uint16(data[6:]) != seedHash:
		return s, errNoTheta("their values were hashed with another seed")
	case len(data) < words*hashSize:
		return s, errNoTheta(cutShort)
	case version == plainVersion:
		err = s.readPlain(data[:words*hashSize], data[words*hashSize:])
	default:
		err = s.readCompressed(data[:words*hashSize], data[words*hashSize:])
	}
	if err == nil && !s.isSound() {
		err = errNoTheta(inconsistent)
	}
	return s, err
}

// isSound reports whether the hashes rise from above 0 to below theta.
func (s ThetaSample) isSound() bool {
	var previous uint64
	for _, hash := range s.hashes {
		if hash <= previous {
			return false
		}
		previous = hash
	}
	return previous < s.theta && s.theta <= fullTheta
}

func (s *ThetaSample) readPlain(preamble, body []byte) error {
	count := uint64(1)
	if len(preamble) > hashSize {
		count = uint64(binary.LittleEndian.Uint32(preamble[hashSize:]))
	}
	if len(preamble) > 2*hashSize {
		s.theta = binary.LittleEndian.Uint64(preamble[2*hashSize:])
	}
	if uint64(len(body)/hashSize) < count {
		return errNoTheta(cutShort)
	}
	s.hashes = make([]uint64, count)
	for i := range s.hashes {
		s.hashes[i] = binary.LittleEndian.Uint64(body[i*hashSize:])
	}
	slices.Sort(s.hashes)
	return nil
}

func (s *ThetaSample) readCompressed(preamble, body []byte) error {
	gapBits, countSize := int(preamble[3]), int(preamble[4])
	if gapBits == 0 || gapBits > 63 || countSize > 4 {
		return errNoTheta(wrongHeader)
	}
	if len(preamble) > hashSize {
		s.theta = binary.LittleEndian.Uint64(preamble[hashSize:])
	}
	var countBytes [8]byte
	gaps := body[copy(countBytes[:countSize], body):]
	count := binary.LittleEndian.Uint64(countBytes[:])
	if count > 1<<MaxThetaLgK<<1 { // an untrimmed sketch has up to twice its nominal number
		return errNoTheta(inconsistent)
	}
	if len(body) < countSize || 8*uint64(len(gaps)) < count*uint64(gapBits) {
		return errNoTheta(cutShort)
	}
	s.hashes = make([]uint64, count)
	var hash uint64
	for i := range s.hashes {
		hash += bitsAt(gaps, uint64(i)*uint64(gapBits)) >> (64 - gapBits)
		s.hashes[i] = hash
	}
	return nil
}

// bitsAt returns the 64 bits from a bit's position, with zeros past the end.
func bitsAt(data []byte, position uint64) uint64 {
	var window [9]byte
	copy(window[:], data[position/8:])
	skipped := position % 8
	return binary.BigEndian.Uint64(window[:])<<skipped | uint64(window[8])>>(8-skipped)
}
