package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// postponedProbe is a probe of a partitioned table. Its rows wait in partitions too, until their pipeline's source has ended.
type postponedProbe struct {
	program.Probe
	*holding
	pipeline program.PipelineID
	table    *joinTable

	carried      []program.Slot // those that the probe and later steps need
	columns      []*types.Type
	partitioners []*partitioner
	probers      []*prober
}

func (f *flow) postpone(id program.PipelineID, at int, table *joinTable) recipe {
	pipeline := &f.Program.Pipelines[id]
	p := &postponedProbe{
		Probe: pipeline.Steps[at].(program.Probe), holding: newHolding(f.run), pipeline: id, table: table,
		partitioners: make([]*partitioner, len(f.workers)), probers: make([]*prober, len(f.workers)),
	}
	p.carried, p.columns = pipeline.Carried(at)
	f.postponed = append(f.postponed, p)
	return func(w *worker, next operator) operator {
		p.probers[w.index] = f.newProber(w, id, p.Probe, table, next)
		p.partitioners[w.index] = table.newPartitioner(w, p.holding, p.columns)
		columns, by := make([]*vector.Vector, len(p.carried)), make([]*vector.Vector, len(p.Keys))
		return func(b *batch) error {
			if err := firstOf(b.loadInto(columns, p.carried), b.loadInto(by, p.Keys)); err != nil {
				return err
			}
			return b.inPieces(columns, func(rows []vector.Row) error { return p.partitioners[w.index].add(columns, by, rows) })
		}
	}
}

// waitingRows is some or all of the probing rows of one partition.
type waitingRows struct {
	partition, count int
	blocks           []placedBlock
}

// resume joins the partitions, and passes the result through the rest of the pipeline.
func (f *flow) resume(p *postponedProbe) error {
	waiting, err := gatherPartitions(p.partitioners)
	if err != nil {
		return err
	}
	splits := shareOut(waiting[:], len(f.workers))
	in := input{splits: len(splits), newReader: func(w *worker) source.Reader {
		return &replay{
			blockReader: blockReader{file: &p.file, rows: vector.NewTable(p.columns)},
			probe:       p, prober: p.probers[w.index], shares: splits, account: f.newAccount(),
		}
	}}
	return f.drive(in, func(w *worker) (*batch, operator) {
		f.steps.first(w) // makes the worker's prober, if it has had no rows so far
		return w.stepBatch(p.pipeline, postponedRows, int(p.Table)), p.probers[w.index].probe
	})
}

// shareOut divides a partition only if it would keep the other workers waiting, since each share builds its own index.
func shareOut(partitions [][]spill.Block, workers int) (shares []waitingRows) {
	total := 0
	for _, block := range slices.Concat(partitions...) {
		total += block.Rows
	}
	for n, blocks := range partitions {
		for i, block := range blocks {
			if i == 0 || shares[len(shares)-1].count > max(total/workers, rowsPerSplit) {
				shares = append(shares, waitingRows{partition: n})
			}
			last := &shares[len(shares)-1]
			last.blocks, last.count = append(last.blocks, placedBlock{block, last.count}), last.count+block.Rows
		}
	}
	return shares
}

// replay reads waiting rows back into their slots, once for each chunk of their partition of the table.
type replay struct {
	blockReader
	probe   *postponedProbe
	prober  *prober
	shares  []waitingRows
	account memory.Account // of the chunk

	share   waitingRows
	chunks  []chunk // those still to come
	matched flags   // the rows that have found a match in earlier ones
}

func (r *replay) Open(split int) error {
	r.share = r.shares[split]
	r.chunks, r.matched = r.probe.table.chunks[r.share.partition], newFlags(r.share.count)
	return nil
}

func (r *replay) Next() (int, error) {
	if n, err := r.blockReader.Next(); n > 0 || err != nil || r.isLast() {
		return n, err
	}
	r.dropChunk()
	part, err := r.probe.table.loadChunk(r.prober.worker, r.chunks[0])
	if err != nil {
		return 0, err
	}
	r.account.Hold(part.rows.Size() + r.probe.table.indexBytesPerRow()*part.rows.Len)
	r.prober.use(part, r)
	r.chunks, r.rest = r.chunks[1:], r.share.blocks
	return r.blockReader.Next()
}

func (r *replay) dropChunk() {
	r.prober.part.release()
	r.prober.part = nil
}

func (r *replay) isLast() bool { return len(r.chunks) == 0 }

func (r *replay) Load(slot int, rows []vector.Row, into *vector.Vector) error {
	return r.blockReader.Load(slices.Index(r.probe.carried, program.Slot(slot)), rows, into)
}

func (r *replay) Close() error {
	r.dropChunk()
	r.account.Release()
	return nil
}
