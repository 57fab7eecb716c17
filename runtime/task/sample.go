package task

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	// keysPerTask is the size of each task's sample.
	keysPerTask = 2048
	// maxSampledKey bounds the bytes of a sample. A key that is cut short is still a bound, and is never found to be hot.
	maxSampledKey = 256
)

// sampleColumns are a normalized key, and how many rows it stands for.
var sampleColumns = []*types.Type{types.Binary, types.Double}

// sampler keeps a reservoir of the keys of a task's rows.
type sampler struct {
	*Task
	send   Send
	random *rand.Rand
	seen   int
	keys   []string
	key    []byte
}

func newSampler(t *Task, send Send) *sampler {
	return &sampler{Task: t, send: send, random: rand.New(rand.NewPCG(t.Seed, uint64(t.Number)))}
}

func (s *sampler) add(columns []*vector.Vector, rows []vector.Row) error {
	for _, i := range rows {
		s.seen++
		at := s.random.IntN(s.seen)
		if len(s.keys) < keysPerTask {
			at, s.keys = len(s.keys), append(s.keys, "")
		}
		if at < keysPerTask {
			s.key = order.AppendRow(s.key[:0], columns, i, s.Keys)
			s.keys[at] = string(s.key[:min(len(s.key), maxSampledKey)])
		}
	}
	return nil
}

func (s *sampler) finish() error {
	rows := vector.NewTable(sampleColumns)
	for _, key := range s.keys {
		rows.Columns[0].AppendString(key)
		rows.Columns[1].AppendCell(value.Cell{V: value.Pack(float64(s.seen) / float64(len(s.keys)))})
	}
	rows.Len = len(s.keys)
	block, err := encode(origin{Step: uint32(s.Step), Task: uint32(s.Number)}, rows)
	if err != nil {
		return err
	}
	return s.send(0, block)
}

// Sample is the keys of some of a stage's rows. Its zero value has none.
type Sample struct {
	rows  map[string]float64 // for each key
	total float64
}

// Add takes in the block of a task that has sampled.
func (s *Sample) Add(block []byte) error {
	sampled := vector.NewTable(sampleColumns)
	if err := Decode(block, sampled); err != nil {
		return err
	}
	if s.rows == nil {
		s.rows = map[string]float64{}
	}
	for i, rows := range vector.Slice[float64](sampled.Columns[1]) {
		s.rows[sampled.Columns[0].String(i)] += rows
		s.total += rows
	}
	return nil
}

// Bounds returns the keys that divide the rows most evenly into at most that many ranges.
func (s *Sample) Bounds(partitions int) (bounds []string) {
	before := 0.0
	for _, key := range slices.Sorted(maps.Keys(s.rows)) {
		if len(bounds) < partitions-1 && before+s.rows[key]/2 > s.total*float64(len(bounds)+1)/float64(partitions) {
			bounds = append(bounds, key)
		}
		before += s.rows[key]
	}
	return bounds
}

// HotKeys returns those that each have more rows than half a task's fair share.
func (s *Sample) HotKeys(partitions int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.rows)), func(key string) bool { return s.rows[key] <= s.total/float64(2*partitions) })
}
