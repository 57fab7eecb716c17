package buffer

import (
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Rows that spill by key go to one of 2^partitionLog partitions, in blocks of about BlockSize bytes.
const (
	partitionLog = 6
	Partitions   = 1 << partitionLog
	BlockSize    = 32 << 10
)

// Partitioner is one worker's way to the partitions of a file.
type Partitioner struct {
	file    *spill.File
	columns []*types.Type
	// account, if set, pays for blocks to stay in memory for as long as the budget allows.
	account *memory.Account
	kept    int

	pending [Partitions]*vector.Table
	blocks  [Partitions][]spill.Block

	hashes keys.Hashes
	rows   [Partitions][]vector.Row
}

// NewPartitioner returns a partitioner that writes to the reservation's file.
func (r *Reservation) NewPartitioner(columns []*types.Type) *Partitioner {
	return &Partitioner{file: &r.File, columns: columns}
}

// NewKeepingPartitioner returns one that keeps its blocks in memory for as long as the worker's account allows.
func (r *Reservation) NewKeepingPartitioner(w *run.Worker, columns []*types.Type) *Partitioner {
	return &Partitioner{file: &r.File, columns: columns, account: &r.accounts[w.Index]}
}

// Add puts each row of columns in the partition of its keys.
func (p *Partitioner) Add(columns, by []*vector.Vector, rows []vector.Row) error {
	keys.Hash(&p.hashes, by, rows)
	for _, i := range rows {
		n := keys.PartitionOf(p.hashes[i], partitionLog)
		p.rows[n] = append(p.rows[n], i)
	}
	for n, rows := range p.rows {
		p.rows[n] = rows[:0]
		if len(rows) == 0 {
			continue
		}
		if p.pending[n] == nil {
			p.pending[n] = vector.NewTable(p.columns)
		}
		p.pending[n].Append(columns, rows)
		if p.pending[n].Used() >= BlockSize || p.pending[n].Len >= RowsPerSplit {
			if err := p.write(n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Partitioner) write(n int) error {
	if p.pending[n] == nil || p.pending[n].Len == 0 {
		return nil
	}
	store := p.file.Write
	if more := p.kept + p.pending[n].Used(); p.account != nil && p.account.Hold(more) {
		store = spill.Keep
		p.kept = more
	}
	block, err := store(p.pending[n])
	p.blocks[n] = append(p.blocks[n], block)
	p.pending[n].Reset()
	if block.Size > 4*BlockSize {
		p.pending[n] = nil // or each partition would keep room for its largest rows
	}
	return err
}

// GatherPartitions finishes the workers' partitioners, some of which are nil, and returns each partition's blocks.
func GatherPartitions(workers []*Partitioner) (blocks [Partitions][]spill.Block, _ error) {
	for w, p := range workers {
		for n := 0; n < Partitions && p != nil; n++ {
			if err := p.write(n); err != nil {
				return blocks, err
			}
			blocks[n] = append(blocks[n], p.blocks[n]...)
		}
		workers[w] = nil
	}
	return blocks, nil
}
