package join

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Postponed is a probe of a partitioned table. Its rows wait in partitions too, until their pipeline's source has ended.
type Postponed struct {
	program.Probe
	*buffer.Reservation
	pipeline program.PipelineID
	table    *Table

	carried      []program.Slot // those that the probe and later steps need
	columns      []*types.Type
	partitioners []*buffer.Partitioner
	probers      []*prober
}

// Postpone returns the probe at a place in a pipeline, for a table that has been built in partitions.
func (t *Table) Postpone(id program.PipelineID, at int) *Postponed {
	pipeline := &t.Run.Program.Pipelines[id]
	p := &Postponed{
		Probe:        pipeline.Steps[at].(program.Probe),
		Reservation:  buffer.NewReservation(t.Run),
		pipeline:     id,
		table:        t,
		partitioners: make([]*buffer.Partitioner, t.Run.Threads()),
		probers:      make([]*prober, t.Run.Threads()),
	}
	p.carried, p.columns = pipeline.Carried(at)
	return p
}

// Collect is the recipe of the step. Its operator only adds rows to their partitions.
func (p *Postponed) Collect(w *run.Worker, next batch.Operator) batch.Operator {
	p.probers[w.Index] = p.table.newProber(w, p.pipeline, p.Probe, next)
	p.partitioners[w.Index] = p.table.partitionerFor(w, p.Reservation, p.columns)
	columns := make([]*vector.Vector, len(p.carried))
	by := make([]*vector.Vector, len(p.Keys))
	return func(b *batch.Batch) error {
		if err := run.FirstError(b.LoadInto(columns, p.carried), b.LoadInto(by, p.Keys)); err != nil {
			return err
		}
		return b.InPieces(columns, func(rows []vector.Row) error { return p.partitioners[w.Index].Add(columns, by, rows) })
	}
}

// waitingRows is some or all of the probing rows of one partition.
type waitingRows struct {
	partition, count int
	blocks           []buffer.NumberedBlock
}

// Waiting returns the rows that have been collected. Their readers load the table's partitions as they go.
func (p *Postponed) Waiting() (run.Input, error) {
	partitioned, err := buffer.GatherPartitions(p.partitioners)
	if err != nil {
		return run.Input{}, err
	}
	splits := shareOut(partitioned[:], p.Run.Threads())
	return run.Input{Splits: len(splits), NewReader: func(w *run.Worker) source.Reader {
		return &replay{
			BlockReader: buffer.NewBlockReader(&p.File, p.columns),
			probe:       p,
			prober:      p.probers[w.Index],
			shares:      splits,
			account:     p.Run.NewAccount(),
		}
	}}, nil
}

// Enter returns the batch for those rows, and the operator that joins them. Collect must have been called for w.
func (p *Postponed) Enter(w *run.Worker) (*batch.Batch, batch.Operator) {
	return w.StepBatch(p.pipeline, run.PostponedRows, int(p.Table)), p.probers[w.Index].probe
}

// shareOut divides a partition only if it would keep the other workers waiting, since each share builds its own index.
func shareOut(partitions [][]spill.Block, workers int) (shares []waitingRows) {
	total := 0
	for _, block := range slices.Concat(partitions...) {
		total += block.Rows
	}
	for n, blocks := range partitions {
		for i, block := range blocks {
			if i == 0 || shares[len(shares)-1].count > max(total/workers, buffer.RowsPerSplit) {
				shares = append(shares, waitingRows{partition: n})
			}
			last := &shares[len(shares)-1]
			last.blocks = append(last.blocks, buffer.NumberedBlock{Block: block, First: last.count})
			last.count += block.Rows
		}
	}
	return shares
}

// replay reads waiting rows back into their slots, once for each chunk of their partition of the table.
type replay struct {
	*buffer.BlockReader
	probe   *Postponed
	prober  *prober
	shares  []waitingRows
	account memory.Account // of the chunk

	share   waitingRows
	chunks  []chunk // those still to come
	matched flags   // the rows that have found a match in earlier ones
}

func (r *replay) Open(split int) error {
	r.share = r.shares[split]
	r.chunks = r.probe.table.chunks[r.share.partition]
	r.matched = newFlags(r.share.count)
	return nil
}

func (r *replay) Next() (int, error) {
	if n, err := r.BlockReader.Next(); n > 0 || err != nil || r.isLast() {
		return n, err
	}
	r.dropChunk()
	part, err := r.probe.table.loadChunk(r.prober.worker, r.chunks[0])
	if err != nil {
		return 0, err
	}
	r.account.Hold(part.rows.Size() + r.probe.table.indexingBytesPerRow()*part.rows.Len)
	r.prober.use(part, r)
	r.chunks = r.chunks[1:]
	r.SetBlocks(r.share.blocks)
	return r.BlockReader.Next()
}

func (r *replay) dropChunk() {
	r.prober.part.Release()
	r.prober.part = nil
}

func (r *replay) isLast() bool { return len(r.chunks) == 0 }

func (r *replay) Load(slot int, rows []vector.Row, into *vector.Vector) error {
	return r.BlockReader.Load(slices.Index(r.probe.carried, program.Slot(slot)), rows, into)
}

func (r *replay) Close() error {
	r.dropChunk()
	r.account.Release()
	return nil
}
