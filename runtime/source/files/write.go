package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// change adds and removes the files of a folder all at once. Names are paths from the folder.
type change interface {
	// Scratch returns a folder for temporary files, or "" for the system's.
	Scratch() string
	Create(name string) (io.WriteCloser, error)
	// commit adds the created files, and removes those that obsolete names while no other change can commit.
	commit(obsolete func() ([]string, error)) error
	// share lets other processes write files whose names hold the id, and returns the folder for them, if any.
	share(id string) (stage string, _ error)
	adopt(file handover) error
	Close()
}

type localChange struct{ *folder.Change }

func (c localChange) commit(obsolete func() ([]string, error)) error {
	old, err := obsolete()
	if err != nil {
		return err
	}
	return c.Commit(old)
}

func (l Location) begin(ctx context.Context, mode source.SaveMode) (change, error) {
	if t, ok := l.tree.(storeTree); ok {
		store, err := t.store(l.path)
		return &storeChange{ctx: ctx, store: store, dir: l.path, overwrites: mode == source.Overwrite}, err
	}
	if !l.Local() {
		return nil, errors.New("an fs.FS can only be read")
	}
	c, err := folder.Begin(ctx, filepath.FromSlash(l.path))
	return localChange{c}, err
}

// successMarker tells other programs that a table is complete.
const successMarker = "_SUCCESS"

// contents is what a write finds at its location.
type contents struct {
	files          []File
	isFile, marked bool
}

func (c contents) exists() bool { return c.marked || len(c.files) > 0 }

func (t *table) contents(ctx context.Context) (c contents, err error) {
	l := t.location
	file, isFolder, err := l.tree.stat(ctx, l.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && hasWildcard(l.path):
		return c, sqlerr.New("UNSUPPORTED_FEATURE", "cannot write %s: it is a glob", l)
	case errors.Is(err, fs.ErrNotExist):
		return c, nil
	case err != nil || !isFolder:
		return contents{files: []File{file}, isFile: true}, err
	}
	_, unmarked := l.tree.statFile(ctx, join(l.path, successMarker))
	list := l.listOnce
	if t.replacement != nil {
		list = l.listEntries
	}
	if c.files, err = glance(ctx, list); err != nil {
		return c, l.failure(err)
	}
	if unmarked == nil && len(c.files) == 0 {
		// The marker may be that of a write that never committed.
		_, noRecord := l.tree.statFile(ctx, join(l.path, folder.RecordName))
		return contents{marked: noRecord != nil}, nil
	}
	c.marked = unmarked == nil
	return c, nil
}

type transaction struct {
	*table
	ctx    context.Context
	write  source.Write
	change change
	before contents
	id     string

	encoding    Format // of the new files
	partitionBy []string
	stored      []types.Field // the columns of the files
	order       []int         // where each of those is in a batch
	batch       []*vector.Vector

	partitions *partitioner // nil without partitions
	output     output
}

func (t *table) Begin(ctx context.Context, write source.Write) (source.Transaction, error) {
	configured, err := t.withSettings(write.Settings)
	if err != nil {
		return nil, err
	}
	x := configured.newTransaction(ctx, write)
	if err := x.begin(); err != nil {
		x.Abort()
		return nil, x.failure(err)
	}
	return x, nil
}

// withSettings returns the table with the session's settings for the options that it does not have itself.
func (t *table) withSettings(session source.WriteSettings) (*table, error) {
	options := slices.Concat(session.For(t.kind.Name), t.definition.Options)
	if len(options) == len(t.definition.Options) {
		return t, nil
	}
	configured := *t
	configured.definition.Options = options
	return &configured, configured.configure()
}

func (t *table) newTransaction(ctx context.Context, write source.Write) *transaction {
	write.Zone = cmp.Or(write.Zone, time.UTC)
	x := &transaction{table: t, ctx: ctx, write: write, encoding: t.format}
	x.output = output{transaction: x, create: func(name string) (io.WriteCloser, error) { return x.change.Create(name) }}
	return x
}

