package main

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// isSourceCommand reports whether a statement is `source FILE`. Only the command knows it, so no client or guest can read a file by it.
func isSourceCommand(statement ir.Span) bool {
	for first := range parser.Tokens(statement.Text()) {
		return strings.EqualFold(first.Text, "source")
	}
	return false
}

// withSourced yields statements, and in place of each `source FILE` those of the file, or why it cannot be run.
// A file is read when it is reached, so an earlier statement may write it, or set a ${variable} in its name.
func (s script) withSourced(ctx context.Context, statements []ir.Span) iter.Seq2[ir.Span, error] {
	return func(yield func(ir.Span, error) bool) {
		for _, text := range statements {
			if !isSourceCommand(text) {
				if !yield(text, nil) {
					return
				}
				continue
			}
			inner := s
			sourced, err := inner.enterSourced(ctx, text)
			if err != nil && !yield(text, sqlerr.From(err, "FAILED_READ_FILE").At(text)) {
				return
			}
			for text, err := range inner.withSourced(ctx, sourced) {
				if !yield(text, err) {
					return
				}
			}
		}
	}
}

// enterSourced adds the file of a source command to those that are running, and returns its statements.
func (s *script) enterSourced(ctx context.Context, command ir.Span) ([]ir.Span, error) {
	command, err := parser.Substitute(command, s.engine.Session.Variable)
	if err != nil {
		return nil, err
	}
	path := unquoted(strings.TrimSpace(command.Text()[len("source"):]))
	if path == "" {
		return nil, sqlerr.New("PARSE_SYNTAX_ERROR", "source needs the name of a file")
	}
	file, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, sqlerr.New("PATH_NOT_FOUND", "there is no file %s", path)
	case err != nil:
		return nil, sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot read the SQL")
	case slices.ContainsFunc(s.files, func(running fs.FileInfo) bool { return os.SameFile(running, file) }):
		return nil, sqlerr.New("FAILED_READ_FILE", "%s is running already, so it would source itself without end", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, sqlerr.Wrap(err, "FAILED_READ_FILE", "cannot read the SQL")
	}
	source, err := parser.Decode(path, content)
	if err != nil {
		return nil, err
	}
	s.files = append(slices.Clip(s.files), file)
	return engine.Split(ctx, source)
}

// unquoted takes the quotes from around a path. A backslash in it is no escape, since Windows' paths have them.
func unquoted(path string) string {
	if last := len(path) - 1; last > 0 && strings.ContainsAny(path[:1], `'"`) && path[last] == path[0] {
		return path[1:last]
	}
	return path
}
