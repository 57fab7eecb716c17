package source

import (
	"context"
	"errors"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Delegating is a Transaction whose rows other processes can write, each a portion.
type Delegating interface {
	// Delegate returns what they must be told, or nil if this write cannot be divided.
	Delegate() (*Delegation, error)
	// Adopt makes a portion part of the transaction. Those that are not adopted are dropped when it ends.
	Adopt(receipt []byte) error
}

// Delegation lets another process write for a transaction.
type Delegation struct {
	// Address is that of a [Portioned] table.
	Address Address
	Schema  []types.Field
	// Transaction names the transaction, and Stage is where it keeps files until it commits, if anywhere.
	Transaction, Stage string
}

// Portioned is a Table whose transactions may delegate.
type Portioned interface {
	// BeginPortion starts an attempt at the portion with that number. Attempts do not disturb each other.
	BeginPortion(ctx context.Context, d Delegation, number int, zone *time.Location) (Portion, error)
}

// Portion is rows on their way into another process's transaction. No reader sees them before that commits.
type Portion interface {
	Write(columns []*vector.Vector, rows []vector.Row) error
	// Finish returns the receipt.
	Finish() ([]byte, error)
	// Abort drops a portion that was not finished. It is always called, last.
	Abort()
}

// Begin starts a portion of the table, whose provider must be among ps.
func (d Delegation) Begin(ctx context.Context, ps Providers, number int, zone *time.Location) (Portion, error) {
	table := d.Address.Open(ps)
	if portioned, ok := table.(Portioned); ok {
		return portioned.BeginPortion(ctx, d, number, zone)
	}
	_, err := table.Schema(ctx) // says why it did not open
	return nil, errors.Join(errors.ErrUnsupported, err)
}
