package command

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// report is the result of a statement that describes the session. Its columns are STRING.
type report struct{ *ir.Values }

func newReport(names ...string) report {
	r := report{&ir.Values{}}
	for _, name := range names {
		r.Columns = append(r.Columns, ir.NewColumn(name, types.String))
	}
	return r
}

func (r report) add(cells ...string) report {
	row := make([]ir.Expr, len(cells))
	for i, cell := range cells {
		row[i] = ir.String(cell)
	}
	r.Rows = append(r.Rows, row)
	return r
}
