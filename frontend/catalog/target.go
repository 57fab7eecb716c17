package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Target is a table that a statement writes. The last Partitions of its Columns partition it.
type Target struct {
	Table      *Table
	Columns    []Column
	Partitions int
}

// Target returns the table of that name, or the files that a name such as csv.`path` stands for.
func (c *Catalog) Target(ctx context.Context, name Name) (*Target, error) {
	if _, err := c.Fetch(ctx, name, ""); err != nil {
		return nil, err
	}
	relation := c.Relation(name, "")
	if relation == nil && len(name) == 2 {
		if files, _ := c.Files(ctx, name[0], name[1]); files != nil {
			relation = &Relation{Table: NewTable(files, nil, nil)}
		}
	}
	switch {
	case relation == nil:
		return nil, NoSuchRelation(name)
	case relation.Table == nil:
		return nil, sqlerr.New("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "%s is a view, which cannot be written", name)
	case relation.Table.Hive && relation.Table.Buckets.Count > 0:
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "%s cannot be written: it has buckets by Hive's hash", name).
			Suggest("create it with USING in place of STORED AS")
	case relation.Table.Columns != nil:
		return &Target{relation.Table, relation.Table.Columns, relation.Table.Partitions}, nil
	case relation.Table.Source() == nil:
		return nil, sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "%s cannot be written", name)
	}
	columns, partitions, err := Discover(ctx, relation.Table.Source(), nil)
	return &Target{relation.Table, columns, partitions}, c.Conceal(ctx, err, "table "+name.String())
}

// PartitionBy returns the names of the partition columns.
func (t *Target) PartitionBy() []string { return PartitionNames(t.Columns, t.Partitions) }

// Definition returns as much as the table's source tells of how it was opened.
func (t *Target) Definition() source.Definition {
	addressed, ok := t.Table.Source().(source.Addressed)
	if !ok {
		return source.Definition{}
	}
	address, _ := addressed.Address()
	address.Definition.Options = slices.Concat(address.Definition.Options, address.Secrets)
	return address.Definition
}

// OverwriteMode returns what the table itself says of partitions that an overwrite gives no rows: static, dynamic or "".
func (t *Target) OverwriteMode() string {
	unbound, isUnbound := t.Table.Source().(*source.Unbound)
	if t.Table.Hive || isUnbound && unbound.Dynamic {
		return "dynamic"
	}
	options := slices.Concat(t.Table.Options, t.Definition().Options)
	return strings.ToLower(options.Text(source.OverwriteModeOption, ""))
}
