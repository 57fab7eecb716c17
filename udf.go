package sqlcgo

import (
	"context"
	"iter"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/closure"
	"github.com/sqlc-go/sqlc-go/ir"
)

// Function is Go code that SQL can call once it is registered. Its parameters and result have Go types that package
// runtime/gotype maps to SQL types, user-defined ones included. A NULL for a parameter that is not a pointer or a
// sql.Null skips the call: the result is NULL, or no rows, or the row is not aggregated.
//
// Several goroutines may call it at once. It may keep its arguments. A panic in it is the query's error.
type Function struct{ definition closure.Definition }

// Nondeterministic marks a function that may answer each call differently, or has effects, so that calls are never
// shared, repeated or moved.
func (f Function) Nondeterministic() Function {
	f.definition.Traits |= ir.Volatile
	return f
}

// RegisterFunction lets queries call f, in place of any function that has been registered under the name.
func (s *Session) RegisterFunction(name string, f Function) error {
	declared, err := f.definition.Declare(strings.ToLower(name))
	if err != nil {
		return atCaller(err)
	}
	return s.whileOpen(context.Background(), func(context.Context) error { return s.engine.Session.AddFunction(declared) })
}

// The arguments of a function, by its arity.
type (
	args0           struct{}
	args1[A any]    struct{ a A }
	args2[A, B any] struct {
		a A
		b B
	}
	args3[A, B, C any] struct {
		a A
		b B
		c C
	}
	args4[A, B, C, D any] struct {
		a A
		b B
		c C
		d D
	}
)

// Func0 makes a scalar function of no arguments.
func Func0[R any](f func() R) Function {
	return Function{closure.Scalar(func(*args0) (R, error) { return f(), nil })}
}

// Func0Err is Func0 for a function whose error ends the query.
func Func0Err[R any](f func() (R, error)) Function {
	return Function{closure.Scalar(func(*args0) (R, error) { return f() })}
}

// Func1 makes a scalar function of one argument.
func Func1[A, R any](f func(A) R) Function {
	return Function{closure.Scalar(func(in *args1[A]) (R, error) { return f(in.a), nil })}
}

// Func1Err is Func1 for a function whose error ends the query.
func Func1Err[A, R any](f func(A) (R, error)) Function {
	return Function{closure.Scalar(func(in *args1[A]) (R, error) { return f(in.a) })}
}

// Func2 makes a scalar function of two arguments.
func Func2[A, B, R any](f func(A, B) R) Function {
	return Function{closure.Scalar(func(in *args2[A, B]) (R, error) { return f(in.a, in.b), nil })}
}

// Func2Err is Func2 for a function whose error ends the query.
func Func2Err[A, B, R any](f func(A, B) (R, error)) Function {
	return Function{closure.Scalar(func(in *args2[A, B]) (R, error) { return f(in.a, in.b) })}
}

// Func3 makes a scalar function of three arguments.
func Func3[A, B, C, R any](f func(A, B, C) R) Function {
	return Function{closure.Scalar(func(in *args3[A, B, C]) (R, error) { return f(in.a, in.b, in.c), nil })}
}

// Func3Err is Func3 for a function whose error ends the query.
func Func3Err[A, B, C, R any](f func(A, B, C) (R, error)) Function {
	return Function{closure.Scalar(func(in *args3[A, B, C]) (R, error) { return f(in.a, in.b, in.c) })}
}

// Func4 makes a scalar function of four arguments.
func Func4[A, B, C, D, R any](f func(A, B, C, D) R) Function {
	return Function{closure.Scalar(func(in *args4[A, B, C, D]) (R, error) { return f(in.a, in.b, in.c, in.d), nil })}
}

// Func4Err is Func4 for a function whose error ends the query.
func Func4Err[A, B, C, D, R any](f func(A, B, C, D) (R, error)) Function {
	return Function{closure.Scalar(func(in *args4[A, B, C, D]) (R, error) { return f(in.a, in.b, in.c, in.d) })}
}

// Table1 makes a table function of one argument, whose rows are structs or else the column "value".
// It can stand wherever explode can. The rows of one call are held in memory together.
func Table1[A, R any](f func(A) iter.Seq[R]) Function {
	return Function{closure.Table(func(in *args1[A], yield func(R) bool) error {
		f(in.a)(yield)
		return nil
	})}
}

// Table1Err is Table1 for a function whose error ends the query.
func Table1Err[A, R any](f func(A) iter.Seq2[R, error]) Function {
	return Function{closure.Table(func(in *args1[A], yield func(R) bool) error { return drain(f(in.a), yield) })}
}

// Table2 makes a table function of two arguments, whose rows are structs or else the column "value".
func Table2[A, B, R any](f func(A, B) iter.Seq[R]) Function {
	return Function{closure.Table(func(in *args2[A, B], yield func(R) bool) error {
		f(in.a, in.b)(yield)
		return nil
	})}
}

// Table2Err is Table2 for a function whose error ends the query.
func Table2Err[A, B, R any](f func(A, B) iter.Seq2[R, error]) Function {
	return Function{closure.Table(func(in *args2[A, B], yield func(R) bool) error { return drain(f(in.a, in.b), yield) })}
}

// Table3 makes a table function of three arguments, whose rows are structs or else the column "value".
func Table3[A, B, C, R any](f func(A, B, C) iter.Seq[R]) Function {
	return Function{closure.Table(func(in *args3[A, B, C], yield func(R) bool) error {
		f(in.a, in.b, in.c)(yield)
		return nil
	})}
}

// Table3Err is Table3 for a function whose error ends the query.
func Table3Err[A, B, C, R any](f func(A, B, C) iter.Seq2[R, error]) Function {
	return Function{closure.Table(func(in *args3[A, B, C], yield func(R) bool) error { return drain(f(in.a, in.b, in.c), yield) })}
}

func drain[R any](rows iter.Seq2[R, error], yield func(R) bool) error {
	for row, err := range rows {
		if err != nil || !yield(row) {
			return err
		}
	}
	return nil
}

// Aggregate1 makes an aggregate of one argument, which works over windows too. Its state is an S, whose zero value is
// the empty group. merge adds the rows of later to state, and must neither change nor keep later's memory;
// result must not change the state.
func Aggregate1[S, A, R any](add func(state *S, a A), merge func(state, later *S), result func(state *S) R) Function {
	return Function{closure.Aggregate(func(state *S, in *args1[A]) { add(state, in.a) }, merge, result)}
}

// Aggregate2 is Aggregate1 for two arguments.
func Aggregate2[S, A, B, R any](add func(state *S, a A, b B), merge func(state, later *S), result func(state *S) R) Function {
	return Function{closure.Aggregate(func(state *S, in *args2[A, B]) { add(state, in.a, in.b) }, merge, result)}
}
