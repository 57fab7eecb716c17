package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/host/protocol"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/task"
)

type job struct {
	*Spark
	program     string
	stages      []int // the place of each in the program
	size        size
	environment map[string]string
	sent        int // steps
}

// step is a Step of the driver's.
type step struct {
	Number, Tasks, Partitions int
	Program                   string
	Order                     []byte
	Shuffled, Broadcast       []int
	Once                      bool
}

func (j *job) Slots() int { return cmp.Or(j.options.Tasks, j.size.Cores) }

func (j *job) describe(s coordinator.Step) (step, error) {
	order := task.Order{Spec: s.Spec, MemoryLimit: cmp.Or(j.options.MemoryLimit, j.size.taskMemory()), Environment: j.environment}
	order.Spec.Stage = j.stages[s.Stage]
	encoded, err := order.Bytes()
	return step{
		Number: s.Step, Tasks: s.Tasks, Partitions: s.Partitions, Program: j.program, Order: encoded,
		Shuffled: append([]int{}, s.Shuffled...), Broadcast: append([]int{}, s.Broadcast...), Once: s.Once,
	}, err
}

func (j *job) Collect(ctx context.Context, steps []coordinator.Step, visit func([]byte) error, observe func(coordinator.Report)) error {
	r := request{Do: "collect"}
	for ; j.sent < len(steps); j.sent++ {
		described, err := j.describe(steps[j.sent])
		r.Steps = append(r.Steps, described)
		if err != nil {
			return err
		}
	}
	var failure error // leaves the application fit for another query
	err := j.ask(ctx, r, func(frame protocol.Frame) (last bool, err error) {
		switch frame.Kind {
		case protocol.Block:
			return false, visit(frame.Data)
		case reportFrame:
			var report coordinator.Report
			if err = json.Unmarshal(frame.Data, &report); err == nil {
				observe(report)
			}
			return false, err
		case protocol.Failure:
			failure = frame.Err()
		case troubleFrame:
			failure = sqlerr.New(Failed, "%s", reason(string(frame.Data)))
		default:
		}
		return true, nil
	})
	return cmp.Or(err, failure)
}

func (j *job) Close() {
	defer j.busy.Unlock()
	if j.app != nil {
		_ = j.ask(context.Background(), request{Do: "forget"}, nil) // the next query starts another application
	}
}

// size is what the application has been granted.
type size struct {
	Cores, Executors int
	Conf             map[string]string
}

// Spark's defaults, and the least with which a task is still quick.
const (
	executorMemory = 1 << 30
	leastOverhead  = 384 << 20
	leastMemory    = 64 << 20
)

// taskMemory returns a task's share of an executor's memory, of which the JVM needs little for moving blocks.
// A container is killed if it outgrows its limit, so there only half of the room beside the heap is counted on.
func (s size) taskMemory() int64 {
	granted := s.bytes("spark.executor.memory", executorMemory)
	if master := s.Conf["spark.master"]; master == "yarn" || strings.HasPrefix(master, "k8s:") {
		granted = s.bytes("spark.executor.memoryOverhead", max(granted/10, leastOverhead)) / 2
	}
	cores, err := strconv.Atoi(s.Conf["spark.executor.cores"])
	if err != nil {
		cores = s.Cores / max(s.Executors, 1)
	}
	return max(granted/int64(max(cores, 1)), leastMemory)
}

// bytes reads a setting whose unit is by default MiB, and always binary.
func (s size) bytes(key string, otherwise int64) int64 {
	text := s.Conf[key]
	if _, err := strconv.Atoi(text); err == nil {
		text += "m"
	}
	if bytes, err := memory.ParseSize(strings.TrimRight(text, "bB")); err == nil {
		return bytes
	}
	return otherwise
}
