// Package lines turns rows into the lines or blocks of a file on all cores, and writes them in the order of the rows.
package lines

import (
	"io"
	"runtime"

	"github.com/sqlc-go/sqlc-go/internal/base/inorder"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Spell appends a line for each row. One goroutine at a time calls it. Each job ends with a call for no rows,
// at which a format that has blocks ends its own.
type Spell func(text []byte, columns []*vector.Vector, rows []vector.Row) ([]byte, error)

// HeadSize is how many bytes a writer spells at once and in order, before it uses other cores.
const HeadSize = 2 << 20

// jobSize is the bytes of rows that are worth a goroutine, and still fit a core's cache with their text.
const jobSize = 256 << 10

// Writer writes one file. It calls its destination only from its own methods, so one that is left unfinished needs no clearing up.
type Writer struct {
	To io.Writer
	// Head, if set, spells the first rows, on which a header may depend. NewSpell gives one more for the rest, or is nil if Head must see them all.
	Head     Spell
	NewSpell func() Spell

	text    []byte
	written int
	filling *job
	running inorder.Queue[*job]
}

// job is a copy of some rows, and their text.
type job struct {
	rows    *vector.Table
	vectors []*vector.Vector
	spell   Spell
	text    []byte
}

// Write adds rows, whose text it may hold back until a later call.
func (w *Writer) Write(columns []*vector.Vector, rows []vector.Row) (err error) {
	if w.Head != nil && w.written < HeadSize || w.NewSpell == nil {
		w.text, err = w.Head(w.text[:0], columns, rows)
		if err != nil {
			return err
		}
		w.written = min(w.written+len(w.text), HeadSize)
		_, err = w.To.Write(w.text)
		return err
	}
	if w.filling == nil {
		if w.filling, err = w.idleJob(columns); err != nil {
			return err
		}
	}
	w.filling.rows.Append(columns, rows)
	if w.filling.rows.Used() >= jobSize {
		w.start()
	}
	return nil
}

// idleJob returns a new one until each core has two, and after that the oldest.
func (w *Writer) idleJob(columns []*vector.Vector) (*job, error) {
	if w.running.Len() >= 2*runtime.GOMAXPROCS(0) {
		return w.writeOldest()
	}
	j := &job{spell: w.NewSpell()}
	var columnTypes []*types.Type
	for _, column := range columns {
		columnTypes = append(columnTypes, column.Type)
		j.vectors = append(j.vectors, vector.New(column.Type))
	}
	j.rows = vector.NewCodedTable(columnTypes)
	return j, nil
}

func (w *Writer) start() {
	j := w.filling
	w.filling = nil
	w.running.Start(j, j.run)
}

func (j *job) run() (err error) {
	j.text = j.text[:0]
	for start := 0; start < j.rows.Len; start += vector.Size {
		rows := j.rows.Load(j.vectors, start, j.rows.Len)
		if j.text, err = j.spell(j.text, j.vectors, rows); err != nil {
			return err
		}
	}
	j.rows.Recycle()
	j.text, err = j.spell(j.text, j.vectors, nil)
	return err
}

func (w *Writer) writeOldest() (*job, error) {
	j, err := w.running.Oldest()
	if err != nil {
		return nil, err
	}
	_, err = w.To.Write(j.text)
	return j, err
}

// Finish writes all that it has held back.
func (w *Writer) Finish() error {
	if w.filling != nil {
		w.start()
	}
	for w.running.Len() > 0 {
		if _, err := w.writeOldest(); err != nil {
			return err
		}
	}
	return nil
}
