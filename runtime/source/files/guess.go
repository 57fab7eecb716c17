package files

import (
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Guessing is a Format whose Schema reads every record.
type Guessing interface {
	// Guess is [source.Guesser.Guess] for the format of these files. The receiver is new, and is used for nothing else.
	Guess(ctx context.Context, files []File) (Format, error)
}

// Guess implements [source.Guesser].
func (t *table) Guess(ctx context.Context) (source.Table, error) {
	if _, ok := t.format.(Guessing); !ok {
		return nil, nil
	}
	guessed := *t
	guessed.learnt = new(learnt)
	if err := guessed.configure(); err != nil {
		return nil, err
	}
	l, err := guessed.glance(ctx)
	if err != nil || t.declared(l) != nil {
		return nil, err
	}
	guessed.format, err = guessed.format.(Guessing).Guess(ctx, l.Files)
	if err != nil || guessed.format == nil {
		return nil, err
	}
	return &guessed, nil
}
