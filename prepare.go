package sqlcgo

import (
	"context"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

// Prepared is a query that has been planned and compiled ahead. It is safe for concurrent use.
type Prepared struct {
	session *Session
	query   *engine.Prepared
	// text is set by PrepareOnUse. plansEachTime says that it has turned out to be a statement that cannot be planned ahead.
	text          string
	plansEachTime atomic.Bool
}

// Prepare plans a query and, unless the engine cannot, waits for its plugin. Each parameter has the type of its
// example, if one is given as an argument of SQL would be, or else the type that its place calls for.
func (s *Session) Prepare(ctx context.Context, query string, examples ...any) (*Prepared, error) {
	arguments, err := argumentsOf(examples)
	if err != nil {
		return nil, err
	}
	p := &Prepared{session: s}
	err = s.whileOpen(ctx, func(ctx context.Context) (err error) {
		p.query, err = s.engine.Prepare(ctx, parser.Whole(sourceOf(query)), arguments)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// PrepareOnUse is Prepare for any statement. It plans a query when that is first used, and waits for no plugin.
// What cannot be planned ahead runs each time as [Session.SQL] would run it.
func (s *Session) PrepareOnUse(statement string) *Prepared {
	return &Prepared{session: s, query: s.engine.PrepareOnUse(parser.Whole(sourceOf(statement))), text: statement}
}

// With returns the query's rows for these arguments. It plans again only for arguments of types that it has not seen,
// or after a statement has changed the session.
func (p *Prepared) With(args ...any) *DataFrame { return p.WithContext(context.Background(), args...) }

// WithContext is With with a context, which ends any planning.
func (p *Prepared) WithContext(ctx context.Context, args ...any) *DataFrame {
	if p.plansEachTime.Load() {
		return p.session.SQLContext(ctx, p.text, args...)
	}
	df := p.session.frameOf(ctx, func(ctx context.Context) (*backend.Result, error) {
		arguments, err := argumentsOf(args)
		if err != nil {
			return nil, err
		}
		return p.query.Bind(ctx, arguments)
	})
	if df.err != nil && p.text != "" {
		df = p.session.SQLContext(ctx, p.text, args...)
		p.plansEachTime.Store(df.err == nil)
	}
	return df
}
