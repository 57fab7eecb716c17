package lower

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func (l *lowerer) scan(n *ir.Scan) *stream {
	from := program.Scan{Table: l.table(n.Table), Columns: n.Fields, Members: l.scanMembers(n), Defaults: scanDefaults(n)}
	var selection program.Select
	var ranges, others []ir.Expr
	for _, filter := range n.Filters {
		pushed, ok := l.scanFilter(n, filter)
		if ok {
			from.Filters = append(from.Filters, pushed)
		}
		switch {
		case ok && isRange(filter):
			selection.Ranges = append(selection.Ranges, pushed)
			ranges = append(ranges, filter)
		case ok:
			others = append(others, l.withDerived(filter))
		default:
			others = append(others, filter)
			from.Conditions = append(from.Conditions, l.partitionConditions(n, filter)...)
		}
	}
	for i, c := range n.Output() {
		for _, key := range l.keyFilters[c] {
			key.Slot = program.Slot(i)
			from.Keys = append(from.Keys, key)
		}
	}
	if limit := l.limits[n]; limit != nil && len(from.Filters) == len(n.Filters) && from.Keys == nil {
		from.Top = append(l.optionalArg(limit.Count), l.optionalArg(limit.Offset)...)
	}
	delete(l.limits, n)
	s := l.open(n.Table.Name, from)
	s.hot = true
	s.note("scan " + n.Table.Name)
	for i, c := range n.Columns {
		s.reads(c, n.Fields[i].Nullable)
	}
	s.readMembers(n)
	for _, filter := range ranges {
		s.note("keep " + filter.Format(&l.printer))
	}
	selection.Keys = from.Keys
	s.scanFilters(others, selection)
	return s
}

// limitScan notes a limit for the scan below it, if nothing between them adds or drops rows.
func (l *lowerer) limitScan(limit *ir.Limit) {
	for below := limit.Input; limit.Count != nil; {
		switch n := below.(type) {
		case *ir.Project, *ir.Barrier:
			below = n.Children()[0]
		case *ir.Scan:
			l.limits[n] = limit
			return
		default:
			return
		}
	}
}

// isRange reports whether a filter bounds a column of 32 or 64 bits by an argument that has the column's type already.
func isRange(filter ir.Expr) bool {
	test, ok := filter.(*ir.Compare)
	if !ok || test.Op == ir.NotEqual || isDerived(test.Left) || isDerived(test.Right) {
		return false
	}
	return test.Left.Type().Layout() == types.Int32Layout || test.Left.Type().Layout() == types.Int64Layout
}

func (l *lowerer) table(t *ir.Table) int {
	at := slices.Index(l.Tables, t)
	if at < 0 {
		at = len(l.Tables)
		l.Tables = append(l.Tables, t)
		l.Program.Tables = append(l.Program.Tables, t.Name)
	}
	return at
}

// scanFilters tests each column in a loop of its own, so that the next is decoded only for the rows that are left.
// The runtime orders the cheap tests and the joins' filters. The others follow as written, since they may fail.
func (s *stream) scanFilters(filters []ir.Expr, selection program.Select) {
	var tests [][]pipeline.Stmt
	var byEntries, later []ir.Expr
	for _, filter := range byColumns(filters) {
		if cheap(filter) && !s.readsOneString(filter) && tree.Exists(filter, s.runsByEntry) {
			byEntries = append(byEntries, filter) // a part of it needs a step of its own
			continue
		}
		if cheap(filter) {
			if stmts := s.nested(func() { s.filter(filter) }); pipeline.Size(stmts...) <= s.KernelSize {
				tests = append(tests, stmts)
				continue
			}
		}
		later = append(later, filter)
	}
	if len(tests)+len(selection.Ranges)+len(selection.Keys) > 0 {
		s.add(selection, "", tests...)
	}
	for _, key := range selection.Keys {
		s.states = append(s.states, key.Table)
	}
	for _, filter := range append(byEntries, later...) {
		if s.readsOneString(filter) { // the runtime remembers which entries pass, which is faster than remembering a part
			s.isolated(func() { s.filter(filter) })
		} else {
			s.filter(filter)
		}
		s.flush()
	}
}

// byColumns joins the cheap filters that read the same columns.
func byColumns(filters []ir.Expr) (joined []ir.Expr) {
	for _, filter := range filters {
		at := slices.IndexFunc(joined, func(other ir.Expr) bool {
			return cheap(filter) && cheap(other) && maps.Equal(ir.Uses(filter), ir.Uses(other))
		})
		if at < 0 {
			joined = append(joined, filter)
		} else {
			joined[at] = ir.AllOf(joined[at], filter)
		}
	}
	return joined
}

var scanOps = map[ir.CompareOp]source.Op{
	ir.Equal: source.In, ir.NotEqual: source.NotEqual, ir.Less: source.Less, ir.LessOrEqual: source.LessOrEqual,
	ir.Greater: source.Greater, ir.GreaterOrEqual: source.GreaterOrEqual,
}

