// Package task runs one share of one stage of a query that is spread over machines. Whoever places tasks only moves
// their blocks. A task gives the same blocks whenever it is run, so any may be repeated.
package task

import (
	"context"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/host/standalone"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Spec is what all the tasks of a step are told.
type Spec struct {
	// Step is the origin that its blocks name, and Stage the query that it runs.
	Step, Stage int
	// Shares is how many tasks divide the tables between them.
	Shares int
	// Inputs are the query's tables, in its order.
	Inputs []Input
	Params []value.Cell
	Zone   string
	Now    time.Time
	// Seed decides all that a task draws at random.
	Seed uint64

	program.Exchange
	// Partitions is how many tasks the rows are divided between.
	Partitions int
	// Bounds are the least keys of the ranges but the first, and HotKeys the keys that are split. Both are normalized.
	Bounds, HotKeys []string
	// Sample makes a task give one block, for a Sample, in place of its rows.
	Sample bool
	Output *Output
}

// Input is a table, or with no Table the blocks of an earlier step.
type Input struct {
	Table *standalone.Table
	// Version, if set, is what the table's must still be. Otherwise two tasks could disagree about its splits.
	Version string
	Step    int
	Schema  []types.Field // of the step
}

// Task is one of a step's tasks.
type Task struct {
	Spec
	Number  int
	Query   *exec.Query
	Formats source.Providers
	Memory  *memory.Budget
	// Inbox holds all the blocks that earlier steps have sent to this task, or broadcast.
	Inbox *Inbox
}

// Send takes a block for a task of a later step. It may keep the bytes.
type Send func(partition int, block []byte) error

// Run runs the task on one thread, which with exec.FixHashes makes the order of its rows repeatable.
func (t *Task) Run(ctx context.Context, send Send) (err error) {
	options := exec.Options{Threads: 1, Now: t.Now, Memory: t.Memory, Share: &exec.Share{Number: t.Number, Of: t.Shares, Seed: t.Seed}}
	if options.Zone, err = datetime.Zone(t.Zone); err != nil {
		return err
	}
	inputs := exec.Inputs{Params: t.Params}
	for i, input := range t.Inputs {
		table, err := t.open(ctx, t.Query.Program.Tables[i], input)
		if err != nil {
			return err
		}
		inputs.Tables = append(inputs.Tables, table)
	}
	var out outlet
	switch {
	case t.Sample:
		out = newSampler(t, send)
	case t.Output != nil:
		w, err := newWriter(ctx, t, options.Settings(), send)
		if err != nil {
			return err
		}
		defer w.Abort()
		out = w
	default:
		out = newRouter(t, send)
	}
	if err := t.Query.Run(ctx, inputs, options, out.add); err != nil {
		return err
	}
	return out.finish()
}
