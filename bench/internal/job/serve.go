package job

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// Engine is what a worker measures.
type Engine interface {
	// Run starts from the query's text, and keeps its rows in the engine's own form.
	Run(Query) error
	// Answer converts the rows of the last run.
	Answer() ([]answer.Row, error)
	Close() error
}

// Session is an Engine that also tells how long it takes to plan, and how large its cached tables are.
type Session interface {
	Engine
	Plan(Query) (measure.Times, error)
	CachedSize() (inMemory, onDisk int64)
}

// Main is the main function of a worker. It returns when standard input ends.
func Main(open func(Setup) (Engine, error)) {
	if err := serve(open); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

type server struct {
	Setup
	engine      Engine
	stopProfile func()
}

func serve(open func(Setup) (Engine, error)) (err error) {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	s := server{stopProfile: func() {}}
	if err := requests.Decode(&s.Setup); err != nil {
		return err
	}
	if s.engine, err = open(s.Setup); err != nil {
		return err
	}
	defer s.engine.Close()
	var reply Reply
	if session, ok := s.engine.(Session); ok {
		reply.CachedInMemory, reply.CachedOnDisk = session.CachedSize()
	}
	for {
		if err := replies.Encode(reply); err != nil || !requests.More() {
			return err
		}
		var request Request
		if err := requests.Decode(&request); err != nil {
			return err
		}
		if reply, err = s.take(request.Step, request.Query); err != nil {
			return err
		}
	}
}

func (s *server) take(step Step, q Query) (reply Reply, err error) {
	run := func() error { return s.engine.Run(q) }
	switch session, plans := s.engine.(Session); {
	case step == Begin:
		measure.ForgetPeakMemory()
		if reply.Took, err = measure.Once(run); err == nil && s.ProfileDir != "" {
			s.stopProfile, err = measure.StartProfile(filepath.Join(s.ProfileDir, q.Name+".prof"))
		}
	case step == Repeat:
		reply.Took, err = measure.Once(run)
	case step == End:
		reply.PeakMemory = measure.PeakMemory()
		s.stopProfile()
		reply.Rows, err = s.engine.Answer()
	case step == Plan && plans:
		reply.Took, err = session.Plan(q)
	default:
		err = fmt.Errorf("this worker has no step %q", step)
	}
	return reply, err
}
