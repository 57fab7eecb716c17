package golang

import (
	"reflect"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// programPrinter prints a function that puts a query together. Local constants stand for the program's indexes.
type programPrinter struct {
	*programNames
	literals
	file    *File
	printed *program.Program
	name    string   // the query's
	kernels []string // their functions
	draft   string   // the variable that holds the exec.Draft

	// What follows is of the state or the pipeline that is being printed.
	state     program.StateID
	pipeline  program.Pipeline
	slotTypes []*types.Type // with those that are inferred
	slots     []string
	shared    []sharedList
}

// sharedList is a list that a pipeline has twice, and so keeps in a variable.
type sharedList struct {
	list     reflect.Value
	variable string
}

// program spells an expression whose value is the query as an *exec.Query.
func (f *File) program(name string, names *programNames, kernels []string) jen.Code {
	p := &programPrinter{programNames: names, file: f, name: name, kernels: kernels, draft: names.scope.Fresh("q")}
	p.literals = literals{p}
	q := names.Query
	p.printed = q.Program.WithoutInferredTypes()

	var body []jen.Code
	body = append(body, constants(p.args, jen.Qual(programPath, "Arg"))...)
	body = append(body, constants(p.types, jen.Null())...)
	body = append(body, constants(p.sites, jen.Qual(programPath, "Site"))...)
	body = append(body, constants(p.states, jen.Qual(programPath, "StateID"))...)
	body = append(body, constants(p.pipelines, jen.Qual(programPath, "PipelineID"))...)
	shared := qualified(programPath, "Program").lines(p.fields(reflect.ValueOf(*p.printed), "Pipelines"))
	body = append(body, jen.Var().Id(p.draft).Qual(gosyntax.Exec, "Draft"), jen.Id(p.draft).Dot("Program").Op("=").Add(shared.code))
	for id := range program.PipelineID(len(q.Program.Pipelines)) {
		for _, line := range gosyntax.CommentLines(describePipeline(q, id)) {
			// In the first column, gofmt would take it for documentation, and curl its quotes.
			body = append(body, jen.Empty().Comment(line))
		}
		body = append(body, p.pipelineBlock(id))
	}
	body = append(body, jen.Return(jen.Id(p.draft).Dot("Query").Call()))
	return jen.Func().Params().Op("*").Qual(gosyntax.Exec, "Query").Block(body...).Call()
}

// pipelineBlock spells a block, so that each pipeline has its own names for slots. Those have no type, since some
// fields that hold one are plain numbers.
func (p *programPrinter) pipelineBlock(id program.PipelineID) jen.Code {
	scope := &gosyntax.Names{Outer: p.scope}
	p.slots = p.nameSlots(id, scope)
	p.pipeline = p.printed.Pipelines[id]
	p.shared = nil
	p.slotTypes = p.Program.Pipelines[id].Slots
	body := constants(p.slots, jen.Null())
	if scan, ok := p.pipeline.Source.(program.Scan); ok {
		body = append(body, p.shareFilters(scan, scope)...)
	}
	literal := qualified(programPath, "Pipeline").lines(p.fields(reflect.ValueOf(p.pipeline)))
	return jen.Block(append(body, jen.Id(p.draft).Dot("Pipeline").Call(jen.Id(p.pipelines[id]), literal.code))...)
}

// shareFilters declares the filters that both a scan and a step of its pipeline have.
func (p *programPrinter) shareFilters(scan program.Scan, scope *gosyntax.Names) (declarations []jen.Code) {
	share := func(label string, list reflect.Value) {
		if list.Len() > 0 && p.stepsHave(list) {
			variable := scope.Fresh(label)
			declarations = append(declarations, jen.Id(variable).Op(":=").Add(p.value(list, false).code))
			p.shared = append(p.shared, sharedList{list, variable})
		}
	}
	share("filters", reflect.ValueOf(scan.Filters))
	share("join filters", reflect.ValueOf(scan.Keys))
	return declarations
}

func (p *programPrinter) stepsHave(list reflect.Value) bool {
	for _, step := range p.pipeline.Steps {
		for _, field := range reflect.Indirect(reflect.ValueOf(step)).Fields() {
			if isSameList(field, list) {
				return true
			}
		}
	}
	return false
}

func isSameList(a, b reflect.Value) bool {
	return a.Type() == b.Type() && reflect.DeepEqual(a.Interface(), b.Interface())
}

// constants declares each name as its index.
func constants(names []string, t jen.Code) []jen.Code {
	return constantsOf(names, func(i int) int { return i }, t)
}

// constantsOf declares names in as few lines as fit.
func constantsOf(names []string, valueOf func(i int) int, t jen.Code) (declarations []jen.Code) {
	var left, right []phrase
	width := 0
	for i, name := range names {
		left = append(left, word(name))
		right = append(right, number(valueOf(i)))
		width += len(name) + len(", 00, ")
		if i == len(names)-1 || width+len(names[i+1]) > lineWidth-len("program.PipelineID") {
			declarations = append(declarations, jen.Const().Add(joined(left).code, t).Op("=").Add(joined(right).code))
			left = nil
			right = nil
			width = 0
		}
	}
	return declarations
}
