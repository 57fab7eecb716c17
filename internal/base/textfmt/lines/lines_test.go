package lines

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var errUnspellable = errors.New("unspellable")

func spellTexts(text []byte, columns []*vector.Vector, rows []vector.Row) ([]byte, error) {
	for _, row := range rows {
		cell := columns[0].Cell(row)
		if cell.Null {
			return text, errUnspellable
		}
		text = append(text, cell.V...)
	}
	return text, nil
}

// writeRandom writes four heads' worth of lines in batches of any size, with a NULL after that many bytes. It returns their text.
func writeRandom(w *Writer, nullAfter int) (string, error) {
	random := rand.New(rand.NewPCG(1, 2))
	var all strings.Builder
	column := vector.New(types.String)
	for all.Len() < 4*HeadSize {
		column.Reset()
		rows := vector.First(1 + random.IntN(vector.Size))
		for _, row := range rows {
			line := fmt.Sprintln(all.Len(), strings.Repeat("x", random.IntN(200)))
			column.SetCell(row, value.Cell{V: value.Packed(line), Null: all.Len() > nullAfter})
			all.WriteString(line)
		}
		if err := w.Write([]*vector.Vector{column}, rows); err != nil {
			return all.String(), err
		}
	}
	return all.String(), w.Finish()
}

func TestLinesKeepTheirOrder(t *testing.T) {
	var file bytes.Buffer
	others := 0
	newSpell := func() Spell {
		others++
		return spellTexts
	}
	want, err := writeRandom(&Writer{To: &file, Head: spellTexts, NewSpell: newSpell}, 5*HeadSize)
	if err != nil || file.String() != want || others < 2 {
		t.Errorf("%d jobs wrote %d of %d bytes, with error %v", others, file.Len(), len(want), err)
	}
}

func TestAJobsErrorEndsTheFileBeforeItsRows(t *testing.T) {
	var file bytes.Buffer
	all, err := writeRandom(&Writer{To: &file, Head: spellTexts, NewSpell: func() Spell { return spellTexts }}, 3*HeadSize)
	if !errors.Is(err, errUnspellable) || !strings.HasPrefix(all, file.String()) || file.Len() > 3*HeadSize+300 {
		t.Errorf("it wrote %d bytes, with error %v", file.Len(), err)
	}
}
