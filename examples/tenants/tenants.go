package main

import (
	"crypto/sha256"
	"fmt"
	"sync/atomic"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

type tenant struct {
	session *sqlcgo.Session
	// reports is replaced while requests run. Those that have begun keep the one that they took.
	reports atomic.Pointer[sqlcgo.Loaded]
}

// tenants are found by the digest of their key, so that the time of a look-up says nothing of the keys.
type tenants map[[sha256.Size]byte]*tenant

// admit makes a guest for each key, which sees that customer's orders.
func admit(host *sqlcgo.Session, orders *sqlcgo.DataFrame, customers map[string]int64) (tenants, error) {
	all := tenants{}
	for key, customer := range customers {
		own := orders.Where(sqlcgo.Col("customer_id").Eq(customer))
		guest, err := host.Guest(sqlcgo.GuestConfig{
			Name:        fmt.Sprint("customer-", customer),
			Views:       map[string]*sqlcgo.DataFrame{"orders": own},
			MemoryLimit: 64 << 20,
			MaxSpill:    1 << 30,
			MaxRows:     10_000,
			Timeout:     10 * time.Second,
		})
		if err != nil {
			return nil, err
		}
		all[sha256.Sum256([]byte(key))] = &tenant{session: guest}
	}
	return all, nil
}

// withKey returns nil if no tenant has the key.
func (all tenants) withKey(key string) *tenant { return all[sha256.Sum256([]byte(key))] }

// loadReports gives each tenant the plugin's queries, which then read that tenant's tables.
func (all tenants) loadReports(path string) error {
	for _, t := range all {
		reports, err := t.session.Load(path)
		if err != nil {
			return err
		}
		t.reports.Store(reports)
	}
	return nil
}
