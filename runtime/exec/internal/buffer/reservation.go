package buffer

import (
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
)

// Reservation is a state's share of the memory budget, and the file for what exceeds it.
type Reservation struct {
	Run      *run.Run
	accounts []memory.Account // by worker
	File     spill.File
}

// NewReservation returns one that holds nothing yet.
func NewReservation(of *run.Run) *Reservation {
	r := reuse.New[Reservation](&of.Store)
	r.Run = of
	r.File.Budget = of.Memory
	r.accounts = reuse.Make[memory.Account](&of.Store, of.Threads())
	account := of.NewAccount()
	for i := range r.accounts {
		r.accounts[i] = account
	}
	return r
}

// Hold reports whether a worker may keep that many bytes.
func (r *Reservation) Hold(w *run.Worker, bytes int) bool {
	if bytes > reuse.MaxBytes {
		r.Run.Store.Abandon()
	}
	return r.accounts[w.Index].Hold(bytes)
}

// Spilled reports whether anything has gone to disk.
func (r *Reservation) Spilled() bool { return r.File.Size() > 0 }

// Release gives back the memory and the disk space.
func (r *Reservation) Release() {
	for i := range r.accounts {
		r.Run.LingeringBytes += r.accounts[i].Held()
		r.accounts[i].Release()
	}
	r.Run.SpilledBytes += r.File.Size()
	r.File.Close()
}
