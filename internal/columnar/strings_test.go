package columnar

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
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

func TestCodesAreStoredAsTheirStringsWouldBe(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	schema := []types.Field{{Name: "c", Type: types.String, Nullable: true}}
	for range 40 {
		want := vector.TableOf(schema)
		kinds, nulls, batchesAlike := 1+random.IntN(1<<random.IntN(15)), random.IntN(3), 1+random.IntN(20)
		table, err := Build(schema, Options{Threads: 2}, func(sink source.Sink) error {
			v := vector.New(types.String)
			var dictionary *vector.Dictionary
			for batch := range 1 + random.IntN(20) {
				if batch%batchesAlike == 0 {
					dictionary = &vector.Dictionary{Entries: vector.NewColumn(types.String)}
					for range kinds { // some come twice
						dictionary.Entries.AppendString(strconv.Itoa(random.IntN(2 * kinds)))
					}
				}
				v.Reset()
				v.Dictionary = dictionary
				for i := range vector.Size {
					v.Codes()[i] = uint32(random.IntN(kinds))
					v.WriteNulls()[i] = random.IntN(4) < nulls*nulls
				}
				want.Append([]*vector.Vector{v}, vector.First(vector.Size))
				if err := sink([]*vector.Vector{v}, vector.First(vector.Size)); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		checkRows(t, table, want)
		plain := mustBuild(t, want, Options{})
		if isCoded := table.blocks[0].chunks[0].dictionary != nil; nulls < 2 && len(table.blocks) == 1 && isCoded != (plain.blocks[0].chunks[0].dictionary != nil) {
			t.Errorf("with %d kinds of string, codes and strings get different encodings", kinds)
		}
		if table.columns[0] != plain.columns[0] {
			t.Errorf("the statistics are %+v, want %+v", table.columns[0], plain.columns[0])
		}
		table.Close()
	}
}

func TestDoubleBoundsAgreeWithThoseOfAnyType(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	numbers := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 500 {
		c := vector.NewColumn(types.Double)
		for range 1 + random.IntN(4) {
			c.AppendCell(value.Some(value.Pack(numbers[random.IntN(len(numbers))])))
		}
		got := boundsOf(c)
		c.AppendCell(value.Null) // which takes the general way
		if want := boundsOf(c); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}
