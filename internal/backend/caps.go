package backend

import (
	"cmp"
	"errors"

	"github.com/sqlc-go/sqlc-go/internal/base/fair"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/session"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Limits bound what one session's statements take. Zero means no limit but the host's.
type Limits struct {
	// Memory and Spill are the bytes that they hold together, in memory and on disk.
	Memory, Spill int64
	// Rows is the most that a result may have.
	Rows    int64
	Threads int
}

// Caps hold a session to its limits. A nil one has none.
type Caps struct {
	host    *Runner
	session *session.Session
	budget  *memory.Budget
	rows    int64
	user    *fair.User
}

// Limited is [Runner.For] for a session whose SQL is not trusted. Its long statements take turns with those of all others.
func (r *Runner) Limited(s *session.Session, limits Limits) (*Runner, error) {
	limited := r.For(s)
	switch r.Kind {
	case Binary:
		return nil, errors.New("the binary engine cannot hold a guest to its limits")
	case Auto:
		limited.Kind = Interpret // each new query would cost a build, and a plugin is never unloaded
	case Plugin, Interpret:
	}
	limited.Threads = min(cmp.Or(limits.Threads, r.Threads), r.Threads, fair.Process().Cores)
	limited.Memory = r.Memory.Part(limits.Memory, limits.Spill)
	limited.Caps = &Caps{host: r, session: s, budget: limited.Memory, rows: limits.Rows, user: fair.Process().NewUser()}
	compiler := *r.Compiler
	compiler.Memory = limited.Memory
	limited.Compiler = &compiler
	return limited, nil
}

// BeginTurns returns the turns of one goroutine's work that starts now, or nil if the session takes none.
func (c *Caps) BeginTurns() *fair.Statement {
	if c == nil {
		return nil
	}
	turns := c.user.Begin()
	turns.AddWorkers(1)
	return turns
}

// capped returns a sink that refuses a result with too many rows. Since a caller that limits the rows means to keep them,
// it also refuses one whose values exceed the memory limit.
func (c *Caps) capped(sink Sink) Sink {
	if c == nil || c.rows == 0 {
		return sink
	}
	var count, bytes int64
	return func(columns []*vector.Vector, rows []vector.Row) error {
		count += int64(len(rows))
		if count > c.rows {
			return sqlerr.New("RESULT_TOO_LARGE", "the result has more than %d rows", c.rows).Suggest("add a LIMIT, or group the rows")
		}
		bytes += bytesOf(columns, rows)
		if bytes > c.budget.Limit() {
			return sqlerr.New("RESULT_TOO_LARGE", "the result is larger than the memory limit of %s", memory.FormatSize(c.budget.Limit()))
		}
		return sink(columns, rows)
	}
}

func bytesOf(columns []*vector.Vector, rows []vector.Row) (bytes int64) {
	for _, column := range columns {
		for _, row := range rows {
			bytes += int64(len(column.Cell(row).V))
		}
	}
	return bytes
}

// CheckRoom refuses to let a limited session keep more settings, variables or definitions than fit a sixteenth of its memory.
// A definition takes several times its text.
func (c *Caps) CheckRoom() error {
	if c == nil || int64(c.session.OwnSize()) <= c.budget.Limit()/16 {
		return nil
	}
	return sqlerr.New(memory.Exceeded, "this session holds too many settings, variables and temporary objects").Suggest("drop some, or RESET")
}
