package metastore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/hive"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// insertion is a write to a table. The metastore learns of new partitions before any file changes, and of emptied ones
// after, so that a failure leaves at worst a partition with no rows.
type insertion struct {
	source.Transaction
	*described
	ctx     context.Context
	write   source.Write
	emptied []hms.Partition // that get no rows
}

func (t *table) Begin(ctx context.Context, write source.Write) (source.Transaction, error) {
	s, err := t.now(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.checkWritable(write.Mode); err != nil {
		return nil, err
	}
	how := storageOf(s.stored, nil)
	if mode, set := how.properties.Lookup(source.OverwriteModeOption); set || s.Format == hiveFormat {
		write.Dynamic = write.Mode == source.Overwrite && !write.Truncates && !strings.EqualFold(mode, "static") // Hive knows no other way
	}
	x := &insertion{described: s, ctx: ctx, write: write}
	if x.Transaction, err = x.begin(how); err != nil {
		return nil, err
	}
	return x, nil
}

func (s *described) checkWritable(mode source.SaveMode) error {
	refuse := func(why string) error {
		return sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "cannot write %s.%s: %s", s.database, s.name, why)
	}
	omitsNulls, _ := storageOf(s.stored, nil).properties.Flag("ignoreNullFields") // the format refuses a value that is no flag
	switch {
	case mode == source.Ignore:
		return source.ErrIgnored
	case mode == source.ErrorIfExists:
		return sqlerr.New("TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a table named %s.%s", s.database, s.name)
	case s.Buckets.Count > 0 && (s.Format == hiveFormat || s.stored.Parameters[bucketsKey] == ""):
		return refuse("it has buckets by Hive's hash")
	case s.stored.Storage.InSubfolders:
		return refuse("it is skewed")
	case hive.IsJSONSerDe(s.stored.Storage.SerDe.Class):
		return refuse("the SerDe " + s.stored.Storage.SerDe.Class + " is supported only for reading")
	case omitsNulls && slices.ContainsFunc(s.Columns, Column.fillsIn):
		return refuse("with the option `ignoreNullFields`, a NULL would be read back as its column's default")
	default:
		return nil
	}
}

func (x *insertion) begin(how storage) (source.Transaction, error) {
	listed, err := x.listed(x.ctx, how)
	if err != nil {
		return nil, err
	}
	if x.tracksPartitions() {
		return listed.BeginPlaced(x.ctx, x.write, x.place, func() ([]files.Part, error) { return x.parts(x.ctx) })
	}
	whole, err := x.files(x.ctx, how)
	if err != nil {
		return nil, err
	}
	return whole.(source.Writable).Begin(x.ctx, x.write)
}

func (x *insertion) Delegate() (*source.Delegation, error) {
	return x.Transaction.(source.Delegating).Delegate()
}

func (x *insertion) Adopt(receipt []byte) error {
	return x.Transaction.(source.Delegating).Adopt(receipt)
}

func (x *insertion) Commit() error {
	// The table is fetched again, so that whatever was altered during the query stays so.
	latest, err := x.client.Table(x.ctx, x.database, x.name)
	switch {
	case err != nil:
		return err
	case locationOf(latest) != locationOf(x.stored):
		return sqlerr.New("CONCURRENT_WRITE", "%s.%s was moved while it was being written", x.database, x.name)
	case dropStatistics(latest.Parameters):
		if err := x.client.AlterTable(x.ctx, latest); err != nil {
			return err
		}
	}
	if err := x.Transaction.Commit(); err != nil {
		return err
	}
	for _, p := range x.emptied {
		_ = x.client.DropPartition(context.WithoutCancel(x.ctx), p, false) // the rows are right either way
	}
	return nil
}

// cells returns the values of a partition, or nil if they do not fit their columns. By them, k=7 and k=07 are one.
func (x *insertion) cells(texts []string) (cells []value.Cell) {
	for i, column := range x.partitionColumns()[:min(len(texts), x.Partitions)] {
		cell, ok := files.PartitionValue(texts[i], column, x.write.Zone)
		cells = append(cells, cell)
		if !ok {
			return nil
		}
	}
	return cells
}

func (x *insertion) key(texts []string) string { return fmt.Sprintf("%#v", x.cells(texts)) }

// clears reports whether a partition is overwritten even if it gets no rows.
func (x *insertion) clears(texts []string) bool {
	cells, columns := x.cells(texts), x.partitionColumns()
	for name, static := range x.write.Partition {
		at := source.FindColumn(columns, name)
		static.Null = static.Null || static.V == ""
		if at < 0 || at >= len(cells) || value.CompareCells(cells[at], static, columns[at].Type) != 0 {
			return false
		}
	}
	return x.write.Mode == source.Overwrite && !x.write.Dynamic
}

// touched returns the partitions that exist and will change.
func (x *insertion) touched(filled []files.Part) ([]hms.Partition, error) {
	keys := map[string]bool{}
	for _, part := range filled {
		keys[x.key(part.Values)] = true
	}
	names, err := x.client.PartitionNames(x.ctx, x.stored)
	if err != nil {
		return nil, err
	}
	return x.client.Partitions(x.ctx, x.stored, slices.DeleteFunc(names, func(name string) bool {
		texts := files.PartitionTexts(name)
		return !keys[x.key(texts)] && !x.clears(texts)
	}))
}

func (x *insertion) place(filled []files.Part) (placement files.Placement, _ error) {
	touched, err := x.touched(filled)
	if err != nil {
		return placement, err
	}
	homes := map[string]*hms.Partition{}
	for i, p := range touched {
		homes[x.key(p.Values)] = &touched[i]
	}
	var added []hms.Partition
	for _, part := range filled {
		home := homes[x.key(part.Values)]
		delete(homes, x.key(part.Values))
		if home == nil {
			home = new(partitionAt(x.stored, part))
			added = append(added, *home)
		} else if err := x.checkStorage(home); err != nil {
			return placement, err
		}
		placement.Filled = append(placement.Filled, home.Storage.Location)
	}
	for _, p := range homes {
		if !x.write.Truncates { // which keeps them, as in Spark
			x.emptied = append(x.emptied, *p)
		}
	}
	if x.write.Mode == source.Overwrite {
		for _, p := range slices.Concat(touched, added) {
			placement.Emptied = append(placement.Emptied, p.Storage.Location)
		}
	}
	analysed := slices.DeleteFunc(slices.Clone(touched), func(p hms.Partition) bool { return !dropStatistics(p.Parameters) })
	if err := x.client.AlterPartitions(x.ctx, x.stored, analysed); err != nil {
		return placement, err
	}
	return placement, x.client.AddPartitions(x.ctx, x.stored, added)
}

// checkStorage refuses to put the table's kind of file in a partition that is read as another.
func (x *insertion) checkStorage(p *hms.Partition) error {
	own, its := storageOf(x.stored, nil), storageOf(x.stored, p)
	differs := func(o source.Option) bool { return own.properties.Text(o.Name, "") != its.properties.Text(o.Name, "") }
	isText := own.input == hive.FileFormats[hive.TextFile].Input
	if own.class != its.class || own.input != its.input || isText && own.columns != its.columns || slices.ContainsFunc(its.properties, differs) {
		return sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "cannot write the partition %q of %s.%s: its format or columns are not the table's",
			p.Values, x.database, x.name)
	}
	return nil
}

func partitionAt(t *hms.Table, part files.Part) hms.Partition {
	p := hms.Partition{Values: part.Values, Database: t.Database, Table: t.Name, Storage: t.Storage}
	p.Storage.Location = part.Path
	return p
}
