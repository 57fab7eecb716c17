package agg

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The bounds of lgK, the logarithm of the number of hashes that a [ThetaSketch] keeps.
const (
	MinThetaLgK = 4
	MaxThetaLgK = 26
)

// fullTheta is above every hash.
const fullTheta = math.MaxInt64

// ThetaSample is what a finished theta sketch of Apache DataSketches holds: of the hashes of a set, those below theta.
type ThetaSample struct {
	hashes []uint64 // ascending
	theta  uint64
}

// isEmpty reports whether the set is known to be empty, which one with no hash below a lowered theta is not.
func (s ThetaSample) isEmpty() bool { return len(s.hashes) == 0 && s.theta == fullTheta }

// Estimate returns about how many members the set has.
func (s ThetaSample) Estimate() float64 {
	return float64(len(s.hashes)) * (fullTheta / float64(s.theta))
}

// filter returns the hashes below both thetas that other has, or those that it lacks.
func (s ThetaSample) filter(other ThetaSample, shared bool) ThetaSample {
	result := ThetaSample{theta: min(s.theta, other.theta)}
	rest := other.hashes
	for _, hash := range s.hashes {
		if hash >= result.theta {
			break
		}
		for len(rest) > 0 && rest[0] < hash {
			rest = rest[1:]
		}
		if isShared := len(rest) > 0 && rest[0] == hash; isShared == shared {
			result.hashes = append(result.hashes, hash)
		}
	}
	return result
}

// Minus returns the sample of the members that other's set lacks.
func (s ThetaSample) Minus(other ThetaSample) ThetaSample {
	if s.isEmpty() {
		return s
	}
	return s.filter(other, false)
}

// ThetaSketch keeps the 2^lgK least hashes.
//
//sql:aggregate $theta_sketch(hash bigint, lg_k int) binary +idempotent +notnull
type ThetaSketch struct {
	hashes lazySet[uint64]
	theta  uint64 // 0 until something is added
	lgK    int32
}

func (s *ThetaSketch) Add(cx *fn.Context, hash int64, lgK int32) {
	if s.theta == 0 {
		s.theta, s.lgK = fullTheta, lgK
	}
	if uint64(hash) < s.theta && s.hashes.add(cx, uint64(hash)) {
		s.settle()
	}
}

// settle drops the hashes that are too great or too many. The least of those too many is the new theta.
func (s *ThetaSketch) settle() {
	s.hashes.settle()
	count, _ := slices.BinarySearch(s.hashes.members, s.theta)
	if most := 1 << s.lgK; count > most {
		count, s.theta = most, s.hashes.members[most]
	}
	s.hashes.keep(count)
}

// union takes in the hashes below a theta, in any order.
func (s *ThetaSketch) union(cx *fn.Context, hashes []uint64, theta uint64, lgK int32) {
	s.theta, s.lgK = min(cmp.Or(s.theta, fullTheta), theta), lgK
	for _, hash := range hashes {
		s.Add(cx, int64(hash), lgK)
	}
}

func (s *ThetaSketch) Merge(_ *fn.Context, later *ThetaSketch) error {
	if later.theta != 0 {
		s.union(nil, later.hashes.members, later.theta, later.lgK)
	}
	return nil
}

// Owned returns the bytes of the hashes.
func (s *ThetaSketch) Owned() int { return s.hashes.Owned() }

func (s *ThetaSketch) Result(cx *fn.Context, _ *types.Type) (string, bool, error) {
	settled := ThetaSketch{s.hashes.clone(), cmp.Or(s.theta, fullTheta), s.lgK}
	settled.settle()
	return cx.Keep(ThetaSample{settled.hashes.members, settled.theta}.AppendTo(cx.Buffer())), true, nil
}

// ThetaUnion returns the union of theta sketches, with at most 2^lg_k hashes.
//
//sql:aggregate $theta_union_all(sketch binary, lg_k int) binary +idempotent +notnull
type ThetaUnion struct{ ThetaSketch }

func (s *ThetaUnion) Add(cx *fn.Context, sketch string, lgK int32) error {
	other, err := ReadTheta(sketch)
	if err != nil {
		return err
	}
	s.union(cx, other.hashes, other.theta, lgK)
	return nil
}

func (s *ThetaUnion) Merge(cx *fn.Context, later *ThetaUnion) error {
	return s.ThetaSketch.Merge(cx, &later.ThetaSketch)
}

// ThetaIntersection returns the intersection of theta sketches.
//
//sql:aggregate $theta_intersection_all(sketch binary) binary +idempotent +notnull
type ThetaIntersection struct {
	shared ThetaSample // with a theta of 0 until something is added
	// hadEmpty says that one of the sets was empty, so that no later theta makes the result uncertain.
	hadEmpty bool
}

func (s *ThetaIntersection) Add(cx *fn.Context, sketch string) error {
	other, err := ReadTheta(sketch)
	if err != nil {
		return err
	}
	if s.shared.theta == 0 {
		retain(cx, hashSize*len(other.hashes))
	}
	return s.Merge(cx, &ThetaIntersection{other, other.isEmpty()})
}

func (s *ThetaIntersection) Merge(_ *fn.Context, later *ThetaIntersection) error {
	s.hadEmpty = s.hadEmpty || later.hadEmpty
	switch {
	case s.hadEmpty:
		s.shared = ThetaSample{theta: fullTheta}
	case s.shared.theta == 0:
		s.shared = ThetaSample{slices.Clone(later.shared.hashes), later.shared.theta}
	case later.shared.theta != 0:
		s.shared = s.shared.filter(later.shared, true)
	}
	return nil
}

// Owned returns the bytes of the hashes.
func (s *ThetaIntersection) Owned() int { return hashSize * cap(s.shared.hashes) }

func (s *ThetaIntersection) Result(cx *fn.Context, _ *types.Type) (string, bool, error) {
	if s.shared.theta == 0 {
		return "", false, sqlerr.New("FAILED_FUNCTION_CALL", "theta_intersection_agg was given no sketch, and no sketch can stand for all values")
	}
	return cx.Keep(s.shared.AppendTo(cx.Buffer())), true, nil
}
