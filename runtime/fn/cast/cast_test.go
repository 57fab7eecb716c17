package cast

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// The texts are those of Spark 4.1.2 on Java 17.
func TestFloatsPrintAsInJava(t *testing.T) {
	for f, want := range map[float64]string{
		1: "1.0", 0.001: "0.001", 0.00099: "9.9E-4", 9999999.5: "9999999.5", 1e7: "1.0E7", -1.25e-10: "-1.25E-10",
		12345678.5: "1.23456785E7", 1234567890123456789: "1.23456789012345677E18", 1 << 63: "9.223372036854776E18",
		math.SmallestNonzeroFloat64: "4.9E-324", math.Inf(-1): "-Infinity", math.Copysign(0, -1): "-0.0", math.NaN(): "NaN",
	} {
		if got := string(AppendFloat(nil, f)); got != want {
			t.Errorf("the double %v prints as %s, want %s", f, got, want)
		}
	}
	for f, want := range map[float32]string{
		0.1: "0.1", 0.001: "0.001", 1e10: "1.0E10", 1 << 31: "2.14748365E9", 123456789: "1.23456792E8",
		4567890123456789: "4.5678899E15", math.SmallestNonzeroFloat32: "1.4E-45",
	} {
		if got := string(AppendFloat(nil, f)); got != want {
			t.Errorf("the float %v prints as %s, want %s", f, got, want)
		}
	}
}

func TestPrintedFloatsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		f := math.Ldexp(r.NormFloat64(), r.IntN(200)-100)
		if got, err := StringToFloat[float64](types.Double, string(AppendFloat(nil, f))); err != nil || got != f {
			t.Fatalf("the double %v came back as %v, %v", f, got, err)
		}
		if got, err := StringToFloat[float32](types.Float, string(AppendFloat(nil, float32(f)))); err != nil || got != float32(f) {
			t.Fatalf("the float %v came back as %v, %v", float32(f), got, err)
		}
	}
}
