package passes

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// subtotals has a loop count and add in 64 bits of its own, and add those to the states once for each batch. For one
// group they are registers; for a few, a struct each, in which counts of the same rows are one.
func subtotals(_ *pipeline.Query, k *pipeline.Kernel) {
	if has[*pipeline.While](k.Body, nil) {
		return
	}
	// Where rows go to one group, adding to it is most of the work, so batches with NULLs gain too.
	oneGroup := has(k.Body, func(s *pipeline.Accumulate) bool { return s.Group == nil })
	refine(k, oneGroup, func(old *pipeline.Variant) *pipeline.Variant {
		t := &subtotaller{variant: &pipeline.Variant{Reads: old.Reads}, counts: map[countKey]rowCount{}}
		t.magnitudes = newMagnitudes(old, t.rewrite)
		t.variant.Body = t.block(old.Body)
		grouped := t.variant.Group != nil
		// A struct has a count beside each sum, so it takes more than one sum or count to gain.
		if t.saved == 0 || grouped && t.saved < 2 {
			return nil
		}
		t.variant.Guard = pipeline.Guard{NotNull: old.NotNull, Small: t.small, FewGroups: grouped}
		return t.variant
	})
}

type subtotaller struct {
	*magnitudes
	variant *pipeline.Variant
	counts  map[countKey]rowCount
	saved   int // about how many words of states no longer change for each row
}

// countKey stands for the rows that reach a block, and in which an operand, unless that is nil, is not NULL.
type countKey struct {
	scope   *[]pipeline.Stmt
	present pipeline.Operand
}

// rowCount is a subtotal that counts rows, and the statement of Flush that runs if there were any.
type rowCount struct {
	rows  *pipeline.Var
	flush *pipeline.If
}

var (
	countingStates = []string{"CountRows", "Count"}
	// Adding a subtotal to one of these is the same as adding each of its values.
	addingStates = []string{"Sum", "WrappingSum", "SumNarrowDecimals", "WideSum", "SumDecimals"}
)

func (t *subtotaller) rewrite(stmt pipeline.Stmt) {
	add, ok := stmt.(*pipeline.Accumulate)
	switch {
	case !ok || !isBuiltin(add.Func) || slices.ContainsFunc(add.Args, isNull):
		t.keep(stmt)
	case slices.Contains(countingStates, add.Func.Go.Name):
		t.count(add)
	case slices.Contains(addingStates, add.Func.Go.Name) && t.of(add.Args[0]) != nil:
		t.sum(add)
	default:
		t.keep(stmt)
	}
}

func isNull(operand pipeline.Operand) bool {
	c, ok := operand.(pipeline.Const)
	return ok && c.Null
}

func (t *subtotaller) count(add *pipeline.Accumulate) {
	flush, rows := t.rowsOf(add)
	t.flushInto(flush, add, builtin("$sum_of_counts", types.BigInt, rows))
	t.saved++
}

func (t *subtotaller) sum(add *pipeline.Accumulate) {
	flush, _ := t.rowsOf(add)
	arg := add.Args[0]
	t.require(t.of(arg))
	word := t.word(arg)
	if word.MayBeNull() {
		word = t.op("addend", "$or_zero", word)
	}
	total := t.addTo(totalName(add), word, add.Group)
	if isWide(arg.DataType()) {
		flush.Then = append(flush.Then, t.nested(func() { total = t.call("total", "$widen", arg.DataType(), total) })...)
		t.saved++
	}
	call := add.Invocation
	call.Args = []pipeline.Operand{total}
	t.flushInto(flush, add, call)
	t.saved++
}

// totalName is the name of the state, less that of its function.
func totalName(add *pipeline.Accumulate) string {
	_, columns, _ := strings.Cut(add.Name, " ")
	return columns + " total"
}

// rowsOf returns the count of the rows that an aggregate takes, and the statement that runs if that is not 0.
func (t *subtotaller) rowsOf(add *pipeline.Accumulate) (flush *pipeline.If, rows *pipeline.Var) {
	key := countKey{scope: t.scope}
	if len(add.Args) > 0 && add.Args[0].MayBeNull() {
		key.present = add.Args[0]
	}
	if known, ok := t.counts[key]; ok && !isMutable(key.present) {
		return known.flush, known.rows
	}
	one := bigint(1)
	if key.present != nil {
		absent := t.call("absent", "$is_null", types.Boolean, key.present)
		one = t.call("present", "$choose", types.BigInt, absent, bigint(0), one)
	}
	rows = t.addTo("rows", one, add.Group)
	flush = &pipeline.If{}
	test := t.nested(func() { flush.Cond = t.call("any", "$greater", types.Boolean, rows, bigint(0)) })
	t.variant.Flush = append(append(t.variant.Flush, test...), flush)
	t.counts[key] = rowCount{rows, flush}
	return flush, rows
}

// addTo emits the statement that adds to a new subtotal.
func (t *subtotaller) addTo(name string, value pipeline.Operand, group *pipeline.Var) *pipeline.Var {
	subtotal := &pipeline.Var{Name: name, Type: types.BigInt, Slot: pipeline.Local}
	t.variant.Subtotals = append(t.variant.Subtotals, subtotal)
	t.emit(&pipeline.AddTo{Subtotal: subtotal, Value: value, Group: group})
	if group != nil && t.variant.Group == nil {
		t.variant.Group = &pipeline.Var{Name: "group", Type: types.Int, Slot: pipeline.Local}
	}
	return subtotal
}

func (t *subtotaller) flushInto(flush *pipeline.If, add *pipeline.Accumulate, call pipeline.Invocation) {
	flush.Then = append(flush.Then, &pipeline.Accumulate{Invocation: call, Name: add.Name, State: add.State, Group: t.variant.Group})
}
