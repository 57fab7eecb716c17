package files_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/hashfn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var routedSchema = []types.Field{
	{Name: "k", Type: types.String, Nullable: true},
	{Name: "place", Type: types.BigInt},
	{Name: "s", Type: types.String, Nullable: true},
	{Name: "d", Type: types.Double},
}

// routed is a row of routedSchema, with its place in the write.
type routed struct {
	k, s  value.Cell
	place int64
	d     float64
}

// sendRandom gives random batches to a sink. Their strings are plain, or codes of a dictionary that changes now and then.
func sendRandom(random *rand.Rand, sink source.Sink) (all []routed, _ error) {
	texts := []string{"", "a", "b", "c", "a", "long enough to be copied by a call"}
	columns := source.VectorsFor(routedSchema)
	var dictionary *vector.Dictionary
	for batch := range 1 + random.IntN(12) {
		if batch == 0 || random.IntN(3) == 0 {
			random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
			entries := vector.NewColumn(types.String)
			for _, text := range texts {
				entries.AppendString(text)
			}
			dictionary = entries.Frozen()
		}
		for _, v := range []*vector.Vector{columns[0], columns[2]} {
			v.Reset()
			for row := range vector.Size {
				v.Codes()[row] = random.Uint32N(uint32(len(texts)))
				v.WriteNulls()[row] = random.IntN(8) == 0
			}
			v.Dictionary = dictionary
			v.Decode(vector.First(vector.Size))
			if random.IntN(6) == 0 {
				v.Dictionary = nil
			}
		}
		var rows []vector.Row
		for row := vector.Row(random.IntN(vector.Size)); row < vector.Size; row += vector.Row(1 + random.IntN(3)) {
			d := []float64{1, math.NaN(), math.Float64frombits(math.Float64bits(math.NaN()) + 1)}[random.IntN(3)]
			vector.Values[int64](columns[1])[row] = int64(len(all))
			vector.Values[float64](columns[3])[row] = d
			all = append(all, routed{k: columns[0].Cell(row), s: columns[2].Cell(row), place: int64(len(all)), d: d})
			rows = append(rows, row)
		}
		if err := sink(columns, rows); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// fileOf returns the path that a row's file must have, without the part that names the write.
func fileOf(row routed, d source.Definition) (path string) {
	for _, name := range d.PartitionBy {
		text := map[string]string{"k": cmp.Or(string(row.k.V), "__HIVE_DEFAULT_PARTITION__"), "d": fmt.Sprintf("%.1f", row.d)}[name]
		path += name + "=" + text + "/"
	}
	if count := int32(d.Buckets.Count); count > 0 {
		hash := hashfn.Murmur3(new(fn.Context), row.s, types.String, 42)
		hash = hashfn.Murmur3(new(fn.Context), value.Some(value.Pack(row.place)), types.BigInt, hash)
		path += fmt.Sprintf("_%05d", (hash%count+count)%count)
	}
	return path + ".snappy.parquet"
}

func placesIn(t *testing.T, file string) (places []int64) {
	columns := routedSchema[1:2]
	scan, err := parquet.Table(file).Scan(t.Context(), source.Request{Columns: columns})
	check(t, err)
	defer scan.Close()
	check(t, source.Drain(scan, columns, func(columns []*vector.Vector, rows []vector.Row) error {
		places = append(places, vector.Values[int64](columns[0])[:len(rows)]...)
		return nil
	}))
	return places
}

var nameOfWrite = regexp.MustCompile(`part-00000-[^_.]*`)

func TestEachRowReachesItsFileInOrder(t *testing.T) {
	for seed := range uint64(36) {
		random := rand.New(rand.NewPCG(seed, 20))
		files.HoldAtMost(t, []int{1, 100 << 10, 600 << 10, 64 << 20}[random.IntN(4)])
		d := source.Definition{Path: t.TempDir(), PartitionBy: [][]string{{"k"}, {"d", "k"}, nil}[seed%3]}
		if d.PartitionBy == nil || random.IntN(3) == 0 {
			d.Buckets = source.Buckets{Count: 1 + random.IntN(3), Columns: []string{"S", "place"}, SortColumns: []string{"s"}[:random.IntN(2)]}
		}
		var all []routed
		check(t, source.Save(t.Context(), parquet.Provider.Open(d), source.Write{Schema: routedSchema}, func(sink source.Sink) (err error) {
			all, err = sendRandom(random, sink)
			return err
		}))
		if len(d.Buckets.SortColumns) > 0 {
			slices.SortStableFunc(all, func(a, b routed) int {
				return cmp.Or(vector.Count(b.s.Null)-vector.Count(a.s.Null), cmp.Compare(a.s.V, b.s.V))
			})
		}
		want := map[string][]int64{}
		for _, row := range all {
			want[fileOf(row, d)] = append(want[fileOf(row, d)], row.place)
		}
		for _, name := range everything(t, d.Path) {
			if filepath.Ext(name) != ".parquet" {
				continue
			}
			key := nameOfWrite.ReplaceAllString(name, "")
			if got := placesIn(t, filepath.Join(d.Path, name)); len(got) == 0 || !slices.Equal(got, want[key]) {
				t.Fatalf("with seed %d, %s has the rows %v, want %v", seed, name, got, want[key])
			}
			delete(want, key)
		}
		if len(want) > 0 {
			t.Fatalf("with seed %d, these files are missing: %v", seed, want)
		}
	}
}

// Spark refuses to read a table with buckets if one of its files has no number.
func TestTheFileOfAnEmptyTableHasABucket(t *testing.T) {
	d := source.Definition{Path: t.TempDir(), Buckets: source.Buckets{Count: 4, Columns: []string{"s"}}}
	check(t, source.Save(t.Context(), parquet.Provider.Open(d), source.Write{Schema: routedSchema}, func(source.Sink) error { return nil }))
	if found, _ := filepath.Glob(d.Path + "/*_00000.snappy.parquet"); len(found) != 1 {
		t.Errorf("the folder holds %v", everything(t, d.Path))
	}
}

func TestImpossibleBucketsAreRefused(t *testing.T) {
	schema := append(slices.Clone(routedSchema), types.Field{Name: "m", Type: types.Map(types.Int, types.Int, true)})
	for want, buckets := range map[string]source.Buckets{
		"INVALID_BUCKET_COUNT":        {Columns: []string{"s"}},
		"need a column":               {Count: 2},
		"COLUMN_ALREADY_EXISTS":       {Count: 2, Columns: []string{"s", "S"}},
		"COLUMN_NOT_DEFINED_IN_TABLE": {Count: 2, Columns: []string{"s"}, SortColumns: []string{"z"}},
		"is a partition column":       {Count: 2, Columns: []string{"k"}},
		"cannot sort":                 {Count: 2, Columns: []string{"m"}, SortColumns: []string{"m"}},
	} {
		table := parquet.Provider.Open(source.Definition{Path: t.TempDir(), PartitionBy: []string{"k"}, Buckets: buckets})
		expectError(t, source.Save(t.Context(), table, source.Write{Schema: schema}, func(source.Sink) error { return nil }), want)
	}
}
