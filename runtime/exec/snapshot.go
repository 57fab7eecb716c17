package exec

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Bind returns the query's tables as a run would read them, each held at one version by a snapshot that it adds to held.
func (q *Query) Bind(ctx context.Context, inputs Inputs, options Options, held *source.Snapshots) (bound []source.Table, err error) {
	err = q.inRun(ctx, inputs, options, nil, func(s *scheduler) (err error) {
		bound, err = s.bind(held)
		return err
	})
	return bound, err
}

// Requests calls visit with what each scan of a run would ask of its table, apart from the ranges of its keys.
func (q *Query) Requests(ctx context.Context, params []value.Cell, options Options, visit func(table int, _ source.Request) error) error {
	return q.inRun(ctx, Inputs{Params: params}, options, nil, func(s *scheduler) error { return s.eachRequest(s.Program.Pipelines, visit) })
}

func (s *scheduler) eachRequest(pipelines []program.Pipeline, visit func(table int, _ source.Request) error) error {
	for _, pipeline := range pipelines {
		scan, isScan := pipeline.Source.(program.Scan)
		if !isScan {
			continue
		}
		request, err := s.request(scan)
		if err != nil {
			return err
		}
		if err := visit(scan.Table, request); err != nil {
			return err
		}
	}
	return nil
}

func (s *scheduler) bind(held *source.Snapshots) ([]source.Table, error) {
	if !slices.ContainsFunc(s.tables, canChange) {
		return s.tables, nil
	}
	// A program has an entry for each mention of a table, so the first one stands for all.
	first := make([]int, len(s.tables))
	for i, table := range s.tables {
		first[i] = i
		if at := slices.IndexFunc(s.tables[:i], func(t source.Table) bool { return source.Same(t, table) }); at >= 0 {
			first[i] = at
		}
	}
	planned := make([][]source.Request, len(s.tables))
	pipelines := slices.Concat(s.Program.Pipelines, repeatedPipelines(s.Program, s.Program.Stages, false))
	err := s.eachRequest(pipelines, func(table int, request source.Request) error {
		planned[first[table]] = append(planned[first[table]], request)
		return nil
	})
	if err != nil {
		return nil, err
	}
	bound := make([]source.Table, len(s.tables))
	for i, table := range s.tables {
		bound[i], err = held.Of(s.Context, table, planned[i])
		if err != nil {
			return nil, err
		}
	}
	return bound, nil
}

func canChange(table source.Table) bool {
	_, ok := table.(source.Snapshotter)
	return ok
}
