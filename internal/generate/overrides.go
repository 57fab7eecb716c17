package generate

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// anyTable starts the name of a column in whichever tables have one.
const anyTable = "*."

func (c *compiler) overrideOf(s setting) (*typed.Override, error) {
	home := c.pkg.Path
	if s.isShared {
		home = c.shared.Path
	}
	goType, err := c.pkg.NamedType(s.last.Text(), home)
	if err != nil {
		return nil, sqlerr.New(invalidAnnotation, "%v", err).At(s.last)
	}
	return &typed.Override{Span: s.Span, Go: goType, IsForAnyTable: strings.HasPrefix(s.before.Text(), anyTable)}, nil
}

// overridePackage applies an override of a table's column, or adds one of a SQL type to byType.
func (c *compiler) overridePackage(s setting, byType *typed.TypeOverrides) error {
	override, err := c.overrideOf(s)
	if err != nil {
		return err
	}
	if t, err := parser.Type(s.before.Text()); err == nil {
		return addTypeOverride(byType, s, t, override)
	}
	columns, err := c.columnsNamedBy(s)
	for _, column := range columns {
		if err := column.table.Override(column.index, override); err != nil {
			return err
		}
	}
	return err
}

func addTypeOverride(to *typed.TypeOverrides, s setting, t *types.Type, override *typed.Override) error {
	if t.Contains((*types.Type).HasLength) {
		return sqlerr.New(invalidAnnotation, "within a query, %s has no length", t.SQL()).At(s.before).
			Suggest("override STRING, or the column")
	}
	anyDigits := t.Kind == types.DecimalKind && !strings.Contains(s.before.Text(), "(")
	return to.Add(typed.TypeOverride{Override: override, SQL: t, AnyDigits: anyDigits})
}

// tableColumn is a column of a table that SQL declares.
type tableColumn struct {
	table *typed.Table
	index int
}

func (c tableColumn) String() string { return c.table.Name + "." + c.table.Schema[c.index].Name }

// columnsNamedBy returns the column that a setting names as table.column, or those that it names as *.column.
func (c *compiler) columnsNamedBy(s setting) (columns []tableColumn, _ error) {
	text := s.before
	inAnyTable := strings.HasPrefix(text.Text(), anyTable)
	if inAnyTable {
		text.Start += len(anyTable)
	}
	parsed, _ := parser.Expression(text) // whatever is not a name gets the same error
	name, isName := parsed.(*syntax.Name)
	if !isName || inAnyTable != (len(name.Parts) == 1) {
		return nil, s.malformed()
	}
	last := len(name.Parts) - 1
	if inAnyTable {
		for i := range c.tables {
			t := &c.tables[i]
			if index := fieldIndex(t.Schema, name.Parts[last]); index >= 0 && checkSettable(t, s) == nil {
				columns = append(columns, tableColumn{t, index})
			}
		}
		if columns == nil {
			return nil, sqlerr.New("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "no table that this package's SQL declares has a column %s", name).At(text)
		}
		return columns, nil
	}
	t := c.tableNamed(name.Parts[:last])
	if t == nil {
		return nil, sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "no table is named %s", syntax.Dotted(name.Parts[:last])).At(text)
	}
	index := fieldIndex(t.Schema, name.Parts[last])
	if index < 0 {
		return nil, sqlerr.New("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "table %s has no column %s", t.Name, name.Parts[last]).At(text)
	}
	if err := checkSettable(t, s); err != nil {
		return nil, err
	}
	return []tableColumn{{t, index}}, nil
}

// checkSettable refuses a table whose struct is not declared by the package that has the setting.
func checkSettable(t *typed.Table, s setting) error {
	switch {
	case t.Go != nil:
		return sqlerr.New(invalidAnnotation, "table %s is a Go struct, whose fields say this", t.Name).At(s.before)
	case (t.Shared != nil) != s.isShared:
		return sqlerr.New(invalidAnnotation, "the struct of table %s belongs to the package of models", t.Name).At(s.before).
			Suggest("move this line there")
	default:
		return nil
	}
}

func (c *compiler) tableNamed(name []string) *typed.Table {
	relation := c.engine.Session.Catalog.Relation(name, "")
	for i, t := range c.tables {
		if relation != nil && t.Name == relation.TableName() {
			return &c.tables[i]
		}
	}
	return nil
}

func fieldIndex(fields []types.Field, name string) int {
	return slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}

// overrideQuery applies the overrides that follow a query's name.
func (c *compiler) overrideQuery(q *typed.Query, settings []setting) {
	for _, s := range settings {
		if override, err := c.overrideOf(s); c.ok(err) {
			c.ok(overrideInQuery(q, s, override))
		}
	}
}

func overrideInQuery(q *typed.Query, s setting, override *typed.Override) error {
	output := q.Lowered.Program.Output
	if q.Kind.Writes() {
		output = nil
	}
	// A column may be called date, so its very spelling comes before a type.
	isColumn := slices.ContainsFunc(output, func(f types.Field) bool { return f.Name == s.before.Text() })
	if t, err := parser.Type(s.before.Text()); err == nil && !isColumn {
		return addTypeOverride(&q.Types, s, t, override)
	}
	if name, isParam := strings.CutPrefix(s.before.Text(), ":"); isParam {
		index := slices.IndexFunc(q.Lowered.Program.Params, func(p program.Param) bool { return p.Name == name })
		if index < 0 {
			return sqlerr.New(invalidAnnotation, "%s has no parameter %s", q.Name, name).At(s.before)
		}
		return q.OverrideParam(index, override)
	}
	parsed, _ := parser.Expression(s.before) // whatever is not a name gets the same error
	name, isName := parsed.(*syntax.Name)
	if !isName || len(name.Parts) > 1 {
		return sqlerr.New(invalidAnnotation, "after a query's name, an override is of a column of its result, a :parameter or a SQL type").
			At(s.before).Suggest("put one of a table's column above the name")
	}
	index := fieldIndex(output, name.Parts[0])
	switch {
	case index < 0:
		return sqlerr.New(invalidAnnotation, "the result of %s has no column %s", q.Name, name).At(s.before)
	case fieldIndex(output[index+1:], name.Parts[0]) >= 0:
		return sqlerr.New(invalidAnnotation, "the result of %s has several columns named %s", q.Name, name).At(s.before).
			Suggest("rename one with AS")
	default:
		return q.OverrideColumn(index, override)
	}
}
