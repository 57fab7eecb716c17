package pipeline

import (
	"iter"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Operand is a Var, a Const or a Param.
//
//sumtype:decl
type Operand interface {
	DataType() *types.Type
	MayBeNull() bool
	operand()
}

// Local is the slot of a variable that only one kernel uses.
const Local program.Slot = -1

// Var is a value for each row.
type Var struct {
	Name     string
	Type     *types.Type
	Nullable bool
	// Mutable variables are declared and set. Others are the result of one call, or come from a step.
	Mutable bool
	Slot    program.Slot
}

// Slots has the variable in each slot of a pipeline.
type Slots []*Var

// Place gives v a slot, unless it has one.
func (s *Slots) Place(v *Var) program.Slot {
	if v.Slot == Local {
		v.Slot = program.Slot(len(*s))
		*s = append(*s, v)
	}
	return v.Slot
}

// Const is a value that is written into the code.
type Const struct {
	Type *types.Type
	value.Cell
}

// Param is a value that is the same for all rows, and bound when the query runs.
type Param struct {
	types.Field
	Arg program.Arg
}

func (v *Var) DataType() *types.Type   { return v.Type }
func (c Const) DataType() *types.Type  { return c.Type }
func (p *Param) DataType() *types.Type { return p.Type }

func (v *Var) MayBeNull() bool   { return v.Nullable }
func (c Const) MayBeNull() bool  { return c.Null }
func (p *Param) MayBeNull() bool { return p.Nullable }

func (*Var) operand()   {}
func (Const) operand()  {}
func (*Param) operand() {}

// Stmt is a statement. Conditions are BOOLEAN operands that are never NULL.
//
//sumtype:decl
type Stmt interface{ stmt() }

// Invocation is a function with arguments in the layouts that its Go parameters take.
// It is skipped for a row with a NULL where the function takes none.
type Invocation struct {
	Instance
	Args []Operand
	// ArgTypes and Type index the program's Types. They are set only where the function asks for a type.
	ArgTypes []int
	Type     int
	Span     ir.Span
	Site     program.Site // of Span, if the call can fail the query
	// Closure indexes the query's Closures, if the function is one.
	Closure int
}

// Call defines Out. It is NULL if the invocation is skipped, gives NULL, or fails under Try.
type Call struct {
	Invocation
	Out *Var
	Try bool
	// Invariant calls are the same for all rows, and safe to make before the first.
	Invariant bool
}

// Accumulate adds a row to the State-th aggregate of its group. Group is nil if there is only one.
type Accumulate struct {
	Invocation
	Name  string
	State int
	Group *Var
}

// AddTo adds a BIGINT that is never NULL to one of the Subtotals of the row's group.
type AddTo struct {
	Subtotal *Var
	Value    Operand
	Group    *Var // nil if there is only one
}

// Declare brings a mutable variable into scope. It is set before it is read.
type Declare struct{ Var *Var }

// Set assigns to a mutable variable.
type Set struct {
	Var  *Var
	From Operand
}

// If runs one of two blocks.
type If struct {
	Cond       Operand
	Then, Else []Stmt
	// Predicated, if set, does the same with no branch. It suits a loop over rows, whose branches the processor must guess.
	Predicated []Stmt
}

// While runs Test, which computes Cond, and then Body, for as long as Cond holds.
type While struct {
	Test []Stmt
	Cond Operand
	Body []Stmt
}

// Filter drops the row unless Cond holds. It stands only at the top of a kernel.
type Filter struct{ Cond Operand }

func (*Call) stmt()       {}
func (*Accumulate) stmt() {}
func (*AddTo) stmt()      {}
func (*Declare) stmt()    {}
func (*Set) stmt()        {}
func (*If) stmt()         {}
func (*While) stmt()      {}
func (*Filter) stmt()     {}

// All yields each statement of a block, and after it those nested in it, other than predicated ones.
func All(block []Stmt) iter.Seq[Stmt] {
	return func(yield func(Stmt) bool) { walk(block, yield) }
}

func walk(block []Stmt, yield func(Stmt) bool) bool {
	for _, stmt := range block {
		if !yield(stmt) {
			return false
		}
		for _, nested := range Blocks(stmt) {
			if !walk(nested, yield) {
				return false
			}
		}
	}
	return true
}

// Blocks returns those that are directly within a statement, in the order in which they run.
func Blocks(stmt Stmt) [2][]Stmt {
	switch s := stmt.(type) {
	case *If:
		return [2][]Stmt{s.Then, s.Else}
	case *While:
		return [2][]Stmt{s.Test, s.Body}
	default:
		return [2][]Stmt{}
	}
}

// Operands returns what a statement itself reads.
func Operands(stmt Stmt) []Operand {
	switch s := stmt.(type) {
	case *Call:
		return s.Args
	case *Accumulate:
		if s.Group != nil {
			return append([]Operand{s.Group}, s.Args...)
		}
		return s.Args
	case *AddTo:
		if s.Group != nil {
			return []Operand{s.Group, s.Value}
		}
		return []Operand{s.Value}
	case *Set:
		return []Operand{s.From}
	case *If:
		return []Operand{s.Cond}
	case *While:
		return []Operand{s.Cond}
	case *Filter:
		return []Operand{s.Cond}
	case *Declare:
	}
	return nil
}

// Defined returns the variable that a statement brings into being, or nil.
func Defined(stmt Stmt) *Var {
	switch s := stmt.(type) {
	case *Call:
		return s.Out
	case *Declare:
		return s.Var
	default:
		return nil
	}
}

// Size measures statements by about the code that they make.
func Size(stmts ...Stmt) (n int) {
	for stmt := range All(stmts) {
		n += 1 + len(Operands(stmt))/4
	}
	return n
}

// IsSet reports whether a block assigns to v.
func IsSet(block []Stmt, v *Var) bool {
	for stmt := range All(block) {
		if set, ok := stmt.(*Set); ok && set.Var == v {
			return true
		}
	}
	return false
}
