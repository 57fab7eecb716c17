package run

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Recipe makes a step's operator for a worker. What the workers share is settled before it is made.
type Recipe func(w *Worker, next batch.Operator) batch.Operator

// State is the run-time form of a program.State. It is made, and sealed, between pipelines, by one goroutine.
type State interface {
	// Read seals the state, and returns its rows as program.Read describes them.
	Read() (Input, error)
	// Release gives back its memory and its disk space.
	Release()
}

// Appender is a state that a program.Append step adds to.
type Appender interface {
	Append(w *Worker, columns []*vector.Vector, rows []vector.Row) error
}

// Input is a pipeline's rows, cut into splits.
type Input struct {
	Splits    int
	NewReader func(w *Worker) source.Reader
	// Finish, if set, is called once the pipeline has taken all the rows that it wants. It may give the pipeline more.
	Finish func(drive Driver) error
	// Scan, if set, is closed after that.
	Scan source.Scan
}

// InputOf returns the rows of a scan, which is closed once they have been read.
func InputOf(scan source.Scan) Input {
	return Input{Splits: scan.Splits(), NewReader: func(*Worker) source.Reader { return scan.NewReader() }, Scan: scan}
}

// Driver has the workers take the splits of in, and pass their rows to the operator that enter gives each.
type Driver func(in Input, enter Entrance) error

// Entrance gives a worker the batch that it reads rows into, and the operator that takes them.
type Entrance func(w *Worker) (*batch.Batch, batch.Operator)

// Enter calls f.
func (f Entrance) Enter(w *Worker) (*batch.Batch, batch.Operator) { return f(w) }
