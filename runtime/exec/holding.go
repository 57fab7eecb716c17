package exec

import (
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// holding is a state's share of the memory budget, and the file for what exceeds it.
type holding struct {
	run      *run
	accounts []memory.Account // by worker
	file     spill.File
}

func newHolding(r *run) *holding {
	h := reuse.New[holding](&r.store)
	h.run, h.accounts = r, reuse.Make[memory.Account](&r.store, len(r.workers))
	account := r.newAccount()
	for i := range h.accounts {
		h.accounts[i] = account
	}
	return h
}

func (r *run) newAccount() memory.Account {
	return memory.Account{Budget: r.memory, Claim: memory.ClaimOf(r.ctx)}
}

// hold reports whether a worker may keep that many bytes.
func (h *holding) hold(w *worker, bytes int) bool {
	if bytes > reuse.MaxBytes {
		h.run.store.Abandon()
	}
	return h.accounts[w.index].Hold(bytes)
}

func (h *holding) spilled() bool { return h.file.Size() > 0 }

func (h *holding) release() {
	for i := range h.accounts {
		h.run.lingering += h.accounts[i].Held()
		h.accounts[i].Release()
	}
	if h.run.profile != nil {
		h.run.profile.Spilled += h.file.Size()
	}
	h.file.Close()
}

func (r *run) exceedsLimit(what string) error {
	return sqlerr.New(memory.Exceeded, "%s cannot be moved to disk, and does not fit the memory limit of %s",
		what, memory.FormatSize(r.memory.Limit())).Suggest("raise the memory limit")
}

// Rows that spill by key go to one of 2^partitionLog partitions, in blocks of about blockSize bytes.
const (
	partitionLog = 6
	partitions   = 1 << partitionLog
	blockSize    = 32 << 10
)

// partitioner is one worker's way to the partitions of a file.
type partitioner struct {
	file    *spill.File
	columns []*types.Type
	// account, if set, pays for blocks to stay in memory for as long as the budget allows.
	account *memory.Account
	kept    int

	pending [partitions]*vector.Table
	blocks  [partitions][]spill.Block

	hashes keys.Hashes
	rows   [partitions][]vector.Row
}

func (p *partitioner) add(columns, by []*vector.Vector, rows []vector.Row) error {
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
		if p.pending[n].Used() >= blockSize || p.pending[n].Len >= rowsPerSplit {
			if err := p.write(n); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *partitioner) write(n int) error {
	if p.pending[n] == nil || p.pending[n].Len == 0 {
		return nil
	}
	store := p.file.Write
	if more := p.kept + p.pending[n].Used(); p.account != nil && p.account.Hold(more) {
		store, p.kept = spill.Keep, more
	}
	block, err := store(p.pending[n])
	p.blocks[n] = append(p.blocks[n], block)
	p.pending[n].Reset()
	if block.Size > 4*blockSize {
		p.pending[n] = nil // or each partition would keep room for its largest rows
	}
	return err
}

// gatherPartitions finishes the workers' partitioners, some of which are nil, and returns each partition's blocks.
func gatherPartitions(workers []*partitioner) (blocks [partitions][]spill.Block, _ error) {
	for w, p := range workers {
		for n := 0; n < partitions && p != nil; n++ {
			if err := p.write(n); err != nil {
				return blocks, err
			}
			blocks[n] = append(blocks[n], p.blocks[n]...)
		}
		workers[w] = nil
	}
	return blocks, nil
}

// rowsPerSplit is about how many spilled rows a worker takes at once.
const rowsPerSplit = 32 * vector.Size

// placedBlock is a block, and the number of its first row among those that are read with it.
type placedBlock struct {
	spill.Block
	first int
}

// blockReader reads spilled rows.
type blockReader struct {
	file   *spill.File
	splits [][]placedBlock

	rest        []placedBlock
	rows        *vector.Table
	first       int // the number of the block's first row
	start, next int
}

// blockInput returns the rows of blocks. If wrap is not nil, it makes the reader that is really used.
func blockInput(file *spill.File, columns []*types.Type, blocks []spill.Block, wrap func(*worker, *blockReader) source.Reader) input {
	var splits [][]placedBlock
	rows, room := 0, 0
	for _, block := range blocks {
		if room <= 0 {
			splits, room = append(splits, nil), rowsPerSplit
		}
		splits[len(splits)-1] = append(splits[len(splits)-1], placedBlock{block, rows})
		rows, room = rows+block.Rows, room-block.Rows
	}
	return input{splits: len(splits), newReader: func(w *worker) source.Reader {
		r := &blockReader{file: file, splits: splits, rows: vector.NewTable(columns)}
		if wrap != nil {
			return wrap(w, r)
		}
		return r
	}}
}

func (r *blockReader) Open(split int) error {
	r.rest, r.next = r.splits[split], r.rows.Len
	return nil
}

func (r *blockReader) Next() (int, error) {
	for r.next == r.rows.Len && len(r.rest) > 0 {
		if err := r.file.Read(r.rest[0].Block, r.rows); err != nil {
			return 0, err
		}
		r.first, r.next, r.rest = r.rest[0].first, 0, r.rest[1:]
	}
	r.start, r.next = r.next, min(r.next+vector.Size, r.rows.Len)
	return r.next - r.start, nil
}

// position returns the number of the batch's first row.
func (r *blockReader) position() int { return r.first + r.start }

func (r *blockReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	r.rows.Columns[column].Load(into, rows, r.start)
	return nil
}

func (r *blockReader) Close() error { return nil }
