// Package billing records what accounts are charged and refunded, in a folder of Parquet files for each day.
package billing

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
)

//go:generate go tool sqlc-go generate

// Kind says what an event does to its account.
type Kind string

// The kinds.
const (
	Charge Kind = "charge"
	Refund Kind = "refund"
)

// MarshalText implements [encoding.TextMarshaler].
func (k Kind) MarshalText() ([]byte, error) { return []byte(k), nil }

// UnmarshalText refuses any other text, from a request or from a file.
func (k *Kind) UnmarshalText(text []byte) error {
	*k = Kind(text)
	if *k != Charge && *k != Refund {
		return fmt.Errorf("a kind is %s or %s", Charge, Refund)
	}
	return nil
}

// NewEvent is an event as a client sends it.
//
//sqlc:table new_events
type NewEvent struct {
	AccountID uuid.UUID       `json:"account_id" sqltype:"string"`
	Kind      Kind            `json:"kind"`
	Amount    decimal.Decimal `json:"amount" sqltype:"decimal(12,2)"`
	At        time.Time       `json:"at"`
}
