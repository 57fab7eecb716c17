package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const (
	defaultFormat    = "parquet"
	overwriteModeKey = "spark.sql.sources.partitionOverwriteMode"
)

// Destination is where rows go: to a table of the catalog if Table is set, or else straight to a data source.
type Destination struct {
	Table  []string
	Format string // by default the table's own, or Parquet
	source.Definition
	Mode source.SaveMode
}

// Save writes the rows of an analysed plan, all or none. Their columns go to those of the same names.
func (s *Statement) Save(ctx context.Context, plan ir.Plan, to Destination) error {
	defer s.engine.changes.Add(1)
	if to.Path == "" {
		to.Path = to.Options.Text("path", "")
	}
	to.Options = to.Options.Without("path")
	return s.guard(func() error {
		if to.Table != nil {
			return s.saveAsTable(ctx, plan, to)
		}
		return s.save(ctx, plan, to)
	})
}

func (s *Statement) save(ctx context.Context, plan ir.Plan, to Destination) error {
	if to.PartitionBy == nil && to.Mode == source.Overwrite {
		to.PartitionBy = []string{} // whatever partitions the old files had
	}
	table := s.engine.open(cmp.Or(to.Format, defaultFormat), to.Definition)
	write := s.newWrite(schemaOf(plan), to.Mode, to.Options)
	return s.engine.write(ctx, table, write, func(sink Sink) error { return s.engine.execute(ctx, plan, s.settings, sink) })
}

// newWrite takes the way to overwrite partitions from the session, unless the options set it.
func (s *Statement) newWrite(schema []types.Field, mode source.SaveMode, options source.Options) source.Write {
	setting, _ := s.engine.settings.get(overwriteModeKey)
	dynamic := strings.EqualFold(options.Text(source.OverwriteModeOption, setting), "dynamic")
	return source.Write{Schema: schema, Mode: mode, Zone: s.settings.Zone, Dynamic: dynamic && mode == source.Overwrite}
}

func (s *Statement) insertDirectory(ctx context.Context, node *syntax.InsertDirectory) error {
	plan, err := s.analyze(ctx, node.Query)
	if err != nil {
		return err
	}
	return s.save(ctx, plan, Destination{Format: node.Using, Definition: definitionOf(node.Path, node.Options), Mode: source.Overwrite})
}

func (s *Statement) saveAsTable(ctx context.Context, plan ir.Plan, to Destination) error {
	name, query := &syntax.Name{Span: s.Text, Parts: to.Table}, &analyzer.Resolved{Plan: plan}
	if s.engine.catalog.Relation(to.Table, "") == nil || to.Mode == source.ErrorIfExists || to.Mode == source.Ignore {
		create := &syntax.CreateTable{Using: strings.ToLower(to.Format), Location: to.Path, Query: query}
		create.Name, create.IfNotExists = name, to.Mode == source.Ignore
		for _, option := range to.Options {
			create.Options = append(create.Options, syntax.Option{Key: option.Name, Value: option.Value})
		}
		for _, column := range to.PartitionBy {
			create.PartitionBy = append(create.PartitionBy, syntax.ColumnDef{Span: s.Text, Field: types.Field{Name: column}})
		}
		return s.createTable(ctx, create)
	}
	target, err := s.target(ctx, name)
	if err != nil {
		return err
	}
	if !target.fits(to, schemaOf(plan)) {
		return errAt(name, "UNSUPPORTED_FEATURE.TABLE_OPERATION", "%s exists with another definition, which saving cannot change", name).
			Suggest("leave out the format, path, options and partitions, or drop the table first")
	}
	return s.insert(ctx, &syntax.Insert{Table: name, Overwrite: to.Mode == source.Overwrite, ByName: true, Query: query})
}

// fits reports whether saving rows to a table that exists asks for nothing that its definition lacks.
func (t *target) fits(to Destination, schema []types.Field) bool {
	own := t.definition()
	differs := func(o source.Option) bool { return own.Options.Text(o.Name, "") != o.Value }
	lacks := func(c catalog.Column) bool {
		at := source.FindColumn(schema, c.Name)
		return at < 0 || !schema[at].Type.Equal(types.WithoutLengths(c.Type))
	}
	return (to.Format == "" || strings.EqualFold(to.Format, t.table.Format)) && (to.Path == "" || sameLocation(to.Path, own.Path)) &&
		(to.PartitionBy == nil || slices.EqualFunc(to.PartitionBy, partitionNames(t.columns, t.partitions), strings.EqualFold)) &&
		!slices.ContainsFunc(to.Options, differs) && (to.Mode != source.Overwrite || !slices.ContainsFunc(t.columns, lacks))
}
