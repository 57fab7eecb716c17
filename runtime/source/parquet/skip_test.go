package parquet

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func passes(c value.Cell, f source.Filter, t *types.Type) bool {
	if c.Null || f.Op == source.IsNull || f.Op == source.IsNotNull {
		return c.Null == (f.Op == source.IsNull)
	}
	order := value.Compare(c.V, f.Values[0], t)
	return [...]bool{
		source.In: order == 0, source.NotEqual: order != 0, source.Less: order < 0, source.LessOrEqual: order <= 0,
		source.Greater: order > 0, source.GreaterOrEqual: order >= 0,
		source.StartsWith: strings.HasPrefix(string(c.V), string(f.Values[0])),
	}[f.Op]
}

func cellsOf(t *testing.T, table source.Table, column types.Field, filters ...source.Filter) (all []value.Cell) {
	err := visitRows(table, source.Request{Columns: []types.Field{column}, Filters: filters}, everyRow, func(_ int, cells []value.Cell) {
		all = append(all, value.Cell{V: value.Packed(strings.Clone(string(cells[0].V))), Null: cells[0].Null})
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// checkSkipping tries every test against a spread of the column's own values.
func checkSkipping(t *testing.T, table source.Table, column types.Field) {
	all := cellsOf(t, table, column)
	var probes []value.Packed
	for i, c := range all {
		if !c.Null && (len(all) < 10 || i%100 == 0 || i%100 == 49 || i%100 == 99) {
			probes = append(probes, c.V)
			if isText(column.Type) {
				probes = append(probes, c.V[:len(c.V)-1], c.V+"0")
			}
		}
	}
	if column.Type.Kind == types.DoubleKind {
		probes = append(probes, value.Pack(50.0), value.Pack(math.Inf(-1)))
	}
	for op := source.In; op <= source.IsNotNull; op++ {
		if op == source.StartsWith && !isText(column.Type) {
			continue
		}
		for _, probe := range probes {
			filter := source.Filter{Op: op, Values: []value.Packed{probe}}
			fails := func(c value.Cell) bool { return !passes(c, filter, column.Type) }
			got, want := slices.DeleteFunc(cellsOf(t, table, column, filter), fails), slices.DeleteFunc(slices.Clone(all), fails)
			if len(got) != len(want) {
				t.Fatalf("%s, test %d of %s: %d rows pass, want %d", column.Name, op, show(value.Some(probe), column.Type), len(got), len(want))
			}
		}
	}
}

func withStatistics(name string, edit func(*format.Statistics)) source.Table {
	return edited(name, func(meta *format.FileMetaData) {
		for _, chunk := range meta.RowGroups[0].Columns {
			edit(chunk.MetaData.Statistics)
		}
	})
}

func TestSkippingLosesNoRow(t *testing.T) {
	tables := map[string]source.Table{
		"signed strings": withStatistics("strings", func(s *format.Statistics) {
			*s = format.Statistics{Min: []byte("kü"), Max: []byte("m")}
		}),
		"signed numbers": withStatistics("unsigned", func(s *format.Statistics) {
			*s = format.Statistics{Min: s.MaxValue, Max: s.MinValue}
		}),
		"truncated": withStatistics("long_strings", func(s *format.Statistics) {
			s.MinValue, s.MaxValue = s.MinValue[:min(len(s.MinValue), 16)], s.MaxValue[:16]
		}),
		"NaN bound": withStatistics("nan", func(s *format.Statistics) {
			s.MinValue, s.MaxValue = []byte(value.Pack(9.0)), []byte(value.Pack(math.NaN()))
		}),
		"uncounted NULLs": edited("indexed", func(meta *format.FileMetaData) {
			meta.CreatedBy, meta.RowGroups[0].Columns[1].MetaData.Statistics.NullCount = new("parquet-go version latest"), new(int64(0))
		}),
		"evolved": Table("testdata/evolved"),
	}
	for _, name := range strings.Fields("nan unsigned strings indexed times int96 spark_legacy_micros spark_legacy_int96") {
		tables[name] = fixture(name)
	}
	for name, table := range tables {
		t.Run(name, func(t *testing.T) {
			for _, column := range must(table.Schema(t.Context())) {
				checkSkipping(t, table, column)
			}
		})
	}
	checkSkipping(t, fixture("indexed"), nullable("id", types.Decimal(12, 1)))
}

// The file has 600 rows, with ids 0, 2, 4 and so on, in groups of 300 and pages of 50.
func TestSkippingSkips(t *testing.T) {
	id, name := nullable("id", types.BigInt), nullable("name", types.String)
	test := func(op source.Op, values ...value.Packed) source.Filter { return source.Filter{Op: op, Values: values} }
	number := value.Pack[int64]
	for _, c := range []struct {
		column  types.Field
		filters []source.Filter
		rows    int
	}{
		{id, []source.Filter{test(source.Less, number(0))}, 0},
		{id, []source.Filter{test(source.In, number(4), number(1100))}, 100},
		{id, []source.Filter{test(source.In, number(5))}, 0},
		{id, []source.Filter{test(source.Greater, number(498)), test(source.LessOrEqual, number(600))}, 100},
		{name, []source.Filter{test(source.IsNull)}, 100},
		{name, []source.Filter{test(source.IsNotNull)}, 500},
		{name, []source.Filter{test(source.In, "n0005")}, 0},
		{name, []source.Filter{test(source.StartsWith, "n07")}, 50},
		{nullable("absent", types.Int), []source.Filter{test(source.IsNotNull)}, 0},
	} {
		if got := len(cellsOf(t, fixture("indexed"), c.column, c.filters...)); got != c.rows {
			t.Errorf("%s %v: the scan gives %d rows, want %d", c.column.Name, c.filters, got, c.rows)
		}
	}
}

func TestADictionaryRulesOutItsGroup(t *testing.T) {
	number, text := nullable("number", types.BigInt), nullable("text", types.String)
	table := tableOf(t, []types.Field{number, text}, 100, func(row int) []value.Cell {
		return []value.Cell{value.Some(value.Pack(int64(row % 3 * 2))), {V: value.Packed("ace"[row%3:][:1]), Null: row == 7}}
	})
	for _, c := range []struct {
		column types.Field
		sought []value.Packed
		rows   int
	}{
		{number, []value.Packed{value.Pack[int64](1), value.Pack[int64](3)}, 0},
		{number, []value.Packed{value.Pack[int64](1), value.Pack[int64](4)}, 100},
		{number, []value.Packed{value.Pack[int32](2)}, 100},
		{nullable("number", types.Decimal(12, 1)), []value.Packed{value.Pack[int64](20)}, 100},
		{text, []value.Packed{"b"}, 0},
		{text, []value.Packed{"b", "e"}, 100},
	} {
		if got := len(cellsOf(t, table, c.column, source.Filter{Op: source.In, Values: c.sought})); got != c.rows {
			t.Errorf("%s in %q: the scan gives %d rows, want %d", c.column.Name, c.sought, got, c.rows)
		}
	}
}
