package datasource

import (
	"context"

	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

type table struct {
	relation Relation
	declared []types.Field // nil unless the user has given a schema
	exprs    []ir.Expr
}

func (t *table) Schema(ctx context.Context) ([]types.Field, error) {
	if t.declared != nil {
		return t.declared, nil
	}
	return t.relation.Schema(ctx)
}

// unknownSize keeps a relation that may be large from being taken for a small one.
const unknownSize = 1_000_000

func (t *table) Statistics(ctx context.Context) (source.Statistics, error) {
	sized, ok := t.relation.(Sized)
	if !ok {
		return source.Statistics{Rows: unknownSize}, nil
	}
	rows, err := sized.Size(ctx)
	return source.Statistics{Rows: rows}, err
}

func (t *table) Narrow(scan *ir.Scan) source.Table {
	named := map[*ir.Column]ir.Expr{}
	for i, c := range scan.Columns {
		named[c] = ir.NewColumn(scan.Fields[i].Name, c.T)
	}
	narrowed := &table{relation: t.relation, declared: t.declared}
	for _, filter := range scan.Filters {
		narrowed.exprs = append(narrowed.exprs, ir.Substitute(filter, named))
	}
	return narrowed
}

func (t *table) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	schema, err := t.relation.Schema(ctx)
	if err != nil {
		return nil, err
	}
	s, names, inSchema := &scan{width: len(request.Columns)}, []string{}, []int{}
	for i, want := range request.Columns {
		at := source.FindColumn(schema, want.Name)
		if at < 0 {
			return nil, sqlerr.New(gotype.Mismatch, "%T has no column %s", t.relation, types.QuoteName(want.Name))
		}
		names, inSchema = append(names, schema[at].Name), append(inSchema, at)
		s.columns = append(s.columns, column{want, i})
	}
	switch r := t.relation.(type) {
	case ExprScan:
		s.rows = r.ScanExprs(ctx, names, t.exprs)
	case FilteredScan:
		s.rows = r.ScanFiltered(ctx, names, filtersOf(request, names))
	case PrunedScan:
		s.rows = r.ScanColumns(ctx, names)
	case FullScan:
		s.rows, s.width = r.Scan(ctx), len(schema)
		for i, at := range inSchema {
			s.columns[i].position = at
		}
	default:
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "%T has none of the four methods that scan", r)
	}
	return s, nil
}

// filtersOf leaves out a filter with a value that Go cannot hold.
func filtersOf(request source.Request, names []string) (filters []Filter) {
	cx := &fn.Context{Settings: fn.Settings{Zone: request.Zone}}
	for _, f := range request.Filters {
		filter, decoder := Filter{Column: names[f.Column], Op: f.Op}, govalue.NewDecoder(request.Columns[f.Column].Type)
		for _, packed := range f.Values {
			if v, err := decoder.Decode(cx, value.Some(packed)); err == nil {
				filter.Values = append(filter.Values, v)
			}
		}
		if len(filter.Values) == len(f.Values) {
			filters = append(filters, filter)
		}
	}
	return filters
}
