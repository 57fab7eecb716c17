package ir

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Printer spells trees. Its zero value tells apart columns of one name by numbering them as it meets them,
// so that the same query always reads the same.
type Printer struct {
	exact bool
	note  func(Plan) string
	names map[*Column]string
	taken map[string]int
}

// Key returns a text that two expressions share only if they compute the same thing.
func Key(e Expr) string { return e.Format(&Printer{exact: true}) }

// Equivalent reports whether a and b compute the same thing.
func Equivalent(a, b Expr) bool { return a == b || Key(a) == Key(b) }

// Explain returns the plan as an indented tree. Subqueries stand below the operator that uses them.
func Explain(plan Plan) string { return ExplainWith(plan, func(Plan) string { return "" }) }

// ExplainWith is Explain with a note after each operator.
func ExplainWith(plan Plan, note func(Plan) string) string {
	var out strings.Builder
	(&Printer{note: note}).tree(&out, plan, "")
	return out.String()
}

func (p *Printer) tree(out *strings.Builder, plan Plan, indent string) {
	out.WriteString(indent + sqlerr.Printable(plan.Format(p)+p.note(plan)) + "\n")
	for _, e := range plan.Exprs() {
		for _, subquery := range tree.Collect[*Subquery](e) {
			fmt.Fprintf(out, "%s  : %s subquery\n", indent, subquery.Kind)
			p.tree(out, subquery.Plan, indent+"  :   ")
		}
	}
	for _, child := range plan.Children() {
		p.tree(out, child, indent+"  ")
	}
}

// List spells the items with commas between them.
func List[T interface{ Format(*Printer) string }](p *Printer, items []T) string {
	return joined(p, items, ", ")
}

func joined[T interface{ Format(*Printer) string }](p *Printer, items []T, separator string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = item.Format(p)
	}
	return strings.Join(parts, separator)
}

// If returns text if cond holds, and otherwise nothing.
func If(cond bool, text string) string {
	if cond {
		return text
	}
	return ""
}

// typed adds the type where the rest of the spelling leaves it open.
func (p *Printer) typed(text string, t *types.Type) string {
	if p.exact {
		return text + "::" + t.SQL()
	}
	return text
}

func (e *Column) Format(p *Printer) string {
	if p.exact {
		return "#" + strconv.FormatInt(e.ID, 10)
	}
	if p.names == nil {
		p.names, p.taken = map[*Column]string{}, map[string]int{}
	}
	if _, ok := p.names[e]; !ok {
		p.taken[e.Name]++
		p.names[e] = types.QuoteName(e.Name) + If(p.taken[e.Name] > 1, "#"+strconv.Itoa(p.taken[e.Name]))
	}
	return p.names[e]
}

func (e *Literal) Format(p *Printer) string {
	if p.exact && !e.Null {
		return p.typed(strconv.Quote(string(e.V)), e.T)
	}
	return p.typed(formatCell(e.Cell, e.T), e.T)
}

func formatCell(c value.Cell, t *types.Type) string {
	if c.Null {
		return "NULL"
	}
	switch t.Kind {
	case types.ArrayKind, types.MapKind, types.StructKind:
		var members []string
		for i, member := range value.List(c.V).All() {
			members = append(members, formatCell(member, t.Member(i)))
		}
		return t.Kind.String() + "(" + strings.Join(members, ", ") + ")"
	case types.FloatKind, types.DoubleKind:
		return strconv.FormatFloat(c.V.Float64(), 'g', -1, 8*len(c.V)) + "D"
	case types.BooleanKind:
		return strconv.FormatBool(value.Unpack[bool](c.V))
	case types.StringKind:
		return "'" + quoteEscaper.Replace(string(c.V)) + "'"
	case types.BinaryKind:
		return fmt.Sprintf("X'%X'", string(c.V))
	case types.DecimalKind:
		digits := fmt.Sprintf("%.*d", t.Scale+1, c.V.Int128().Big())
		return digits[:len(digits)-t.Scale] + If(t.Scale > 0, ".") + digits[len(digits)-t.Scale:]
	case types.DateKind:
		return time.Unix(c.V.Int64()*24*60*60, 0).UTC().Format("DATE '2006-01-02'")
	case types.TimestampKind, types.TimestampNTZKind:
		text := time.UnixMicro(c.V.Int64()).UTC().Format("2006-01-02 15:04:05.999999")
		return t.SQL() + " '" + text + If(t.Kind == types.TimestampKind, "Z") + "'"
	case types.TimeKind:
		return time.Unix(0, c.V.Int64()).UTC().Format("TIME '15:04:05.999999999'")
	case types.VariantKind:
		return fmt.Sprintf("variant(X'%X')", string(c.V))
	case types.YearMonthKind:
		return fmt.Sprintf("INTERVAL %d MONTHS", c.V.Int64())
	case types.DayTimeKind:
		return fmt.Sprintf("INTERVAL %d MICROSECONDS", c.V.Int64())
	case types.CalendarKind:
		interval := value.CalendarOf(c.V.Int128())
		return fmt.Sprintf("make_interval(%d months, %d days, %d microseconds)", interval.Months, interval.Days, interval.Micros)
	case types.NullKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind:
	}
	return strconv.FormatInt(c.V.Int64(), 10)
}

func (e *Param) Format(*Printer) string { return ":" + types.QuoteName(e.Name) }

