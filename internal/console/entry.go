package console

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Piece is a statement without its semicolon, or a command of the console.
type Piece struct {
	ir.Span
	// Command holds the words of a command, the first without its dot. It is nil for a statement.
	Command []string
}

// undotted are the commands that people try before they have read about the dot. None starts a statement.
var undotted = []string{"exit", "quit", "help"}

// Split divides what was typed or pasted at one prompt. It is complete unless the last statement lacks its semicolon.
func Split(entry string) (pieces []Piece, complete bool) {
	source := &sqlerr.Source{Name: "<input>", Text: entry}
	for at := 0; ; {
		piece, next, ended := firstPiece(source, at)
		if !ended {
			return pieces, piece.Source == nil
		}
		if at = next; piece.Source != nil {
			pieces = append(pieces, piece)
		}
	}
}

// firstPiece returns the piece, if any, that comes first after an offset, and where the next may start.
func firstPiece(source *sqlerr.Source, offset int) (piece Piece, next int, ended bool) {
	for t := range parser.Tokens(source.Text[offset:]) {
		start, end := offset+t.Start, offset+t.End()
		switch {
		case t.Text == ";":
			return piece, end, true
		case piece.Source != nil:
			piece.End = end
		case t.Text == "." || slices.Contains(undotted, strings.ToLower(t.Text)):
			line, _, _ := strings.Cut(source.Text[start:], "\n")
			span := ir.Span{Source: source, Start: start, End: start + len(line)}
			words := strings.Fields(strings.ToLower(strings.TrimRight(line, "; \t")))
			words[0] = strings.TrimPrefix(words[0], ".")
			return Piece{span, words}, span.End, true
		default:
			piece.Span = ir.Span{Source: source, Start: start, End: end}
		}
	}
	return piece, len(source.Text), false
}

func isComplete(entry string) bool {
	_, complete := Split(entry)
	return complete
}
