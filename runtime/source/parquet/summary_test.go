package parquet

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// splitCells returns the first column of the split that is open.
func splitCells(reader source.Reader, t *types.Type) (cells []value.Cell, _ error) {
	into := vector.New(t)
	for n := must(reader.Next()); n > 0; n = must(reader.Next()) {
		if err := reader.Load(0, vector.First(n), into); err != nil {
			return nil, err
		}
		for _, i := range vector.First(n) {
			cell := into.Cell(i)
			cells = append(cells, value.Cell{V: value.Packed(strings.Clone(string(cell.V))), Null: cell.Null})
		}
	}
	return cells, nil
}

// holds reports whether all that bounds claims is true of the cells.
func holds(bounds source.Bounds, cells []value.Cell, t *types.Type) bool {
	values := slices.DeleteFunc(slices.Clone(cells), func(c value.Cell) bool { return c.Null })
	nulls := int64(len(cells) - len(values))
	if bounds.Counted && bounds.Nulls != nulls || bounds.NoNulls && nulls > 0 || bounds.OnlyNulls && len(values) > 0 {
		return false
	}
	if !bounds.HasRange || len(values) == 0 {
		return true
	}
	compare := func(a, b value.Cell) int { return value.CompareCells(a, b, t) }
	least, greatest := slices.MinFunc(values, compare).V, slices.MaxFunc(values, compare).V
	if bounds.Exact {
		return value.Compare(bounds.Min, least, t) == 0 && value.Compare(bounds.Max, greatest, t) == 0
	}
	ceiling, known := bounds.Ceiling(t)
	return value.Compare(bounds.Min, least, t) <= 0 && (!known || value.Compare(ceiling, greatest, t) >= 0)
}

// checkSummaries compares what a scan claims of each split and page with its rows. It returns how many claims were exact.
func checkSummaries(t *testing.T, name string, table source.Table, request source.Request) (exact, pages int) {
	column := request.Columns[0]
	scan, err := table.Scan(t.Context(), request)
	if err != nil {
		return 0, 0
	}
	defer scan.Close()
	reader := scan.NewReader()
	defer reader.Close()
	for split := range scan.Splits() {
		if reader.Open(split) != nil {
			continue
		}
		parts, _ := source.PagesOf(reader, 0)
		cells, err := splitCells(reader, column.Type)
		if err != nil {
			continue // damaged files have tests of their own
		}
		bounds := source.SummaryOf(scan).Bounds(split, 0)
		if request.Filters == nil && (!holds(bounds, cells, column.Type) || source.SummaryOf(scan).Rows(split) != int64(len(cells))) {
			t.Errorf("%s, column %s, split %d is not as %+v says", name, column.Name, split, bounds)
		}
		for _, page := range parts {
			if !holds(page.Bounds, cells[page.Start:page.End], column.Type) {
				t.Errorf("%s, column %s, split %d is not as %+v says", name, column.Name, split, page)
			}
		}
		exact, pages = exact+vector.Count(bounds.Exact), pages+len(parts)
	}
	return exact, pages
}

func checkFileSummaries(t *testing.T, paths []string) {
	exact := 0
	for _, path := range paths {
		schema, _ := Table(path).Schema(t.Context())
		for _, column := range schema {
			if !column.Type.IsNested() {
				some, _ := checkSummaries(t, path, Table(path), source.Request{Columns: []types.Field{column}})
				exact += some
			}
		}
	}
	if exact == 0 {
		t.Error("no bounds were exact")
	}
}

func TestSummariesAreTrue(t *testing.T) {
	checkFileSummaries(t, slices.Concat(must(filepath.Glob("testdata/*.parquet")), must(filepath.Glob("testdata/*/*.parquet"))))
}

func TestPagesCountTheRowsThatFiltersLeave(t *testing.T) {
	filter := source.Filter{Op: source.In, Values: []value.Packed{value.Pack[int64](104), value.Pack[int64](404), value.Pack[int64](1100)}}
	request := source.Request{Columns: []types.Field{nullable("id", types.BigInt)}, Filters: []source.Filter{filter}}
	if _, pages := checkSummaries(t, "indexed", fixture("indexed"), request); pages != 3 {
		t.Errorf("the splits have %d pages, want 3", pages)
	}
}

func TestOnlySureBoundsAreExact(t *testing.T) {
	by := func(writer string) source.Table {
		return edited("indexed", func(meta *format.FileMetaData) { meta.CreatedBy = &writer })
	}
	id, name := nullable("id", types.BigInt), nullable("name", types.String)
	for _, c := range []struct {
		why    string
		table  source.Table
		column types.Field
		exact  bool
	}{
		{"numbers", fixture("indexed"), id, true},
		{"numbers of another type", fixture("indexed"), nullable("id", types.Decimal(12, 1)), true},
		{"strings that are marked", fixture("indexed"), name, true},
		{"strings that are not", by("parquet-mr version 1.16.0 (build x)"), name, false},
		{"numbers that are not", by("parquet-mr version 1.16.0 (build x)"), id, true},
		{"our own strings", by("sqlc-go version 0.0.0 (build go)"), name, true},
		{"an old writer", by("parquet-mr version 1.9.0"), id, false},
		{"an unknown writer", by("other version 99.0"), id, false},
		{"floats whose NaNs are not counted", fixture("nan"), must(fixture("nan").Schema(t.Context()))[0], false},
	} {
		exact, _ := checkSummaries(t, c.why, c.table, source.Request{Columns: []types.Field{c.column}})
		if exact > 0 != c.exact {
			t.Errorf("%s: %d splits have exact bounds", c.why, exact)
		}
	}
}
