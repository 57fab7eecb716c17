package run

import (
	"errors"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// ErrSatisfied unwinds a pipeline whose limit has all the rows that it wants.
var ErrSatisfied = errors.New("the limit is reached")

// ExceedsLimit returns the error for something that can neither spill nor fit.
func (r *Run) ExceedsLimit(what string) error {
	return sqlerr.New(memory.Exceeded, "%s cannot be moved to disk, and does not fit the memory limit of %s",
		what, memory.FormatSize(r.Memory.Limit())).Suggest("raise the memory limit")
}

// FirstError returns the first of two errors that is not nil. A real failure goes before [ErrSatisfied].
func FirstError(err, later error) error {
	if err == nil || later != nil && errors.Is(err, ErrSatisfied) {
		return later
	}
	return err
}

// Fail stops the run. The first error counts.
func (r *Run) Fail(err error) {
	r.failure.CompareAndSwap(nil, &err)
	r.Cancel(err)
}

// Err returns why the run has stopped, or nil. Workers ask before each batch, so this is also where they pause.
func (r *Run) Err() error {
	if r.Pauser != nil {
		r.Pauser.Wait(r.Context)
	}
	if r.Turns != nil {
		r.Turns.Wait(r.Context)
	}
	if failure := r.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Checkpoint is Err for code that cannot return an error. It unwinds by a panic, which [RecoverTo] ends.
func (r *Run) Checkpoint() {
	if err := r.Err(); err != nil {
		panic(sqlerr.Abort{Cause: err})
	}
}

// ErrorAt places an error from a function in the SQL.
func (r *Run) ErrorAt(site program.Site, err error) error {
	return sqlerr.From(err, "FAILED_EXECUTE_UDF").At(r.Program.Sites[site])
}
