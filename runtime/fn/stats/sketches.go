package stats

import (
	"cmp"
	"math"

	"github.com/apache/datasketches-go/hll"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/agg"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// HLLEstimate returns about how many distinct values went into an HLL sketch.
//
//sql:func $hll_sketch_estimate(sketch binary) bigint
func HLLEstimate(cx *fn.Context, sketch string) (int64, error) {
	read, err := agg.ReadHLL(sketch)
	if err != nil {
		return 0, err
	}
	// The library has the measured corrections that Spark uses. It trusts its input, so it gets only bytes written here.
	rewritten, err := hll.NewHllSketchFromSlice(read.AppendTo(cx.Buffer()), false)
	if err != nil {
		return 0, err
	}
	estimate, err := rewritten.GetEstimate()
	return roundEstimate(estimate), err
}

func roundEstimate(estimate float64) int64 {
	if estimate >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(math.Round(estimate))
}

// HLLUnion returns the union of two HLL sketches.
//
//sql:func $hll_union(first binary, second binary, mixed boolean) binary
func HLLUnion(cx *fn.Context, first, second string, mixed bool) (string, error) {
	var union agg.HLLUnion
	if err := cmp.Or(union.Add(nil, first, mixed), union.Add(nil, second, mixed)); err != nil {
		return "", err
	}
	sketch, _, err := union.Result(cx, types.Binary)
	return sketch, err
}

// ThetaEstimate returns about how many distinct values went into a theta sketch.
//
//sql:func $theta_sketch_estimate(sketch binary) bigint
func ThetaEstimate(sketch string) (int64, error) {
	sample, err := agg.ReadTheta(sketch)
	if err != nil {
		return 0, err
	}
	return roundEstimate(sample.Estimate()), nil
}

// CheckThetaLgK fails unless a theta sketch can keep 2^lgK hashes.
func CheckThetaLgK(lgK int32) error {
	if lgK < agg.MinThetaLgK || lgK > agg.MaxThetaLgK {
		return sqlerr.New("THETA_INVALID_LG_NOM_ENTRIES", "the lg_k of a theta sketch must be from %d to %d, not %d", agg.MinThetaLgK, agg.MaxThetaLgK, lgK)
	}
	return nil
}

// ThetaUnion returns the union of two theta sketches.
//
//sql:func $theta_union(first binary, second binary, lg_k int) binary
func ThetaUnion(cx *fn.Context, first, second string, lgK int32) (string, error) {
	if err := CheckThetaLgK(lgK); err != nil {
		return "", err
	}
	var union agg.ThetaUnion
	if err := cmp.Or(union.Add(nil, first, lgK), union.Add(nil, second, lgK)); err != nil {
		return "", err
	}
	sketch, _, err := union.Result(cx, types.Binary)
	return sketch, err
}

// ThetaIntersection returns the intersection of two theta sketches.
//
//sql:func $theta_intersection(first binary, second binary) binary
func ThetaIntersection(cx *fn.Context, first, second string) (string, error) {
	var shared agg.ThetaIntersection
	if err := cmp.Or(shared.Add(nil, first), shared.Add(nil, second)); err != nil {
		return "", err
	}
	sketch, _, err := shared.Result(cx, types.Binary)
	return sketch, err
}

// ThetaDifference returns the sketch of the values of the first theta sketch that the second lacks.
//
//sql:func $theta_difference(first binary, second binary) binary
func ThetaDifference(cx *fn.Context, first, second string) (string, error) {
	kept, err := agg.ReadTheta(first)
	if err != nil {
		return "", err
	}
	removed, err := agg.ReadTheta(second)
	if err != nil {
		return "", err
	}
	return cx.Keep(kept.Minus(removed).AppendTo(cx.Buffer())), nil
}
