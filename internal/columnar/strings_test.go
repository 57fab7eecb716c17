package columnar

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func TestStringBoundsAgreeWithThoseOfAnyType(t *testing.T) {
	random, e := rand.New(rand.NewPCG(1, 2)), newEncoder()
	for range 300 {
		c := vector.NewColumn(types.String)
		kinds, nulls := 1+random.IntN(1<<random.IntN(16)), random.IntN(3)
		for range 1 + random.IntN(1<<random.IntN(13)) {
			if n := random.IntN(kinds); random.IntN(4) < nulls*nulls {
				c.AppendCell(value.Null)
			} else {
				c.AppendString(strings.Repeat(strconv.Itoa(n), (n+kinds)%30))
			}
		}
		got, want := e.strings(c, newColumn(c.Type, newStore(Options{OnDisk: true}))).Bounds, boundsOf(c)
		if got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestStringsWithOneHashAreToldApart(t *testing.T) {
	for distinct, numbered := range map[int]bool{maxProbes: true, 2 * maxProbes: false} {
		c, e := vector.NewColumn(types.String), newEncoder()
		for i := range 3 * distinct {
			c.AppendString(strconv.Itoa(i % distinct))
		}
		e.hashes = make([]uint64, c.Len())
		if got := e.numberStrings(c); got != numbered {
			t.Fatalf("with %d distinct strings, got %v", distinct, got)
		}
		for i := 0; numbered && i < c.Len(); i++ {
			if e.widened[i] != int64(i%distinct) {
				t.Fatalf("row %d has the number %d", i, e.widened[i])
			}
		}
	}
}
