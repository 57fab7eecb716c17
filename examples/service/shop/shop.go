// Package shop answers questions about orders, which are in Parquet files, and customers, who are in memory.
package shop

import "strings"

//go:generate go tool sqlc-go generate

// Customer is someone who may place orders.
//
//sqlc:table customers
type Customer struct {
	ID    int64
	Email string
}

// Domain returns what follows the @ of an address.
//
//sqlc:func
func Domain(email string) string { return email[strings.LastIndex(email, "@")+1:] }