// scanFilter returns a filter in the form that lets a source skip rows, if it has one.
func (l *lowerer) scanFilter(n *ir.Scan, filter ir.Expr) (program.ScanFilter, bool) {
	pushed, values, ok := pushable(n, filter)
	for _, e := range values {
		if isBound(e) {
			e, _ = uncast(e)
		} else {
			e = l.derive(e)
		}
		pushed.Values = append(pushed.Values, l.arg(e))
	}
	return pushed, ok
}

// pushable is scanFilter with the values left as expressions.
func pushable(n *ir.Scan, filter ir.Expr) (pushed program.ScanFilter, values []ir.Expr, ok bool) {
	filter = unlessOmitted(filter)
	op, subject, values := scanTest(filter)
	column, _ := subject.(*ir.Column)
	pushed = program.ScanFilter{Column: slices.Index(n.Output(), column), Op: op}
	if _, compares := filter.(*ir.Compare); compares && pushed.Column >= 0 && !isBound(values[0]) && isDerived(values[0]) {
		return pushed, values, true
	}
	if len(values) > 0 {
		_, pushed.CastFrom = uncast(values[0])
	}
	if pushed.Column < 0 || column.T.IsNested() || slices.ContainsFunc(values, func(e ir.Expr) bool {
		_, from := uncast(e)
		return !isBound(e) || !from.Equal(pushed.CastFrom)
	}) {
		return pushed, nil, false
	}
	return pushed, values, true
}

// unlessOmitted returns the comparison of an optional filter, such as :since IS NULL OR day >= :since, or else the filter.
// The two ask the same of a source, since a request leaves out a comparison with NULL.
func unlessOmitted(filter ir.Expr) ir.Expr {
	either, ok := filter.(*ir.Or)
	if !ok || len(either.Terms) != 2 {
		return filter
	}
	for i, term := range either.Terms {
		omitted, isNullTest := term.(*ir.IsNull)
		compare, isCompare := either.Terms[1-i].(*ir.Compare)
		if !isNullTest || !isCompare {
			continue
		}
		param, isParam := omitted.Input.(*ir.Param)
		if isParam && (isCastOf(compare.Left, param) || isCastOf(compare.Right, param)) {
			return compare
		}
	}
	return filter
}

func isCastOf(e ir.Expr, param *ir.Param) bool {
	switch e := e.(type) {
	case *ir.Cast:
		return isCastOf(e.Input, param)
	case *ir.Param:
		return e.Name == param.Name
	default:
		return false
	}
}

func scanTest(filter ir.Expr) (op source.Op, subject ir.Expr, values []ir.Expr) {
	switch e := filter.(type) {
	case *ir.Compare:
		if op, ok := scanOps[e.Op.Flip()]; ok && (isBound(e.Left) || isDerived(e.Left)) {
			return op, e.Right, []ir.Expr{e.Left}
		} else if ok {
			return scanOps[e.Op], e.Left, []ir.Expr{e.Right}
		}
	case *ir.In:
		return source.In, e.Input, e.List
	case *ir.IsNull:
		return source.IsNull, e.Input, nil
	case *ir.Not:
		if test, ok := e.Input.(*ir.IsNull); ok {
			return source.IsNotNull, test.Input, nil
		}
	case *ir.Call:
		if e.Func.Name == "startswith" {
			return source.StartsWith, e.Args[0], e.Args[1:]
		}
		if e.Func.Name == ir.InSet {
			return source.In, e.Args[0], e.Args[1:]
		}
	}
	return 0, nil, nil
}

// uncast returns the input of a cast to TIMESTAMP that waits for the session time zone, and its type; or else e and nil.
func uncast(e ir.Expr) (ir.Expr, *types.Type) {
	if cast, ok := e.(*ir.Cast); ok && cast.T.Kind == types.TimestampKind {
		switch from := cast.Input.Type(); from.Kind {
		case types.StringKind, types.DateKind, types.TimestampNTZKind:
			return cast.Input, from
		default:
		}
	}
	return e, nil
}

// isBound reports whether e's value is known when the query starts.
func isBound(e ir.Expr) bool {
	switch e, _ := uncast(e); e.(type) {
	case *ir.Literal, *ir.Param:
		return true
	default:
		return false
	}
}

func (l *lowerer) values(n *ir.Values) *stream {
	from := program.Values{}
	nullable := make([]bool, len(n.Columns))
	for _, row := range n.Rows {
		cells := make([]value.Cell, len(row))
		for i, e := range row {
			literal, ok := e.(*ir.Literal)
			if !ok {
				return l.expand(l.values(&ir.Values{Rows: [][]ir.Expr{nil}}), n.Columns, n.Rows)
			}
			cells[i] = literal.Cell
			nullable[i] = nullable[i] || literal.Null
		}
		from.Rows = append(from.Rows, value.ListOf(cells...))
	}
	s := l.open("values", from)
	s.note("read constant rows")
	for i, c := range n.Columns {
		s.reads(c, nullable[i])
	}
	return s
}
