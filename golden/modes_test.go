package golden

import "github.com/sqlc-go/sqlc-go/internal/engine"

// mode is a way to run the result files. All must give the same answers; -update records those of the first.
type mode struct {
	name    string
	options engine.Options
}

var modes = []mode{
	{"optimized", engine.Options{Backend: engine.Interpret}},
	{"unoptimized", engine.Options{Backend: engine.Interpret, NoOptimizer: true}},
}
