package batch

import (
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The rows of a batch may all be views of one large value, such as a constant or the one side of a join.
// So a step that copies them first adds up what they would take.

// stringBytes returns the size of the strings and nested values in some rows.
func stringBytes(columns []*vector.Vector, rows []vector.Row) (bytes int) {
	for _, column := range columns {
		if column.Type.Layout() == types.StringLayout {
			bytes += column.StringBytes(rows)
		}
	}
	return bytes
}

// MostStringBytes is at least stringBytes, and is quick for dictionaries of short strings.
func MostStringBytes(columns []*vector.Vector, rows []vector.Row) (bytes int) {
	for _, column := range columns {
		if column.Type.Layout() == types.StringLayout {
			bytes += column.MostStringBytes(rows)
		}
	}
	return bytes
}

// AdmitKeys is the check for keys, of which only new ones are copied: a dictionary has each once already.
func (b *Batch) AdmitKeys(keys []*vector.Vector) {
	for i, key := range keys {
		if key.Dictionary == nil {
			b.Context.Hold(stringBytes(keys[i:i+1], b.Rows))
		}
	}
}

// PieceSize is about the most bytes that a step copies or makes at once.
const PieceSize = 4 << 20

// InPieces passes the selected rows to take, in as few calls as keep each within PieceSize or to one row.
func (b *Batch) InPieces(columns []*vector.Vector, take func(rows []vector.Row) error) error {
	for rest := b.Rows; len(rest) > 0; b.Context.Checkpoint() {
		n := len(rest)
		for n > 1 && MostStringBytes(columns, rest[:n]) > PieceSize && stringBytes(columns, rest[:n]) > PieceSize {
			n /= 2
		}
		if err := take(rest[:n]); err != nil || n == len(rest) {
			return err
		}
		rest = rest[n:]
	}
	return nil
}

// Sizer is how many rows to take at once so that they make about PieceSize bytes. It starts at one, and judges by what
// the last rows made.
type Sizer struct{ beyondOne int }

// sizerGrowth takes a Sizer from one row to whole batches in two steps.
const sizerGrowth = 32

// Rows returns how many to take next.
func (s *Sizer) Rows() int { return s.beyondOne + 1 }

// Learn notes what the last rows made.
func (s *Sizer) Learn(rows, bytes int) {
	s.beyondOne = min(PieceSize/(bytes/rows+1), s.Rows()*sizerGrowth-1, vector.Size-1)
}

// MadeIn returns the bytes of the values and states that were made in cx for its batch.
func MadeIn(cx *fn.Context) int { return cx.Made() + cx.Retained }

// UseWholeBatches skips the small first pieces, for rows that are known to make nothing.
func (s *Sizer) UseWholeBatches() { s.beyondOne = vector.Size - 1 }
