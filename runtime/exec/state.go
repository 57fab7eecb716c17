package exec

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/group"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/join"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

func (s *scheduler) state(id program.StateID) run.State {
	if s.states[id] == nil {
		s.states[id] = s.newState(id)
	}
	return s.states[id]
}

func (s *scheduler) newState(id program.StateID) run.State {
	switch declared := s.Program.States[id].(type) {
	case program.Buffer:
		return buffer.New(s.Run, declared.Columns)
	case program.JoinTable:
		return join.NewTable(s.Run, declared)
	case program.GroupTable:
		var joined *join.Table
		if declared.Join != nil {
			joined = s.state(declared.Join.Table).(*join.Table)
		}
		return group.NewTable(s.Run, declared, joined)
	case program.Sorter:
		type unreadOf program.StateID
		unread := reuse.Fact(&s.Store, unreadOf(id), func() []int { return sorting.UnreadColumns(s.Program, id) })
		return sorting.New(s.Run, declared, unread)
	case program.Counter:
		return reuse.New[counter](&s.Store)
	default:
		panic(fmt.Sprintf("unknown state %T", declared))
	}
}

// reset drops states. One that is used again starts empty.
func (s *scheduler) reset(ids ...program.StateID) {
	for _, id := range ids {
		if s.states[id] != nil {
			s.states[id].Release()
		}
		s.states[id] = nil
	}
}

func (s *scheduler) resetAll() {
	for id := range s.states {
		s.reset(program.StateID(id))
	}
}