// function spells a name. Two closures may have the same one, and must not have the same key.
func (p *Printer) function(f *Function) string {
	if p.exact && f.Go != nil && f.Go.Closure != nil {
		return fmt.Sprintf("%s@%p", f.Name, f.Go)
	}
	return f.Name
}

func (e *Call) Format(p *Printer) string {
	return p.typed(If(e.Mode == TryMode, "try ")+p.function(e.Func)+"("+List(p, e.Args)+")", e.T)
}

func (e *Arith) Format(p *Printer) string {
	return p.typed(fmt.Sprintf("%s(%s %s %s)", e.Mode.prefix(), e.Left.Format(p), e.Op, e.Right.Format(p)), e.T)
}

func (e *Cast) Format(p *Printer) string {
	return fmt.Sprintf("%scast(%s AS %s)", If(e.Mode != ANSIMode, e.Mode.prefix()+"_"), e.Input.Format(p), e.T)
}

// Format spells the branch.
func (w When) Format(p *Printer) string {
	return "WHEN " + w.Cond.Format(p) + " THEN " + w.Then.Format(p)
}

func (e *Case) Format(p *Printer) string {
	return "CASE " + joined(p, e.Whens, " ") + " ELSE " + e.Else.Format(p) + " END"
}

func (e *Coalesce) Format(p *Printer) string { return "coalesce(" + List(p, e.Args) + ")" }

func (e *GetField) Format(p *Printer) string {
	return e.Input.Format(p) + "." + types.QuoteName(e.Input.Type().Fields[e.Index].Name) + If(p.exact, "@"+strconv.Itoa(e.Index))
}

// binding spells the variables of a lambda or a Let by their depth, so that their identity does not tell equal ones apart.
func (p *Printer) binding(vars []*Column, body Expr) (string, string) {
	if !p.exact {
		return List(p, vars), body.Format(p)
	}
	depth, by := len(tree.Collect[*Lambda](body))+len(tree.Collect[*Let](body)), map[*Column]Expr{}
	for i, v := range vars {
		by[v] = &Param{Name: fmt.Sprintf("\x00%d.%d", depth, i), T: v.T}
	}
	return strconv.Itoa(len(vars)), Substitute(body, by).Format(p)
}

func (e *Let) Format(p *Printer) string {
	name, body := p.binding([]*Column{e.Var}, e.Body)
	return fmt.Sprintf("(LET %s = %s IN %s)", name, e.Value.Format(p), body)
}

func (e *Lambda) Format(p *Printer) string {
	params, body := p.binding(e.Params, e.Body)
	return "(" + params + ") -> " + body
}

func (e *HigherOrder) Format(p *Printer) string { return string(e.Loop) + "(" + List(p, e.Args) + ")" }
func (e *And) Format(p *Printer) string         { return "(" + joined(p, e.Terms, " AND ") + ")" }
func (e *Or) Format(p *Printer) string          { return "(" + joined(p, e.Terms, " OR ") + ")" }
func (e *Not) Format(p *Printer) string         { return "(NOT " + e.Input.Format(p) + ")" }
func (e *IsNull) Format(p *Printer) string      { return "(" + e.Input.Format(p) + " IS NULL)" }
func (e *In) Format(p *Printer) string {
	return "(" + e.Input.Format(p) + " IN (" + List(p, e.List) + "))"
}

func (e *Compare) Format(p *Printer) string {
	return "(" + e.Left.Format(p) + " " + string(e.Op) + " " + e.Right.Format(p) + ")"
}

func (e *Subquery) Format(p *Printer) string {
	text := string(e.Kind) + "_subquery(" + List(p, e.Values) + ")"
	if p.exact {
		text += fmt.Sprintf("@%p", e.Plan)
	}
	return text
}

func (e *AggregateCall) Format(p *Printer) string {
	text := p.function(e.Func) + "(" + If(e.Distinct, "DISTINCT ") + List(p, e.Args) + ")"
	if e.Filter != nil {
		text += " FILTER " + e.Filter.Format(p)
	}
	return p.typed(text, e.T)
}

func (e *WindowCall) Format(p *Printer) string {
	text := string(e.Func) + "(" + List(p, e.Args) + ")" + If(e.IgnoreNulls, " IGNORE NULLS")
	if e.Func != OverFrame && e.Func != NthValue {
		return text
	}
	return fmt.Sprintf("%s %s%s %s TO %s", text, If(e.Frame.Range, "RANGE"), If(!e.Frame.Range, "ROWS"),
		e.Frame.Start.Format(p), e.Frame.End.Format(p))
}

// Format spells the bound.
func (b Bound) Format(p *Printer) string {
	if b.Kind == Offset {
		return b.Offset.Format(p)
	}
	return [...]string{Unbounded: "UNBOUNDED", CurrentRow: "CURRENT"}[b.Kind]
}

// Format spells the key, with the place of NULLs only if it is not the default.
func (k SortKey) Format(p *Printer) string {
	return k.Expr.Format(p) + If(k.Descending, " DESC") + If(k.Descending && k.NullsFirst, " NULLS FIRST") +
		If(!k.Descending && !k.NullsFirst, " NULLS LAST")
}

// Format spells the item as a select list would.
func (n Named) Format(p *Printer) string {
	if n.Expr == Expr(n.Column) {
		return n.Column.Format(p)
	}
	return n.Expr.Format(p) + " AS " + n.Column.Format(p)
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
