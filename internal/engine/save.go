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
	return s.guard(func() error {
		if to.Table != nil {
			return s.saveAsTable(ctx, plan, to)
		}
		return s.save(ctx, plan, to)
	})
}

func (s *Statement) save(ctx context.Context, plan ir.Plan, to Destination) error {
	if err := checkDistinct(&syntax.Name{Span: s.Text, Parts: []string{"result"}}, "COLUMN_ALREADY_EXISTS", schemaOf(plan)); err != nil {
		return err
	}
	if to.PartitionBy == nil && to.Mode == source.Overwrite {
		to.PartitionBy = []string{} // whatever partitions the old files had
	}
	table := s.engine.open(cmp.Or(to.Format, defaultFormat), to.Definition)
	write := source.Write{Schema: schemaOf(plan), Mode: to.Mode, Zone: s.settings.Zone}
	write.Dynamic = s.overwritesDynamically(to.Mode, to.Options)
	return s.engine.write(ctx, table, write, newRows{plan: plan, settings: s.settings})
}

// overwritesDynamically goes by the session's setting, unless the options have their own.
func (s *Statement) overwritesDynamically(mode source.SaveMode, options source.Options) bool {
	setting, _ := s.engine.settings.get(overwriteModeKey)
	return mode == source.Overwrite && strings.EqualFold(options.Text(source.OverwriteModeOption, setting), "dynamic")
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
	if err := s.fetchHome(ctx, syntax.Creation{Name: name}); err != nil {
		return err
	}
	if s.hasRelation(syntax.Creation{Name: name}) && (to.Mode == source.Append || to.Mode == source.Overwrite) {
		switch target, err := s.target(ctx, name); {
		case err != nil:
			return err
		case target.fits(to, schemaOf(plan)):
			return s.Command(ctx, &syntax.Insert{Table: name, Overwrite: to.Mode == source.Overwrite, ByName: true, Query: query})
		case to.Mode == source.Append:
			return errAt(name, "UNSUPPORTED_FEATURE.TABLE_OPERATION", "%s has another format, path, options or partitions", name).
				Suggest("leave them out")
		}
	}
	create := &syntax.CreateTable{Using: strings.ToLower(to.Format), Location: to.Path, Query: query}
	create.Name, create.IfNotExists, create.OrReplace = name, to.Mode == source.Ignore, to.Mode == source.Overwrite
	for _, option := range to.Options {
		create.Options = append(create.Options, syntax.Option{Key: option.Name, Value: option.Value})
	}
	for _, column := range to.PartitionBy {
		create.PartitionBy = append(create.PartitionBy, syntax.ColumnDef{Span: s.Text, Field: types.Field{Name: column}})
	}
	defer s.engine.uncacheDropped()
	return s.createTable(ctx, create, to.Mode)
}

// fits reports whether saving rows to a table that exists asks for nothing that its definition lacks.
func (t *target) fits(to Destination, schema []types.Field) bool {
	own := t.definition()
	differs := func(o source.Option) bool { return own.Options.Text(o.Name, "") != o.Value }
	same := func(f types.Field, c catalog.Column) bool {
		return f.Name == c.Name && f.Type.Equal(types.WithoutLengths(c.Type))
	}
	sameColumns := slices.EqualFunc(partitionsLastOf(schema, partitionNames(t.columns, t.partitions)), t.columns, same)
	if t.table.Hive && to.Mode == source.Overwrite {
		return false // an INSERT would keep partitions that the caller wants gone
	}
	return (to.Format == "" || strings.EqualFold(to.Format, t.table.Format)) && (to.Path == "" || sameLocation(to.Path, own.Path)) &&
		(to.PartitionBy == nil || slices.EqualFunc(to.PartitionBy, partitionNames(t.columns, t.partitions), strings.EqualFold)) &&
		!slices.ContainsFunc(to.Options, differs) && (to.Mode != source.Overwrite || sameColumns)
}

func partitionsLastOf(schema []types.Field, partitions []string) []types.Field {
	return slices.SortedStableFunc(slices.Values(schema), func(a, b types.Field) int {
		return slices.Index(partitions, a.Name) - slices.Index(partitions, b.Name)
	})
}
