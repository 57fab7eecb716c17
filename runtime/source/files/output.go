package files

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const outputBuffer = 64 << 10

// output writes rows to the files of one folder at a time.
type output struct {
	writer *Writer
	create func(name string) (io.WriteCloser, error)
	dir    string // "", or ends in a slash
	files  int

	file    io.WriteCloser // nil between files
	buffer  *bufio.Writer
	encoder Encoder
	rows    int
}

func (w *Writer) fileName(number int) string {
	return fmt.Sprintf("%s%s-c%05d%s", filePrefix, w.id, number, w.encoding.Extension())
}

func (o *output) open() (err error) {
	w := o.writer
	if w.isOneFile && o.files > 0 {
		return sqlerr.New("UNSUPPORTED_FEATURE", "cannot write %s: it is one file, and maxRecordsPerFile calls for more", w.table.location)
	}
	file, err := o.create(o.dir + w.fileName(o.files))
	if err != nil {
		return err
	}
	o.file, o.buffer, o.rows = file, bufio.NewWriterSize(file, outputBuffer), 0
	o.files++
	o.encoder, err = w.encoding.NewEncoder(w.ctx, o.buffer, w.stored, w.Description.Zone)
	return err
}

func (o *output) write(columns []*vector.Vector, rows []vector.Row) error {
	for limit := o.writer.table.settings.rowsPerFile; len(rows) > 0; {
		if o.file == nil {
			if err := o.open(); err != nil {
				return err
			}
		}
		n := len(rows)
		if limit > 0 {
			n = min(n, limit-o.rows)
		}
		err := o.encoder.Write(columns, rows[:n])
		rows, o.rows = rows[n:], o.rows+n
		if err == nil && o.rows == limit {
			err = o.finish()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// finish ends the open file, if there is one.
func (o *output) finish() error {
	file := o.file
	o.file = nil
	if file == nil {
		return nil
	}
	return cmp.Or(o.encoder.Finish(), o.buffer.Flush(), file.Close())
}

func (o *output) drop() {
	if o.file != nil {
		_ = o.file.Close() // its content no longer matters
		o.file = nil
	}
}
