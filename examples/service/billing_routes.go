package main

import (
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/sqlc-go/sqlc-go/examples/service/internal/billing"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

type billingService struct {
	queries billing.Querier
	// receiving returns the same queries, with a request's events as the table new_events.
	receiving func(source.Table) billing.Querier
}

func newBillingService(events source.Table, options ...prepared.Option) billingService {
	receiving := func(newEvents source.Table) billing.Querier {
		return billing.New(billing.Tables{Events: events, NewEvents: newEvents}, options...)
	}
	return billingService{queries: receiving(nil), receiving: receiving}
}

func (s billingService) addRoutes(mux *http.ServeMux) {
	mux.HandleFunc("POST /events", s.record)
	mux.HandleFunc("GET /accounts/{id}/events", s.events)
	mux.HandleFunc("GET /accounts/{id}/totals", s.totals)
}

var errBadEvent = errors.New("an event needs an account_id, a kind, an amount and a time")

// record takes JSON Lines, without holding them all in memory.
func (s billingService) record(w http.ResponseWriter, r *http.Request) {
	recorded, err := s.receiving(source.Seq2(decodeEvents(r.Body))).Record(r.Context())
	if errors.Is(err, errBadEvent) {
		http.Error(w, errBadEvent.Error(), http.StatusBadRequest)
		return
	}
	reply(w, map[string]int64{"recorded": recorded}, err)
}

func decodeEvents(body io.Reader) iter.Seq2[billing.NewEvent, error] {
	return func(yield func(billing.NewEvent, error) bool) {
		lines := json.NewDecoder(body)
		for {
			var event billing.NewEvent
			err := lines.Decode(&event)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil || event.AccountID == uuid.Nil || event.Kind == "" || event.Amount.Sign() == 0 || event.At.IsZero() {
				yield(event, errBadEvent)
				return
			}
			if !yield(event, nil) {
				return
			}
		}
	}
}

var eventOrders = map[string]billing.ListEventsSort{
	"":        billing.ListEventsByAtDesc,
	"oldest":  billing.ListEventsByAtAsc,
	"largest": billing.ListEventsByAmountDesc,
}

// events serves /accounts/ID/events?since=2026-01-01&kind=refund&sort=largest.
func (s billingService) events(w http.ResponseWriter, r *http.Request) {
	params, err := parseListing(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	events, err := s.queries.ListEvents(r.Context(), params)
	replyAll(w, events, err)
}

func parseListing(r *http.Request) (params billing.ListEventsParams, err error) {
	params.N = 100
	params.Account, err = uuid.Parse(r.PathValue("id"))
	if err != nil {
		return params, err
	}
	query := r.URL.Query()
	if query.Has("since") {
		params.Since = new(gotype.Date)
		if err := params.Since.UnmarshalText([]byte(query.Get("since"))); err != nil {
			return params, err
		}
	}
	params.Kinds = make([]billing.Kind, len(query["kind"]))
	for i, text := range query["kind"] {
		if err := params.Kinds[i].UnmarshalText([]byte(text)); err != nil {
			return params, err
		}
	}
	order, known := eventOrders[query.Get("sort")]
	if !known {
		return params, errors.New("sort is oldest or largest")
	}
	params.Sort = order
	return params, nil
}

// totals serves /accounts/ID/totals?zone=Asia/Tokyo.
func (s billingService) totals(w http.ResponseWriter, r *http.Request) {
	account, badAccount := uuid.Parse(r.PathValue("id"))
	zone, badZone := time.LoadLocation(r.FormValue("zone"))
	if err := errors.Join(badAccount, badZone); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	totals, err := s.queries.DailyTotals(prepared.With(r.Context(), prepared.WithTimeZone(zone)), account)
	replyAll(w, totals, err)
}