func (x *transaction) begin() error {
	if err := x.guard.failure(); err != nil {
		return err
	}
	if err := x.location.refuseEnclosing(x.ctx, forWriting); err != nil {
		return err
	}
	// A write that need not happen needs no right to write, and one that is refused leaves no trace.
	if _, err := x.look(); err != nil {
		return cmp.Or(x.guard.failure(), err)
	}
	change, err := x.location.begin(x.ctx, x.write.Mode)
	if err != nil {
		return err
	}
	// Only now is the write named, so that local ones are in the order of their commits.
	x.change, x.id = change, newWrite(x.write.Mode)
	if err := x.guard.failure(); err != nil {
		return err
	}
	if x.before, err = x.look(); err != nil {
		return err
	}
	if err := x.arrange(); err != nil {
		return err
	}
	if _, err := x.obsolete(x.before); err != nil {
		return err
	}
	if err := x.conform(); err != nil {
		return err
	}
	_, err = x.encoding.NewEncoder(x.ctx, io.Discard, x.stored, x.write.Zone)
	return err
}

// conform has the new files written as those are that the table has.
func (x *transaction) conform() (err error) {
	conforming, ok := x.format.(Conforming)
	if !ok || len(x.before.files) == 0 || x.replacement != nil {
		return nil
	}
	data := Data{Files: x.before.files, Declared: withoutColumns(x.definition.Schema, x.partitionBy)}
	x.encoding, err = conforming.Conform(x.ctx, Existing{Data: data, Columns: x.stored, Replaced: x.replacesAll(), InPlace: x.before.isFile})
	return err
}

// look returns the table's contents, if the save mode lets the write go on.
func (x *transaction) look() (contents, error) {
	c, err := x.contents(x.ctx)
	switch {
	case err != nil:
		return c, err
	case c.exists() && x.write.Mode == source.Ignore:
		return c, source.ErrIgnored
	case c.exists() && x.write.Mode == source.ErrorIfExists:
		return c, sqlerr.New("PATH_ALREADY_EXISTS", "%s exists already", x.location)
	case c.isFile && (x.write.Mode == source.Append || !x.location.Local() || len(x.definition.PartitionBy)+len(x.write.PartitionBy) > 0):
		return c, sqlerr.New("UNSUPPORTED_FEATURE", "cannot write %s: it is one file, and this write needs a folder", x.location)
	}
	return c, nil
}

// arrange divides the columns between the files and the names of their folders.
func (x *transaction) arrange() error {
	if err := x.choosePartitions(); err != nil {
		return err
	}
	columns := x.write.Schema
	for i, column := range columns {
		if source.FindColumn(columns[:i], column.Name) >= 0 {
			return sqlerr.New("COLUMN_ALREADY_EXISTS", "cannot write two columns named %s", types.QuoteName(column.Name))
		}
	}
	if declared := x.definition.Schema; declared != nil {
		if extra := withoutColumns(columns, append(namesOf(declared), x.partitionBy...)); len(extra) > 0 {
			return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS", "the table has no column %s", types.QuoteName(extra[0].Name))
		}
		columns = declared
	}
	for _, column := range withoutColumns(columns, x.partitionBy) {
		at := source.FindColumn(x.write.Schema, column.Name)
		column.Type = types.WithoutLengths(column.Type)
		if at < 0 || !types.WithoutLengths(x.write.Schema[at].Type).SameShape(column.Type) {
			return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA", "the rows have no column that fits %s %s",
				types.QuoteName(column.Name), column.Type.SQL())
		}
		x.stored, x.order = append(x.stored, column), append(x.order, at)
	}
	x.batch = make([]*vector.Vector, len(x.order))
	if len(x.partitionBy) == 0 {
		return nil
	}
	if err := CheckPartitions(x.write.Schema, x.partitionBy); err != nil {
		return err
	}
	x.partitions = newPartitioner(x)
	return nil
}

// choosePartitions takes the partition columns from the definition, the write or, if both have nil, the files that are there.
func (x *transaction) choosePartitions() error {
	if x.partitionBy = x.definition.PartitionBy; x.partitionBy == nil {
		x.partitionBy = x.write.PartitionBy
	}
	old, err := layoutOf(x.before.files)
	if x.partitionBy == nil && err == nil {
		x.partitionBy = old.columns
	}
	for name := range x.write.Partition {
		if indexOfName(x.partitionBy, name) < 0 {
			return sqlerr.New("PARTITIONS_NOT_FOUND", "%s is not partitioned by %s", x.location, types.QuoteName(name))
		}
	}
	if x.replacesAll() || len(old.files) == 0 {
		return nil
	}
	if err == nil && !sameNames(x.partitionBy, old.columns) {
		err = x.errPartitioning(old, x.partitionBy)
	}
	x.partitionBy = old.columns // in the case that the folders have
	return err
}

