package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/examples/service/shop"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

func TestShopRoutes(t *testing.T) {
	handler := http.NewServeMux()
	shopService{shop.New(shop.Tables{Orders: parquet.TableFS(sample, "orders.parquet"), Customers: source.Slice(customers)})}.addRoutes(handler)
	for _, c := range []struct {
		url    string
		status int
		body   string
	}{
		{"/domains?since=2026-01-01", http.StatusOK,
			`[{"domain":"example.com","orders":3,"spent":42.50},{"domain":"example.org","orders":1,"spent":7.25}]`},
		{"/domains?since=2026-01-01&skip=1&skip=2", http.StatusOK, `[{"domain":"example.com","orders":1,"spent":null}]`},
		{"/domains?since=2030-01-01", http.StatusOK, `[]`},
		{"/domains?since=soon", http.StatusBadRequest, "since must be a date, such as 2026-01-31"},
		{"/customers/4", http.StatusOK, `{"email":"four@example.net","orders":0,"spent":0.00,"last_day":null}`},
		{"/customers/5", http.StatusNotFound, "there is no such row"},
		{"/orders?customer=3", http.StatusOK, `{"id":5,"customer_id":3,"total":null,"day":"2026-02-01T00:00:00Z"}`},
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, c.url, nil))
		if body := strings.TrimSpace(response.Body.String()); response.Code != c.status || body != c.body {
			t.Errorf("%s: %d %s", c.url, response.Code, body)
		}
	}
}

// A table that is Parquet in production can be a slice in a test.
func TestCustomerOverSlices(t *testing.T) {
	orders := []shop.Order{{ID: 1, CustomerID: 2, Total: new(decimal.MustParse("1.5"))}, {ID: 2, CustomerID: 2}}
	queries := shop.New(shop.Tables{Orders: source.Slice(orders), Customers: source.Slice(customers)})
	row, err := queries.GetCustomer(t.Context(), 2)
	if err != nil || row.Orders != 2 || row.Spent.String() != "1.50" || row.LastDay != nil {
		t.Errorf("got %+v, %v", row, err)
	}
}
