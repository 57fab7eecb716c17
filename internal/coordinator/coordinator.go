// Package coordinator runs the stages of a query on a cluster. It decides how many tasks each has, and takes the
// samples that ranges and hot keys need. The cluster places tasks, moves their blocks and repeats what fails.
package coordinator

import (
	"context"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize/distribute"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/task"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Cluster runs tasks. It knows nothing of queries.
type Cluster interface {
	// Start makes the code of a query's stages ready to run.
	Start(ctx context.Context, code Code) (Job, error)
}

// Code is what tasks must be able to run.
type Code struct {
	Lowered []*pipeline.Query // by stage
	// Sources are the tables that the stages read and write.
	Sources []source.Address
}

// Add appends more code.
func (c *Code) Add(more Code) {
	c.Lowered, c.Sources = append(c.Lowered, more.Lowered...), append(c.Sources, more.Sources...)
}

// Job is one query on a cluster.
type Job interface {
	// Slots returns the most tasks that a step should have.
	Slots() int
	// Collect runs the last of the steps, and those of the others that it needs and that have not run yet.
	// It passes on that step's blocks in the order of their tasks. Later calls have more steps after the same ones.
	Collect(ctx context.Context, steps []Step, visit func(block []byte) error, observe func(Report)) error
	Close()
}

// Step is the tasks that run a stage, or take a sample of it.
type Step struct {
	task.Spec
	Tasks int
	// Task i gets the blocks that the Shuffled steps have sent to partition i, and all those of the Broadcast ones.
	Shuffled, Broadcast []int
	// Once says that the step's only task may give other rows another time. If its blocks are lost, the job must fail.
	Once bool
}

// Options say how a query is spread.
type Options struct {
	Cluster Cluster
	// BroadcastBytes is that of distribute.Options.
	BroadcastBytes int64
	// TaskBytes is the least input that is worth a task of its own.
	TaskBytes int64
	// Always sends even a query whose rows are all in this process.
	Always bool
}

// Defaults suit a cluster on which a task costs some tens of milliseconds. docs/performance.md has the measurements.
var Defaults = Options{BroadcastBytes: 32 << 20, TaskBytes: 32 << 20}

// Query is a query that is ready for a cluster.
type Query struct {
	Stages []*distribute.Stage
	Code
	// Output, if set, is written by the last stage, whose blocks are then its tasks' receipts.
	Output *task.Output
	// Describe returns a table as tasks are to open it.
	Describe func(*ir.Table) (task.Input, error)
	// Spec has what is the same for all steps.
	Spec task.Spec
}

// RowsTo returns what passes the rows of the query's blocks to sink.
func (q *Query) RowsTo(sink source.Sink) func(block []byte) error {
	rows := vector.TableOf(q.Lowered[len(q.Lowered)-1].Program.Output)
	return func(block []byte) error {
		if err := task.Decode(block, rows); err != nil {
			return err
		}
		return rows.Each(sink)
	}
}

type run struct {
	Query
	Options
	job Job
	// width is the tasks of each stage that reads an exchange, so that equal partitions meet.
	width int

	steps   []Step
	stepOf  map[int]int // by stage
	hotKeys map[*distribute.Stage][]string
	inputs  map[*ir.Table]task.Input
	costs   Costs // by step
}

// Run runs q, and passes the blocks of its result to visit.
func Run(ctx context.Context, q Query, options Options, visit func(block []byte) error) (Costs, error) {
	job, err := options.Cluster.Start(ctx, q.Code)
	if err != nil {
		return nil, err
	}
	defer job.Close()
	r := &run{
		Query: q, Options: options, job: job,
		stepOf: map[int]int{}, hotKeys: map[*distribute.Stage][]string{}, inputs: map[*ir.Table]task.Input{},
	}
	for _, stage := range q.Stages {
		r.width = max(r.width, r.tasksFor(stage.Bytes))
	}
	last, err := r.step(ctx, len(q.Stages)-1)
	if err != nil {
		return nil, err
	}
	r.steps[last].Output = q.Output
	err = r.collect(ctx, visit)
	return r.costs, err
}

func (r *run) collect(ctx context.Context, visit func(block []byte) error) error {
	return r.job.Collect(ctx, r.steps, visit, func(report Report) {
		cost, tasks := &r.costs[report.Step], r.steps[report.Step].Tasks
		cost.Tasks, cost.Sent, cost.Took = cost.Tasks+1, cost.Sent+report.Sent, cost.Took+report.Took
		exec.ReportProgress(ctx, exec.Progress{Stage: cost.Stage + 1, Stages: len(r.Stages), Done: min(cost.Tasks, tasks), Splits: tasks})
	})
}

func (r *run) tasksFor(bytes float64) int {
	return int(max(min(math.Ceil(bytes/float64(r.TaskBytes)), float64(r.job.Slots())), 1))
}

// step adds the step of a stage, after all those that it needs, and returns its number.
func (r *run) step(ctx context.Context, index int) (_ int, err error) {
	if number, ok := r.stepOf[index]; ok {
		return number, nil
	}
	step, err := r.describe(ctx, index)
	switch stage := r.Stages[index]; {
	case err != nil || step.Partitions == 1:
	case stage.Route == program.ByRange:
		var sample task.Sample
		sample, err = r.sample(ctx, index)
		step.Bounds = sample.Bounds(step.Partitions)
	case stage.HotWith != nil && step.Partitions > 2: // for two, the sample costs about what it could save
		step.HotKeys, err = r.hotKeysOf(ctx, stage.HotWith)
	}
	r.stepOf[index] = r.add(step)
	return r.stepOf[index], err
}

func (r *run) add(step Step) int {
	step.Step = len(r.steps)
	r.steps, r.costs = append(r.steps, step), append(r.costs, Cost{Stage: step.Stage, Sample: step.Sample})
	return step.Step
}

func (r *run) describe(ctx context.Context, index int) (Step, error) {
	stage, step := r.Stages[index], Step{Spec: r.Spec, Once: r.Stages[index].Once}
	step.Stage, step.Exchange, step.Seed, step.Partitions = index, stage.Exchange, r.Spec.Seed+uint64(index), r.width
	if stage.Route == program.Gather || stage.Route == program.Broadcast {
		step.Partitions = 1
	}
	for _, table := range r.Lowered[index].Tables {
		input, err := r.input(ctx, &step, table)
		if err != nil {
			return step, err
		}
		step.Inputs = append(step.Inputs, input)
	}
	switch {
	case stage.Single:
		step.Tasks = 1
	case len(step.Shuffled) > 0:
		step.Tasks = r.width
	default:
		step.Tasks = r.tasksFor(stage.Bytes)
	}
	step.Shares = step.Tasks
	return step, nil
}

func (r *run) input(ctx context.Context, of *Step, table *ir.Table) (_ task.Input, err error) {
	producer := distribute.Producer(r.Stages, table)
	if producer < 0 {
		if _, known := r.inputs[table]; !known {
			r.inputs[table], err = r.Describe(table)
		}
		return r.inputs[table], err
	}
	from, err := r.step(ctx, producer)
	if r.Stages[producer].Route == program.Broadcast {
		of.Broadcast = append(of.Broadcast, from)
	} else {
		of.Shuffled = append(of.Shuffled, from)
	}
	return task.Input{Step: from, Schema: table.Schema}, err
}

// sample runs a stage on a part of its tables. Where all its rows come by hash, a single task is sample enough.
func (r *run) sample(ctx context.Context, index int) (sample task.Sample, _ error) {
	step, err := r.describe(ctx, index)
	if err != nil {
		return sample, err
	}
	step.Sample = true
	step.Partitions = 1
	readsOnlyShuffles := len(step.Shuffled) > 0 && len(step.Shuffled) == len(step.Inputs)-len(step.Broadcast)
	isNotHashed := func(from int) bool { return r.steps[from].Route != program.ByHash }
	if readsOnlyShuffles && !slices.ContainsFunc(step.Shuffled, isNotHashed) {
		step.Tasks = 1
	}
	r.add(step)
	err = r.collect(ctx, sample.Add)
	return sample, err
}

func (r *run) hotKeysOf(ctx context.Context, stage *distribute.Stage) ([]string, error) {
	if _, known := r.hotKeys[stage]; !known {
		sample, err := r.sample(ctx, slices.Index(r.Stages, stage))
		if err != nil {
			return nil, err
		}
		r.hotKeys[stage] = sample.HotKeys(r.width)
	}
	return r.hotKeys[stage], nil
}
