package exec

import (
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

// admitKeys is the check for keys, of which only new ones are copied: a dictionary has each once already.
func (b *batch) admitKeys(keys []*vector.Vector) {
	for i, key := range keys {
		if key.Dictionary == nil {
			b.Context.Hold(stringBytes(keys[i:i+1], b.Rows))
		}
	}
}

// pieceSize is about the most bytes that a sink is given at once.
const pieceSize = 4 << 20

// inPieces passes the rows to take, in as few calls as keep each within pieceSize or to one row.
func inPieces(columns []*vector.Vector, rows []vector.Row, take func(rows []vector.Row) error) error {
	if len(rows) == 1 || stringBytes(columns, rows) <= pieceSize {
		return take(rows)
	}
	if err := inPieces(columns, rows[:len(rows)/2], take); err != nil {
		return err
	}
	return inPieces(columns, rows[len(rows)/2:], take)
}
