package files

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// readerName stands for the path of a table that comes from an [io.Reader].
const readerName = "<reader>"

// TableFrom is [Kind.Table] for the one file that r gives. Its first use copies all of r to a temporary file,
// which any number of queries can read. If that use is cancelled, the copying pauses until the next.
func (k Kind) TableFrom(r io.Reader, options ...source.Option) source.Table {
	tree := &readerTree{from: r, turn: make(chan struct{}, 1), copy: pipeCopy{done: make(chan struct{})}}
	location := Location{tree, readerName}
	return k.open(location, source.Definition{Path: readerName, Options: options, Detect: true})
}

// readerTree holds one file. The garbage collector closes the copy.
type readerTree struct {
	pipeTree
	from io.Reader
	// turn is full while a statement is copying, and once the copy is done.
	turn chan struct{}
	copy pipeCopy
}

func (t *readerTree) stat(ctx context.Context, name string) (File, bool, error) {
	select {
	case t.turn <- struct{}{}:
		go t.resume(ctx) // so that a Read that is blocked does not hold up a statement that has ended
	case <-t.copy.done:
	case <-ctx.Done():
	}
	file, err := t.copy.await(ctx, name)
	return file, false, err
}

// resume copies until the reader ends or ctx does.
func (t *readerTree) resume(ctx context.Context) {
	err := t.copy.copyFrom(pausingReader{ctx, t.from})
	if errors.Is(err, errPaused) {
		<-t.turn
		return
	}
	t.copy.err = err
	close(t.copy.done)
}

var errPaused = errors.New("no statement is waiting for the reader")

// pausingReader starts no Read once its context is done, and loses nothing of one that it has started.
type pausingReader struct {
	ctx  context.Context
	from io.Reader
}

func (r pausingReader) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, errPaused
	}
	return r.from.Read(p)
}

// whileReading calls read with a reader that fails once ctx is done. Only closing r can end a Read that is blocked.
func whileReading(ctx context.Context, r io.Reader, read func(io.Reader) error) error {
	if closer, ok := r.(io.Closer); ok {
		stop := context.AfterFunc(ctx, func() { closer.Close() })
		defer stop()
	}
	return read(contextReader{ctx, r})
}

type contextReader struct {
	ctx  context.Context
	from io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	n, err := r.from.Read(p)
	if err != nil && r.ctx.Err() != nil { // once it is closed, even io.EOF does not mean that all was read
		err = context.Cause(r.ctx)
	}
	return n, err
}

// Stream returns the table of the records that r gives, each of which a query gets as soon as it has arrived.
// Only one statement may read it. The format must be one that reads a [File.Stream]. Options count for more than
// those of a declaration, and those for more than the defaults.
func (k Kind) Stream(r io.Reader, columns []types.Field, respellings Respellings, defaults, options source.Options) source.Table {
	s := readerStream{
		kind: k, from: r, guard: new(source.OneShot),
		columns: columns, respellings: respellings, defaults: defaults, options: options,
	}
	return s.open()
}

// readerStream is a table that parses a reader as its bytes arrive.
type readerStream struct {
	kind              Kind
	from              io.Reader
	guard             *source.OneShot // shared with its declared forms
	columns           []types.Field
	respellings       Respellings
	defaults, options source.Options
}

// declarableStream is a [source.Stream] that can take on a declaration.
type declarableStream struct {
	streamTable
	definition readerStream
}

// streamTable is what a [source.Stream] can do.
type streamTable interface {
	source.Table
	source.Snapshotter
	source.Measured
}

func (s readerStream) open() source.Table {
	format, err := s.kind.New(source.Definition{Path: readerName, Options: slices.Concat(s.defaults, s.options), Schema: s.columns})
	if err != nil {
		return source.Failed(err)
	}
	table := source.Stream(s.columns, func(ctx context.Context, request source.Request, sink source.Sink) error {
		if err := s.guard.Take(); err != nil {
			return err
		}
		return whileReading(ctx, s.from, func(r io.Reader) error { return s.parse(ctx, format, r, request, sink) })
	})
	return &declarableStream{table.(streamTable), s}
}

func (s readerStream) parse(ctx context.Context, format Format, r io.Reader, request source.Request, sink source.Sink) error {
	data := Data{Files: []File{{Name: readerName, stream: r}}, Declared: s.columns, Respellings: s.respellings}
	if len(request.Columns) == 0 && len(s.columns) > 0 { // or else a first row could pass for a header, and go uncounted
		request.Columns = []types.Field{{Name: s.columns[0].Name, Type: types.String, Nullable: true}}
		data.Respellings = nil
	}
	scan, err := format.Scan(ctx, data, request)
	if err != nil {
		return err
	}
	defer scan.Close()
	return source.Drain(scan, request.Columns, sink)
}

func (t *declarableStream) Declared(declaration source.Declaration) source.Table {
	s := t.definition
	if declaration.Format != s.kind.Name {
		return t
	}
	_, ofFormat, err := settingsOf(declaration.Options)
	if err != nil {
		return source.Failed(err)
	}
	s.defaults = slices.Concat(s.defaults, ofFormat)
	if declaration.Columns != nil {
		s.columns = declaration.Columns
	}
	return s.open()
}

// Stream returns the bytes of a file that can only be read once, as they arrive. It is nil for one that can be opened.
func (f File) Stream() io.Reader { return f.stream }
