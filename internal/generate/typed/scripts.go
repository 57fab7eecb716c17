package typed

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Statement is a statement of a SQL file, which an error may quote.
type Statement struct {
	// Name is that of the query, or of what it creates.
	Name   string
	Source *sqlerr.Source
}

// scriptPrinter prints what the SQL files compile to.
type scriptPrinter struct {
	*packageScope
	statements []Statement
	byName     map[string]*script // by the name of the SQL file
}

func newScriptPrinter(scope *packageScope, statements []Statement) *scriptPrinter {
	return &scriptPrinter{packageScope: scope, statements: statements, byName: map[string]*script{}}
}

// script is the output of one SQL file.
type script struct {
	*golang.File
	// lines has the constant for each line that starts a statement. They stand together in lineTable, so that
	// nothing else changes when statements move.
	lines     map[int]string
	lineTable *jen.Statement
}

func (p *scriptPrinter) scriptFor(name string) *script {
	if p.byName[name] == nil {
		s := &script{File: p.newFile(), lines: map[int]string{}, lineTable: jen.Null()}
		s.FirstLine = p.firstLine
		s.Add(s.lineTable)
		p.byName[name] = s
	}
	return p.byName[name]
}

// compiled is a query in its SQL file's output.
type compiled struct {
	Query
	variable string
	codecs   *jen.Statement // those of its method come after it
}

func (p *scriptPrinter) compile(q Query) compiled {
	s := p.scriptFor(q.Source.Name)
	c := compiled{Query: q, variable: s.Query(q.Name, q.Lowered), codecs: jen.Null()}
	s.Add(c.codecs)
	return c
}

// firstLine spells the constant that says where a statement starts.
func (p *scriptPrinter) firstLine(text *sqlerr.Source) jen.Code {
	at := slices.IndexFunc(p.statements, func(s Statement) bool {
		return s.Source.Name == text.Name && s.Source.LinesBefore == text.LinesBefore
	})
	if at < 0 {
		return nil
	}
	s, line := p.scriptFor(text.Name), text.LinesBefore+1
	if s.lines[line] == "" {
		s.lines[line] = p.names.Fresh(p.statements[at].Name + " line")
	}
	return jen.Id(s.lines[line])
}

// printLines declares each constant on its own, or gofmt would realign them all for a longer name.
func (s *script) printLines() {
	if len(s.lines) == 0 {
		return
	}
	s.lineTable.Comment("The line of the SQL file at which each statement starts, for errors.").Line()
	for _, line := range slices.Sorted(maps.Keys(s.lines)) {
		s.lineTable.Const().Id(s.lines[line]).Op("=").Lit(line).Line()
	}
}
