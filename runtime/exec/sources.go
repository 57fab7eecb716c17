package exec

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/group"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/window"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

func (f *flow) open() (run.Input, error) {
	switch from := f.Program.Pipelines[f.id].Source.(type) {
	case program.Scan:
		return f.scan(f.id, from)
	case program.Values:
		return valuesInput(from), nil
	case program.Range:
		return f.rangeInput(from)
	case program.Read:
		return f.readState(from.State)
	case program.Window:
		return f.window(from)
	default:
		panic(fmt.Sprintf("unknown source %T", from))
	}
}

func (f *flow) readState(id program.StateID) (run.Input, error) {
	from := f.state(id)
	if table, ok := from.(*group.Table); ok && table.Join != nil && !table.IsGroupJoin() {
		f.reset(table.Join.Table) // which was kept only for a group-join
	}
	return from.Read()
}

func (f *flow) window(from program.Window) (run.Input, error) {
	var leaves func(*run.Worker) batch.Operator
	if len(from.Aggregates) > 0 {
		steps, err := f.fed(from.Leaves)
		if err != nil {
			return run.Input{}, err
		}
		leaves = steps.first
	}
	return window.Input(f.state(from.Sorter).(*sorting.Sorter), from, leaves)
}
