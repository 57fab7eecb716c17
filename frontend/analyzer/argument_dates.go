package analyzer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// A signature seldom says that a DATE is wanted: many take a TIMESTAMP, or anything, and a date is converted.
// A Go time that stands for a date would be read there as an instant, which west of UTC is on the day before.

func isTimestamp(t *types.Type) bool { return t.Kind == types.TimestampKind }

func (u use) isTime() bool { return u.argument != nil && u.argument.T.Contains(isTimestamp) }

// mayBeTime reports whether e is the probe of a time, or has no type yet and so may come from one.
func (a *analysis) mayBeTime(e ir.Expr) bool {
	if u, isProbe := a.useOf(e); isProbe {
		return u.isTime()
	}
	return e.Type().Contains(isVoid)
}

// placingTimes returns the call that stands for this one in a pass that probes for times, so that the pass finds their places.
func (a *analysis) placingTimes(call builtin.Call) builtin.Call {
	if !a.probesTimes() || slices.ContainsFunc(call.Args, is[*builtin.UnboundLambda]) || !slices.ContainsFunc(call.Args, a.mayBeTime) {
		return call
	}
	if call.Name == "sequence" && len(call.Args) >= 2 { // the place of the elements is that of the ends
		return builtin.Call{Span: call.Span, Name: "array", Args: call.Args[:2]}
	}
	if call.Name == "to_timestamp_ntz" {
		return a.withTimesAs(call, types.TimestampNTZ)
	}
	if readsCalendar(call) {
		return a.withTimesAs(call, types.Date)
	}
	instants, err := a.Binder.Bind(a.withTimesAs(call, types.Timestamp))
	for _, t := range []*types.Type{types.Date, types.TimestampNTZ} {
		if err == nil && !makesInstantOf(instants, call.Args, t) {
			continue
		}
		zoneless := a.withTimesAs(call, t)
		if _, refused := a.Binder.Bind(zoneless); refused == nil {
			return zoneless
		}
	}
	return call
}

func (a *analysis) probesTimes() bool {
	for _, u := range a.uses {
		if u.isTime() {
			return true
		}
	}
	return false
}

// withTimesAs casts each argument that may be a time, or hold some, so that they have the type t.
func (a *analysis) withTimesAs(call builtin.Call, t *types.Type) builtin.Call {
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		if a.mayBeTime(arg) && !is[*ir.Literal](arg) {
			call.Args[i] = &ir.Cast{Span: call.Span, Input: arg, T: replaceVoid(arg.Type(), t)}
		}
	}
	return call
}

func replaceVoid(t, by *types.Type) *types.Type {
	switch t.Kind {
	case types.NullKind:
		return by
	case types.ArrayKind:
		return types.Array(replaceVoid(t.Elem, by), t.ElemNullable)
	case types.MapKind:
		return types.Map(replaceVoid(t.Key, by), replaceVoid(t.Elem, by), t.ElemNullable)
	case types.StructKind:
		fields := slices.Clone(t.Fields)
		for i := range fields {
			fields[i].Type = replaceVoid(fields[i].Type, by)
		}
		return types.Struct(fields...)
	default:
	}
	return t
}

// makesInstantOf reports whether a bound call converts an argument that holds a t to meet a TIMESTAMP, though none of them is one.
func makesInstantOf(bound ir.Expr, args []ir.Expr, t *types.Type) bool {
	if slices.ContainsFunc(args, holdsInstant) {
		return false
	}
	isArgument := func(e ir.Expr) bool { return slices.Contains(args, e) }
	return tree.Exists(bound, func(e ir.Expr) bool {
		cast, ok := e.(*ir.Cast)
		return ok && holdsInstant(cast) && cast.Input.Type().Contains(t.Equal) && tree.Exists(cast.Input, isArgument)
	})
}

func holdsInstant(e ir.Expr) bool { return e.Type().Contains(isTimestamp) }

// readsCalendar reports whether a call takes a timestamp but reads only its day, and has no other timestamp to set it against.
func readsCalendar(call builtin.Call) bool {
	if slices.ContainsFunc(call.Args, holdsInstant) {
		return false
	}
	switch call.Name {
	case "to_date", "try_to_date", "months_between":
		return true
	case "date_trunc", "date_part", "datepart", "extract", "timestampdiff":
		return !clockUnit.MatchString(textAt(call, 0))
	case "date_format", "to_char", "to_varchar":
		return !strings.ContainsAny(quotedText.ReplaceAllString(textAt(call, 1), ""), clockLetters)
	}
	return false
}

// clockLetters are those of a datetime pattern that write a time of day or a zone.
const clockLetters = "aHhKkmsSVvzOXxZ"

var (
	clockUnit  = regexp.MustCompile(`(?i)^([hms]|(hour|hr|minute|min|(milli|micro)?second|sec)s?)$`)
	quotedText = regexp.MustCompile(`'[^']*'`)
)

// textAt returns an argument that is a string literal, or else nothing.
func textAt(call builtin.Call, position int) string {
	if position < len(call.Args) {
		if literal, ok := call.Args[position].(*ir.Literal); ok && !literal.Null && literal.T.Kind == types.StringKind {
			return string(literal.V)
		}
	}
	return ""
}