func namesOf(fields []types.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

// CheckPartitions refuses partition columns that cannot be the names of folders.
func CheckPartitions(schema []types.Field, partitionBy []string) error {
	for i, name := range partitionBy {
		switch at := source.FindColumn(schema, name); {
		case at < 0:
			return sqlerr.New("PARTITION_COLUMN_NOT_FOUND_IN_SCHEMA", "there is no column %s to partition by", types.QuoteName(name))
		case indexOfName(partitionBy, name) < i:
			return sqlerr.New("COLUMN_ALREADY_EXISTS", "the partition column %s is given twice", types.QuoteName(name))
		case schema[at].Type.IsNested() || schema[at].Type.Kind == types.CalendarKind:
			return sqlerr.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "cannot partition by %s, which is %s",
				types.QuoteName(name), schema[at].Type.SQL())
		}
	}
	if len(partitionBy) > 0 && len(partitionBy) == len(schema) {
		return sqlerr.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "a table needs a column that is not a partition column")
	}
	return nil
}

func (x *transaction) Write(columns []*vector.Vector, rows []vector.Row) error {
	if err := x.checkFound(); err != nil {
		return err
	}
	for i, at := range x.order {
		x.batch[i] = columns[at]
	}
	if x.partitions != nil {
		return x.failure(x.partitions.add(columns, x.batch, rows))
	}
	return x.failure(x.output.write(x.batch, rows))
}

// checkFound refuses rows that the table's own options would keep it from reading.
func (x *transaction) checkFound() error {
	switch {
	case x.nameFilter != "" && !x.before.isFile && len(x.admitted([]File{{Name: x.fileName(0)}})) == 0:
		return sqlerr.New("UNSUPPORTED_FEATURE", "cannot write %s: its pathGlobFilter would leave out the new files", x.location)
	case x.recursive && x.partitions != nil && x.parts == nil:
		return sqlerr.New("UNSUPPORTED_FEATURE", "cannot write partitions to %s: with recursiveFileLookup they would not be found", x.location)
	default:
		return nil
	}
}

func (x *transaction) Commit() error {
	if err := x.finishFiles(); err != nil {
		return x.failure(err)
	}
	return x.failure(x.change.commit(func() ([]string, error) {
		now, err := x.look()
		if err != nil {
			return nil, err
		}
		return x.obsolete(now)
	}))
}

func (x *transaction) finishFiles() (err error) {
	if x.partitions != nil {
		err = x.partitions.drain(&x.output)
	} else if x.output.files == 0 && (x.write.Mode != source.Append || !x.before.exists()) {
		err = x.output.open() // a file with no rows keeps the schema
	}
	if err = cmp.Or(err, x.output.finish()); err != nil {
		return err
	}
	if x.replacement != nil {
		if err := x.attach(*x.replacement); err != nil {
			return err
		}
	}
	if x.before.marked || x.before.isFile || x.before.exists() && !x.replacesAll() {
		return nil
	}
	return x.attach(Attachment{Name: successMarker})
}

func (x *transaction) attach(a Attachment) error {
	file, err := x.change.Create(a.Name)
	if err != nil {
		return err
	}
	_, err = file.Write(a.Content)
	return errors.Join(err, file.Close())
}

func (x *transaction) Abort() {
	x.output.drop()
	if x.partitions != nil {
		x.partitions.close()
	}
	if x.change != nil {
		x.change.Close()
	}
}

// failure returns err, which may be nil, as a failure to write the table.
func (x *transaction) failure(err error) error {
	if _, classed := errors.AsType[*sqlerr.Error](err); classed || err == nil || errors.Is(err, source.ErrIgnored) {
		return err
	}
	if x.ctx.Err() != nil {
		return context.Cause(x.ctx)
	}
	// The paths in these are of staged files.
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return sqlerr.Wrap(err, "TASK_WRITE_FAILED", "cannot write %s", x.location)
}
