// Package coordinator runs the stages of a query on a cluster. It decides how many tasks each has, and takes the
// samples that ranges and hot keys need. The cluster places tasks, moves their blocks and repeats what fails.
package coordinator

import (
	"context"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize/derive"
	"github.com/sqlc-go/sqlc-go/optimize/distribute"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/task"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Cluster runs tasks. It knows nothing of queries.
type Cluster interface {
	// Start makes the code of a query's stages ready to run.
	Start(ctx context.Context, stages []*pipeline.Query) (Job, error)
}

// Job is one query on a cluster.
type Job interface {
	// Slots returns the most tasks that a step should have.
	Slots() int
	// Collect runs the last of the steps, and those of the others that it needs and that have not run yet.
	// It passes on that step's blocks in the order of their tasks. Later calls have more steps after the same ones.
	Collect(ctx context.Context, steps []Step, visit func(block []byte) error) error
	Close()
}

// Step is the tasks that run a stage, or take a sample of it.
type Step struct {
	task.Spec
	Tasks int
	// Task i gets the blocks that the Shuffled steps have sent to partition i, and all those of the Broadcast ones.
	Shuffled, Broadcast []int
}

// Options say how a query is spread.
type Options struct {
	Cluster Cluster
	// BroadcastBytes is that of distribute.Options.
	BroadcastBytes int64
	// TaskBytes is the least input that is worth a task of its own.
	TaskBytes int64
}

// Query is a query that is ready for a cluster.
type Query struct {
	Stages  []*distribute.Stage
	Lowered []*pipeline.Query
	// Describe returns a table as tasks are to open it.
	Describe func(*ir.Table) (task.Input, error)
	// Spec has what is the same for all steps.
	Spec task.Spec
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
}

// Run runs q, and passes its rows to sink.
func Run(ctx context.Context, q Query, options Options, sink source.Sink) error {
	job, err := options.Cluster.Start(ctx, q.Lowered)
	if err != nil {
		return err
	}
	defer job.Close()
	r := &run{Query: q, Options: options, job: job, stepOf: map[int]int{}, hotKeys: map[*distribute.Stage][]string{}}
	for _, stage := range q.Stages {
		r.width = max(r.width, r.tasksFor(stage.Bytes))
	}
	last := len(q.Stages) - 1
	if _, err := r.step(ctx, last); err != nil {
		return err
	}
	rows := vector.TableOf(q.Lowered[last].Program.Output)
	return job.Collect(ctx, r.steps, func(block []byte) error {
		if err := task.Decode(block, rows); err != nil {
			return err
		}
		return rows.Each(sink)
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
	case stage.HotWith != nil:
		step.HotKeys, err = r.hotKeysOf(ctx, stage.HotWith)
	}
	r.stepOf[index] = r.add(step)
	return r.stepOf[index], err
}

func (r *run) add(step Step) int {
	step.Step = len(r.steps)
	r.steps = append(r.steps, step)
	return step.Step
}

func (r *run) describe(ctx context.Context, index int) (Step, error) {
	stage, step := r.Stages[index], Step{Spec: r.Spec}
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

func (r *run) input(ctx context.Context, of *Step, table *ir.Table) (task.Input, error) {
	producer := distribute.Producer(r.Stages, table)
	if producer < 0 {
		return r.Describe(table)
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
	hashed := func(from int) bool { return r.steps[from].Route == program.ByHash }
	if step.Sample, step.Partitions = true, 1; len(step.Shuffled) > 0 && len(step.Shuffled) == len(step.Inputs)-len(step.Broadcast) && derive.All(step.Shuffled, hashed) {
		step.Tasks = 1
	}
	r.add(step)
	err = r.job.Collect(ctx, r.steps, sample.Add)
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
