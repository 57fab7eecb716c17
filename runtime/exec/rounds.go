package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// repeatedPipelines returns those that run in each round of a recursion.
func repeatedPipelines(p *program.Program, stages []program.Stage, inRecursion bool) (repeated []program.Pipeline) {
	for _, stage := range stages {
		switch stage := stage.(type) {
		case program.Repeat:
			repeated = append(repeated, repeatedPipelines(p, stage.Setup, inRecursion)...)
			repeated = append(repeated, repeatedPipelines(p, stage.Body, true)...)
		case program.Run:
			if inRecursion {
				repeated = append(repeated, p.Pipelines[stage.Pipeline])
			}
		}
	}
	return repeated
}
