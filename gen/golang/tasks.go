package golang

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// TaskMain returns the source of a program that runs a task of any of the stages, on sources such as those given.
func TaskMain(stages []*pipeline.Query, sources []source.Address) ([]byte, error) {
	if err := refuseClosures(stages...); err != nil {
		return nil, err
	}
	f := NewFile("", "main")
	run := f.Tasks(stages, sources, jen.Nil())
	f.Func().Id("main").Params().Block(run)
	return f.Source()
}

// Tasks adds the stages to the file, and returns the statement that runs a task and exits. See task.Program for blame.
func (f *File) Tasks(stages []*pipeline.Query, sources []source.Address, blame jen.Code) jen.Code {
	const taskPath = gosyntax.Runtime + "/task"
	f.use(taskPath)
	f.use("os")
	formats := f.providers(sources)
	queries := make([]jen.Code, len(stages))
	for i, stage := range stages {
		queries[i] = jen.Id(f.Query("stage"+strconv.Itoa(i+1), stage))
	}
	program := jen.Qual(taskPath, "Program").Add(gosyntax.Lines(
		jen.Id("Formats").Op(":").Add(formats),
		jen.Id("Stages").Op(":").Index().Op("*").Qual(gosyntax.Exec, "Query").Add(gosyntax.Lines(queries...)),
		jen.Id("Blame").Op(":").Add(blame)))
	return jen.Qual("os", "Exit").Call(program.Dot("Main").Call())
}
