package coordinator

import (
	"context"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/task"
)

// InProcess is a cluster that interprets one task after another, for testing plans and exchanges.
type InProcess struct {
	Tasks   int
	Formats source.Providers
	Memory  *memory.Budget
	// Ran, if set, is shown the blocks that each task has sent to each partition, and a way to run the task again.
	Ran func(step Step, blocks [][][]byte, again func() ([][][]byte, error))
}

type inProcessJob struct {
	InProcess
	stages  []*pipeline.Query
	sent    map[int][][][]byte // by step, then partition
	observe func(Report)
}

// Start implements Cluster.
func (c InProcess) Start(_ context.Context, code Code) (Job, error) {
	return &inProcessJob{InProcess: c, stages: code.Lowered, sent: map[int][][][]byte{}}, nil
}

func (j *inProcessJob) Slots() int { return j.Tasks }

func (j *inProcessJob) Close() {}

func (j *inProcessJob) Collect(ctx context.Context, steps []Step, visit func([]byte) error, observe func(Report)) error {
	j.observe = observe
	if err := j.runStep(ctx, steps, len(steps)-1); err != nil {
		return err
	}
	for _, block := range j.sent[len(steps)-1][0] {
		if err := visit(block); err != nil {
			return err
		}
	}
	return nil
}

func (j *inProcessJob) runStep(ctx context.Context, steps []Step, at int) error {
	if j.sent[at] != nil {
		return nil
	}
	step := steps[at]
	for _, from := range slices.Concat(step.Shuffled, step.Broadcast) {
		if err := j.runStep(ctx, steps, from); err != nil {
			return err
		}
	}
	j.sent[at] = make([][][]byte, step.Partitions)
	for number := range step.Tasks {
		run := func() ([][][]byte, error) { return j.runTask(ctx, step, number) }
		start, report := time.Now(), Report{Step: at}
		sent, err := run()
		if err != nil {
			return err
		}
		for partition, blocks := range sent {
			j.sent[at][partition] = append(j.sent[at][partition], blocks...)
			for _, block := range blocks {
				report.Sent += int64(len(block))
			}
		}
		report.Took = time.Since(start)
		j.observe(report)
		if j.Ran != nil {
			j.Ran(step, sent, run)
		}
	}
	return nil
}

func (j *inProcessJob) runTask(ctx context.Context, step Step, number int) ([][][]byte, error) {
	var arrived [][]byte
	for _, from := range step.Shuffled {
		arrived = append(arrived, j.sent[from][number]...)
	}
	for _, from := range step.Broadcast {
		arrived = append(arrived, j.sent[from][0]...)
	}
	t := task.Task{Spec: step.Spec, Number: number, Query: interp.NewQuery(j.stages[step.Stage]), Formats: j.Formats, Memory: j.Memory, Inbox: &task.Inbox{}}
	defer t.Inbox.Close()
	for _, block := range slices.Backward(arrived) { // a cluster promises no order
		if err := t.Inbox.Add(block); err != nil {
			return nil, err
		}
	}
	sent := make([][][]byte, step.Partitions)
	return sent, t.Run(ctx, func(partition int, block []byte) error {
		sent[partition] = append(sent[partition], block)
		return nil
	})
}
