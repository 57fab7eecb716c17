package command

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func lifetime(c syntax.Creation) catalog.Lifetime {
	switch {
	case c.Global:
		return catalog.Global
	case c.Temporary:
		return catalog.Temporary
	default:
		return catalog.Permanent
	}
}

func ifExists(c syntax.Creation) catalog.IfExists {
	switch {
	case c.OrReplace:
		return catalog.Replace
	case c.IfNotExists:
		return catalog.Keep
	default:
		return catalog.Fail
	}
}

func relationNamed(name *syntax.Name) ir.Plan {
	return &syntax.Relation{Span: name.Span, Parts: name.Parts}
}

// nameOf returns a name for a relation that the statement has not spelt out.
func nameOf(s *Statement, relation *catalog.Relation) *syntax.Name {
	return &syntax.Name{Span: s.Text, Parts: relation.FullName()}
}

func fieldsOf(columns []syntax.ColumnDef) (fields []types.Field) {
	for _, column := range columns {
		fields = append(fields, column.Field)
	}
	return fields
}

func checkDistinct(name *syntax.Name, class sqlerr.Class, fields []types.Field) error {
	taken := map[string]bool{}
	for _, field := range fields {
		key := strings.ToLower(field.Name)
		if taken[key] {
			return errAt(name, class, "%s has the name `%s` twice", name, field.Name)
		}
		taken[key] = true
	}
	return nil
}
