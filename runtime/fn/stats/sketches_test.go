package stats

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/agg"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

type vector struct{ kind, form, estimates, bytes string }

func vectors(t testing.TB) (all []vector) {
	table, err := os.ReadFile("testdata/sketches.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		bytes, err := hex.DecodeString(fields[4])
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, vector{fields[0], fields[1], fields[2] + " " + fields[3], string(bytes)})
	}
	return all
}

// estimates returns that of a sketch, and that of its union with itself. Only the first reading may fail.
func estimates(t *testing.T, kind, sketch string) (string, error) {
	cx := new(fn.Context)
	estimate, unite := ThetaEstimate, func() (string, error) { return ThetaUnion(cx, sketch, sketch, agg.MinThetaLgK) }
	if kind == "hll" {
		estimate = func(sketch string) (int64, error) { return HLLEstimate(cx, sketch) }
		unite = func() (string, error) { return HLLUnion(cx, sketch, sketch, false) }
	}
	own, err := estimate(sketch)
	if err != nil {
		return "", err
	}
	union, err := unite()
	if err != nil {
		t.Fatal(err)
	}
	united, err := estimate(union)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(own, united), nil
}

func TestEstimatesOfEveryFormAreSparks(t *testing.T) {
	for _, v := range vectors(t) {
		if got, err := estimates(t, v.kind, v.bytes); got != v.estimates {
			t.Errorf("%s, %s: got %s, %v; want %s", v.kind, v.form, got, err, v.estimates)
		}
		for size := range len(v.bytes) {
			// A table of exceptions may be cut if it holds none.
			if got, err := estimates(t, v.kind, v.bytes[:size]); err == nil && (v.form != "4 bits" || got != v.estimates) {
				t.Errorf("%s, %s: %d of its bytes give %s", v.kind, v.form, size, got)
			}
		}
	}
}

func hllOf(t *testing.T, count, parts int, lgK int32) string {
	cx, states := new(fn.Context), make([]agg.HLLSketch, parts)
	for i := range count {
		coupon, _ := Coupon(cx, value.Pack(int64(i)), types.BigInt)
		states[i%parts].Add(cx, coupon, lgK)
	}
	var total agg.HLLSketch
	for i := range states {
		if err := total.Merge(cx, &states[parts-1-i]); err != nil {
			t.Fatal(err)
		}
	}
	return string(total.AppendTo(nil))
}

func TestHLLHasSparksBytesHoweverItIsSplit(t *testing.T) {
	const sparks = "0a0107040010020a0000000000000000000000000000fb3f0000000000000000030000000000000004020307030403060304050202030704"
	if got := hex.EncodeToString([]byte(hllOf(t, 100, 1, 4))); got != sparks {
		t.Errorf("got %s, want %s", got, sparks)
	}
	for _, count := range []int{7, 8, 96, 97, 150, 5000} { // around each change of form
		if hllOf(t, count, 1, 10) != hllOf(t, count, 7, 10) {
			t.Errorf("the sketch of %d values depends on their split", count)
		}
	}
}

func FuzzSketches(f *testing.F) {
	for _, v := range vectors(f) {
		f.Add([]byte(v.bytes))
	}
	f.Fuzz(func(t *testing.T, sketch []byte) {
		for kind, class := range map[string]sqlerr.Class{"hll": "HLL_INVALID_INPUT_SKETCH_BUFFER", "theta": "THETA_INVALID_INPUT_SKETCH_BUFFER"} {
			if _, err := estimates(t, kind, string(sketch)); err != nil && sqlerr.From(err, sqlerr.Internal).Class != class {
				t.Errorf("%s: %v", kind, err)
			}
		}
	})
}

func TestDamagedSketchesAreReadOrRefused(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for _, v := range vectors(t) {
		for range 1000 {
			damaged := []byte(v.bytes)
			for range 1 + random.IntN(3) {
				damaged[random.IntN(min(len(damaged), 48))] = byte(random.IntN(256) >> random.IntN(8))
			}
			if _, err := estimates(t, v.kind, string(damaged)); err != nil {
				refused++
				if class := sqlerr.From(err, sqlerr.Internal).Class; class == sqlerr.Internal {
					t.Fatalf("%x: %v", damaged, err)
				}
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
