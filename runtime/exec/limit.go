package exec

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// counter is the rows that have reached a limit. The pipelines that lead to one are serial.
type counter struct{ rows int64 }

func (*counter) Read() (run.Input, error) {
	return run.Input{}, sqlerr.New(sqlerr.Internal, "a counter has no rows")
}

func (*counter) Release() {}

// limitReached is run.ErrSatisfied from the limit with this counter.
type limitReached struct{ counter program.StateID }

func (*limitReached) Error() string { return run.ErrSatisfied.Error() }

func (*limitReached) Unwrap() error { return run.ErrSatisfied }

func (f *flow) limit(step program.Limit) (run.Recipe, error) {
	seen := f.state(step.Counter).(*counter)
	offset, count := f.Integer(step.Offset, 0), f.Integer(step.Count, math.MaxInt64)
	if offset < 0 || count < 0 {
		return nil, sqlerr.New("INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE", "LIMIT and OFFSET cannot be negative").At(f.Program.Sites[step.Site])
	}
	end := offset + min(count, math.MaxInt64-offset)
	if seen.rows >= end {
		return nil, &limitReached{step.Counter}
	}
	return func(_ *run.Worker, next batch.Operator) batch.Operator {
		return func(b *batch.Batch) error {
			before := seen.rows
			n := int64(len(b.Rows))
			seen.rows += n
			b.Rows = b.Rows[min(max(offset-before, 0), n):min(max(end-before, 0), n)]
			if err := next.Then(b); err != nil || seen.rows < end {
				return err
			}
			return &limitReached{step.Counter}
		}
	}, nil
}
