package main

import (
	"encoding/json"
	"log"
	"net/http"
	"strconv"
	"time"

	"github.com/sqlc-go/sqlc-go/examples/service/shop"
)

type shopService struct{ shop.Querier }

func (s shopService) addRoutes(mux *http.ServeMux) {
	mux.HandleFunc("GET /domains", s.domains)
	mux.HandleFunc("GET /customers/{id}", s.customer)
	mux.HandleFunc("GET /orders", s.orders)
}

// domains serves /domains?since=2026-01-01&skip=2&skip=3.
func (s shopService) domains(w http.ResponseWriter, r *http.Request) {
	since, err := time.Parse(time.DateOnly, r.FormValue("since"))
	if err != nil {
		http.Error(w, "since must be a date, such as 2026-01-31", http.StatusBadRequest)
		return
	}
	params := shop.TopDomainsParams{Since: since, N: 10}
	for _, text := range r.Form["skip"] {
		id, ok := parseID(w, text)
		if !ok {
			return
		}
		params.Skip = append(params.Skip, id)
	}
	rows, err := s.TopDomains(r.Context(), params)
	replyAll(w, rows, err)
}

func (s shopService) customer(w http.ResponseWriter, r *http.Request) {
	if id, ok := parseID(w, r.PathValue("id")); ok {
		row, err := s.GetCustomer(r.Context(), id)
		reply(w, row, err)
	}
}

// orders serves /orders or /orders?customer=2 as JSON Lines, without holding them all in memory.
func (s shopService) orders(w http.ResponseWriter, r *http.Request) {
	var customer *int64
	if text := r.FormValue("customer"); text != "" {
		id, ok := parseID(w, text)
		if !ok {
			return
		}
		customer = &id
	}
	w.Header().Set("Content-Type", "application/jsonl")
	lines := json.NewEncoder(w)
	for order, err := range s.ListOrders(r.Context(), customer) {
		if err == nil {
			err = lines.Encode(order)
		}
		if err != nil {
			log.Print(err)
			panic(http.ErrAbortHandler) // so that the client cannot take what it has for all
		}
	}
}

func parseID(w http.ResponseWriter, text string) (int64, bool) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		http.Error(w, "an id must be a whole number", http.StatusBadRequest)
	}
	return id, err == nil
}
