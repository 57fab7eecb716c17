package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// newTenants has the customers 1 and 2, with the keys one and two.
func newTenants(t *testing.T) tenants {
	host, err := sqlcgo.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close() })
	customers, err := parseKeys("one=1,two=2")
	if err != nil {
		t.Fatal(err)
	}
	orders := host.SQL(`
		SELECT id, 1 + id % 2 AS customer_id, DATE '2026-01-31' + int(id) AS day, CAST(10 * id AS DECIMAL(12,2)) AS total FROM range(5)`)
	all, err := admit(host, orders, customers)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func ask(all tenants, key, method, url, body string) (status int, answer string) {
	request := httptest.NewRequest(method, url, strings.NewReader(body))
	request.SetBasicAuth("", key)
	response := httptest.NewRecorder()
	all.routes().ServeHTTP(response, request)
	return response.Code, strings.TrimSpace(response.Body.String())
}

func TestATenantsSQLSeesOnlyItsOrders(t *testing.T) {
	all := newTenants(t)
	for _, c := range []struct {
		key, statement string
		status         int
		answer         string
	}{
		{"one", "SELECT sum(total) AS spent FROM orders", http.StatusOK, `{"spent":60.00}`},
		{"two", "SELECT sum(total) AS spent FROM orders", http.StatusOK, `{"spent":40.00}`},
		{"three", "SELECT 1", http.StatusUnauthorized, "must be your key"},
		{"one", "CREATE TEMPORARY VIEW large AS SELECT id FROM orders WHERE total > 30", http.StatusOK, ""},
		{"one", "TABLE large", http.StatusOK, `{"id":4}`},
		{"two", "TABLE large", http.StatusBadRequest, "TABLE_OR_VIEW_NOT_FOUND"},
		{"one", "TABLE parquet.`../shop/orders.parquet`", http.StatusBadRequest, "INSUFFICIENT_PERMISSIONS"},
		{"one", "SELECT * FROM range(20000)", http.StatusBadRequest, "RESULT_TOO_LARGE"},
	} {
		status, answer := ask(all, c.key, http.MethodPost, "/sql", c.statement)
		if status != c.status || !strings.Contains(answer, c.answer) {
			t.Errorf("%s asked %s, and got %d %s", c.key, c.statement, status, answer)
		}
	}
}
