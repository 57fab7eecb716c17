package command

import (
	"context"
	"errors"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/fair"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// scriptRun is one run of BEGIN ... END. It belongs to one goroutine.
type scriptRun struct {
	whole *Statement
	// last is the result of the latest query, or nil.
	last *heldRows
	// kept has the plans of the loops under way. It is nil outside of any.
	kept map[*syntax.Step]*keptPlan
	// newValues counts the calls of [noteNewValues].
	newValues int64
	// turns, if set, makes a guest's loop of many short statements share the processor as one long one does.
	turns *fair.Statement
}

// runScript gives the rows of the last query that the script ran, if any.
func runScript(ctx context.Context, s *Statement, node *syntax.Compound) (ir.Plan, error) {
	run := &scriptRun{whole: s, turns: s.Runner.Caps.BeginTurns()}
	defer func() { run.last.close() }()
	account := &memory.Account{Budget: s.Runner.Memory}
	defer account.Release()
	_, err := run.block(ctx, node.Body, &locals{account: account})
	if hidden, ok := errors.AsType[unhandled](err); ok {
		err = hidden.error
	}
	if err != nil || run.last == nil {
		return nil, err
	}
	return run.last.plan(ctx, s.Runner)
}

// definitions changes whenever a name or a setting may have.
func (r *scriptRun) definitions() int64 { return r.whole.Session.Changes() - r.newValues }

// part runs a statement. It returns the LEAVE or ITERATE, if any, that is on its way out to its label.
func (r *scriptRun) part(ctx context.Context, part syntax.Part, scope *locals) (*syntax.Jump, error) {
	if r.turns != nil {
		r.turns.Wait(ctx)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	switch node := part.(type) {
	case *syntax.Step:
		return nil, r.step(ctx, node, scope)
	case *syntax.Block:
		return r.block(ctx, node, scope)
	case *syntax.Choice:
		body, err := r.choose(ctx, node, scope)
		if err != nil {
			return nil, err
		}
		return r.parts(ctx, body, scope)
	case *syntax.Loop:
		return r.loop(ctx, node, scope)
	case *syntax.For:
		return r.forEachRow(ctx, node, scope)
	case *syntax.Jump:
		return node, nil
	}
	panic("unknown part of a script")
}

func (r *scriptRun) parts(ctx context.Context, parts []syntax.Part, scope *locals) (*syntax.Jump, error) {
	for _, part := range parts {
		if jump, err := r.part(ctx, part, scope); jump != nil || err != nil {
			return jump, err
		}
	}
	return nil, nil
}

func (r *scriptRun) block(ctx context.Context, block *syntax.Block, outer *locals) (*syntax.Jump, error) {
	scope := outer.inner(block.Label)
	defer scope.release()
	scope.handlers = block.Handlers
	jump, err := r.parts(ctx, block.Body, scope)
	if handlerFor(ctx, scope, err) != nil {
		return nil, r.handle(ctx, scope, err)
	}
	if jump != nil && jump.Label == block.Label {
		return nil, err
	}
	return jump, err
}

// choose returns the statements of the first branch whose condition is true.
func (r *scriptRun) choose(ctx context.Context, choice *syntax.Choice, scope *locals) ([]syntax.Part, error) {
	if choice.Subject != nil {
		subject, err := r.value(ctx, choice.Subject, scope)
		if err != nil {
			return nil, err
		}
		scope = scope.inner("")
		defer scope.release()
		if err := scope.declare(syntax.CaseSubject, catalog.NewVariable(subject.T).With(subject.Cell)); err != nil {
			return nil, at(choice.Subject, err)
		}
	}
	for _, branch := range choice.Branches {
		if holds, err := r.test(ctx, branch.Condition, scope); holds || err != nil {
			return branch.Body, err
		}
	}
	return choice.Else, nil
}

// test reports whether a condition is true, which NULL is not.
func (r *scriptRun) test(ctx context.Context, condition *syntax.Step, scope *locals) (bool, error) {
	result, err := r.value(ctx, condition, scope)
	if err != nil {
		return false, err
	}
	if result.T.Kind != types.BooleanKind {
		return false, errAt(condition, "INVALID_BOOLEAN_STATEMENT", "a condition must be BOOLEAN, and this is %s", result.T.SQL())
	}
	return !result.Null && value.Unpack[bool](result.V), nil
}

// enterLoop has statements keep their plans until the outermost loop is left.
func (r *scriptRun) enterLoop() (leave func()) {
	if r.kept != nil {
		return func() {}
	}
	r.kept = map[*syntax.Step]*keptPlan{}
	return func() { r.kept = nil }
}

// round runs the body of a loop once. If the loop is to end, it also returns any jump that goes further.
func (r *scriptRun) round(ctx context.Context, label string, body []syntax.Part, scope *locals) (ends bool, _ *syntax.Jump, _ error) {
	jump, err := r.parts(ctx, body, scope)
	if jump != nil && jump.Label == label {
		return !jump.Iterate, nil, err
	}
	return jump != nil || err != nil, jump, err
}

func (r *scriptRun) loop(ctx context.Context, loop *syntax.Loop, scope *locals) (*syntax.Jump, error) {
	defer r.enterLoop()()
	for {
		if loop.While != nil {
			if holds, err := r.test(ctx, loop.While, scope); !holds || err != nil {
				return nil, err
			}
		}
		if ends, jump, err := r.round(ctx, loop.Label, loop.Body, scope); ends {
			return jump, err
		}
		if loop.Until != nil {
			if holds, err := r.test(ctx, loop.Until, scope); holds || err != nil {
				return nil, err
			}
		}
	}
}

var errLoopEnded = errors.New("the loop has ended")

// forEachRow has all the rows before the first round, so the body may change what the query reads.
func (r *scriptRun) forEachRow(ctx context.Context, loop *syntax.For, outer *locals) (jump *syntax.Jump, failure error) {
	held, err := r.run(ctx, loop.Query, outer)
	if err != nil {
		return nil, err
	}
	defer held.close()
	defer r.enterLoop()()
	var blank []catalog.Variable
	for _, field := range held.schema {
		blank = append(blank, catalog.NewVariable(field.Type))
	}
	scope := outer.inner(loop.Row)
	defer scope.release()
	err = held.table.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
		for _, row := range rows {
			scope.release()
			for i, column := range columns {
				if err := scope.declare(held.schema[i].Name, blank[i].With(column.Cell(row))); err != nil {
					return err
				}
			}
			var ends bool
			if ends, jump, failure = r.round(ctx, loop.Label, loop.Body, scope); ends {
				return errLoopEnded
			}
		}
		return nil
	})
	if errors.Is(err, errLoopEnded) {
		return jump, failure
	}
	return nil, at(loop.Query, err)
}
