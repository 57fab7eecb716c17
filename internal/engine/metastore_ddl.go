package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// publishes reports whether what statements create goes into the metastore.
func (e *Engine) publishes() bool { return e.options.Metastore != nil && !e.options.ReadOnlyWarehouse }

func lastPart(name *syntax.Name) string { return strings.ToLower(name.Parts[len(name.Parts)-1]) }

// publish makes the table in the metastore.
func (t *newTable) publish(ctx context.Context, database string, node *syntax.CreateTable) error {
	s := t.statement
	n := metastore.NewTable{StoredAs: node.StoredAs, SerDe: node.SerDe, Location: t.Path, Options: t.Options}
	n.Database, n.Name, n.Format, n.Partitions = database, lastPart(node.Name), t.provider.Name, len(t.PartitionBy)
	for _, property := range node.Properties {
		n.Properties = append(n.Properties, source.With(property.Key, property.Value))
	}
	if err := s.engine.require(rightsToPublish(n)); err != nil {
		return err
	}
	switch {
	case !t.isFiles():
		return sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", "only a table of files can go in the metastore").
			Suggest("write CREATE TEMPORARY VIEW ... USING")
	case t.query != nil:
		n.Fill = func(rows source.Table) (err error) {
			if t.columns, _, err = discover(ctx, rows, nil); err != nil { // a SerDe may have changed their types
				return err
			}
			t.Schema = schemaOfColumns(t.columns)
			return t.fill(ctx, catalog.NewTable(rows, t.Schema, nil), n.Partitions)
		}
	case t.Path != "" && (t.Schema == nil || !node.StoredAs && n.Partitions == 0):
		var err error
		if t.columns, n.Partitions, err = discover(ctx, t.provider.Open(t.Definition), t.columns); err != nil {
			return err
		}
	}
	for _, c := range t.columns {
		n.Columns = append(n.Columns, metastore.Column{
			Field: c.Field, Comment: c.Comment, Default: defaultText(c.Default), Missing: defaultText(c.Missing),
		})
	}
	return s.engine.options.Metastore.CreateTable(ctx, n)
}

// rightsToPublish keeps a guest from naming, in a property, a place that it may not name in LOCATION.
func rightsToPublish(n metastore.NewTable) Rights {
	free := n.Properties
	if n.StoredAs {
		free = slices.Concat(free, n.Options) // a provider refuses the options that it does not know
	}
	if slices.ContainsFunc(free, func(o source.Option) bool { return !metastore.Inert(o.Name) }) {
		return Write | Paths | URLs | Databases
	}
	return Write
}

// hiveProvider stands for the format of a table with a SerDe, which only the metastore can open.
func hiveProvider(format string) source.Provider {
	return source.Provider{Name: format, Extensions: []string{format}, Open: func(source.Definition) source.Table {
		return source.Failed(sqlerr.New("UNABLE_TO_INFER_SCHEMA", "a table that is STORED AS %s needs columns", format))
	}}
}

// publishView makes a view in the metastore, once it is known to need nothing that only this process has.
func (s *Statement) publishView(ctx context.Context, node *syntax.CreateView, view catalog.View, plan ir.Plan) error {
	e, name := s.engine, s.inDatabase(node.Name)
	database, err := e.catalog.Home(name.Parts, catalog.Permanent)
	old := e.catalog.Relation(name.Parts, "")
	switch {
	case err != nil:
		return err
	case old != nil && (!node.OrReplace || old.View == nil): // the catalog keeps the old one, or words the error
		return e.catalog.CreateView(name.Parts, view, catalog.Permanent, ifExists(node.Creation))
	}
	view.Database = e.catalog.CurrentDatabase()
	if err := s.checkPublic(ctx, name, view); err != nil {
		return err
	}
	settings := map[string]string{timeZoneKey: s.analyzer.Zone, "spark.sql.ansi.enabled": "true"}
	d := &metastore.Description{Database: database, Name: lastPart(name)}
	d.View = &metastore.View{Text: node.Text, Database: view.Database, Settings: settings}
	for i, field := range schemaOf(plan) {
		column := metastore.Column{Field: field}
		if column.Type = types.WithoutLengths(field.Type); node.Columns != nil {
			column.Name, column.Comment = node.Columns[i].Name, node.Columns[i].Comment
		}
		d.Columns, d.View.Outputs = append(d.Columns, column), append(d.View.Outputs, field.Name)
	}
	return e.options.Metastore.CreateView(ctx, d, old != nil)
}

// checkPublic analyses a view in a catalog that has only the metastore and that view.
func (s *Statement) checkPublic(ctx context.Context, name *syntax.Name, view catalog.View) error {
	public := s.analyzer
	public.Catalog = s.engine.newCatalog()
	public.Catalog.Files = func(ctx context.Context, format, path string) (source.Table, error) {
		rows, err := s.engine.catalog.Files(ctx, format, path)
		if rows != nil && !files.IsURL(path) && files.Absolute(path) != files.At(path).String() {
			return nil, sqlerr.New("UNSUPPORTED_FEATURE", "a view in the metastore needs the absolute path of %s", path)
		}
		return rows, err
	}
	if err := public.Catalog.FetchDatabases(ctx); err != nil {
		return err
	}
	if err := public.Catalog.CreateView(name.Parts, view, catalog.Permanent, catalog.Fail); err != nil {
		return err
	}
	_, err := public.Analyze(ctx, relationNamed(name))
	if err == nil {
		return nil
	}
	if fault := sqlerr.From(err, sqlerr.Internal); fault.Class == "TABLE_OR_VIEW_NOT_FOUND" || fault.Class == "UNRESOLVED_ROUTINE" {
		return sqlerr.New("INVALID_TEMP_OBJ_REFERENCE", "%s goes in the metastore, so it cannot use something that is not there", name).
			At(fault.Span).Suggest("write CREATE TEMPORARY")
	}
	return err
}

// dropPublished removes a relation from the metastore, if it came from there and is of the kind that is asked for.
func (e *Engine) dropPublished(ctx context.Context, relation *catalog.Relation, view bool) error {
	if !e.publishes() || relation == nil || relation.Origin == nil || (relation.View != nil) != view {
		return nil
	}
	return e.options.Metastore.Drop(ctx, relation.Database, relation.Name)
}
