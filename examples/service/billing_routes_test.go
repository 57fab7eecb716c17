package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/sqlc-go/sqlc-go/examples/service/internal/billing"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/prepared"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

const account = "0198c0de-0000-7000-8000-000000000001"

// call returns the status and the body. With a body of its own, the request is a POST.
func (s billingService) call(url, body string) (int, string) {
	mux := http.NewServeMux()
	s.addRoutes(mux)
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(method, url, strings.NewReader(body)))
	return response.Code, strings.TrimSpace(response.Body.String())
}

// failingQueries mocks the one method that the test calls.
type failingQueries struct {
	billing.Querier
	asked billing.ListEventsParams
}

func (q *failingQueries) ListEvents(_ context.Context, params billing.ListEventsParams) ([]billing.Event, error) {
	q.asked = params
	return nil, errors.New("the disk is gone")
}

func TestAListingAsksWhatItsURLSays(t *testing.T) {
	queries := &failingQueries{}
	status, body := billingService{queries: queries}.call("/accounts/"+account+"/events?kind=refund&sort=largest", "")
	if status != http.StatusInternalServerError || strings.Contains(body, "disk") {
		t.Errorf("the client got %d %s", status, body)
	}
	want := billing.ListEventsParams{
		Account: uuid.MustParse(account), Kinds: []billing.Kind{billing.Refund}, Sort: billing.ListEventsByAmountDesc, N: 100,
	}
	if !reflect.DeepEqual(queries.asked, want) {
		t.Errorf("it asked for %+v", queries.asked)
	}
}

func TestEventsAreRecordedAndReported(t *testing.T) {
	const (
		charge = `{"account_id":"` + account + `","kind":"charge","amount":20.50,"at":"2026-01-30T20:00:00Z"`
		refund = `{"account_id":"` + account + `","kind":"refund","amount":5.00,"at":"2026-01-31T10:00:00Z"`
		own    = "/accounts/" + account
	)
	var last observe.Query
	s := newBillingService(parquet.Table(filepath.Join(t.TempDir(), "events")), inUTC,
		prepared.WithObserver(func(_ context.Context, q observe.Query) { last = q }))
	for _, c := range []struct {
		url, request string
		status       int
		body         string
	}{
		{own + "/events", "", http.StatusOK, "[]"},
		{"/events", charge + "}\n" + `{"kind":"gift"}`, http.StatusBadRequest, errBadEvent.Error()},
		{"/events", charge + "}\n" + refund + "}", http.StatusOK, `{"recorded":2}`},
		{own + "/totals", "", http.StatusOK, `[{"date":"2026-01-30","total":20.50},{"date":"2026-01-31","total":-5.00}]`},
		{own + "/totals?zone=Asia/Tokyo", "", http.StatusOK, `[{"date":"2026-01-31","total":15.50}]`},
		{own + "/events?kind=gift", "", http.StatusBadRequest, "a kind is charge or refund"},
		{own + "/events?kind=charge", "", http.StatusOK, "[" + charge + `,"day":"2026-01-30"}]`},
		{own + "/events?since=2026-01-31", "", http.StatusOK, "[" + refund + `,"day":"2026-01-31"}]`},
	} {
		if status, body := s.call(c.url, c.request); status != c.status || body != c.body {
			t.Errorf("%s: %d %s", c.url, status, body)
		}
	}
	if last.Name != "ListEvents" || last.FilesRead != 1 {
		t.Errorf("the last query was %+v", last)
	}
}
