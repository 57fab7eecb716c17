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

func NewReservation(r *run.Run) *Reservation {
	h := reuse.New[Reservation](&r.Store)
	h.Run = r
	h.accounts = reuse.Make[memory.Account](&r.Store, r.Threads())
	account := r.NewAccount()
	for i := range h.accounts {
		h.accounts[i] = account
	}
	return h
}

// Hold reports whether a worker may keep that many bytes.
func (h *Reservation) Hold(w *run.Worker, bytes int) bool {
	if bytes > reuse.MaxBytes {
		h.Run.Store.Abandon()
	}
	return h.accounts[w.Index].Hold(bytes)
}

func (h *Reservation) Spilled() bool { return h.File.Size() > 0 }

func (h *Reservation) Release() {
	for i := range h.accounts {
		h.Run.LingeringBytes += h.accounts[i].Held()
		h.accounts[i].Release()
	}
	h.Run.SpilledBytes += h.File.Size()
	h.File.Close()
}
