package sqlcgo_test

import (
	"database/sql"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// clockText is shaped as the libraries' types for a time of day are.
type clockText struct{ text string }

func (c clockText) MarshalText() ([]byte, error) { return []byte(c.text), nil }

func (c *clockText) UnmarshalText(text []byte) error {
	c.text = string(text)
	return nil
}

func expectValue[T any](t *testing.T, df *sqlcgo.DataFrame, want T) {
	t.Helper()
	if got := only[T](t, df); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestATimeGoesBothWays(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	const literal, sinceMidnight = "TIME '14:30:00.5'", 14*time.Hour + 30*time.Minute + time.Second/2
	goesBothWays(t, s, literal, gotype.TimeOfDay(sinceMidnight))
	goesBothWays(t, s, literal, clockText{"14:30:00.5"})
	goesBothWays(t, s, literal+"::TIME(1)", gotype.TimeOfDay(sinceMidnight))
	goesBothWays(t, s, "time(NULL)", (*gotype.TimeOfDay)(nil))
	expectValue(t, s.SQL("SELECT "+literal), sinceMidnight)
	expectEverywhere(t, s, "SELECT string("+literal+" - :p)", time.Hour, "13:30:00.5")
	expectEverywhere(t, s, "SELECT string(CAST('14:30' AS TIME(0)) < :p)", gotype.TimeOfDay(sinceMidnight), "true")
}

func TestAVariantGoesBothWaysAsJSON(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	const text = `{"a":[1,2.5,null],"b":"x"}`
	df := s.SQL("SELECT parse_json('" + text + "') AS v")
	expectValue(t, df, text)
	expectValue(t, df, []byte(text))
	expectValue(t, df, json.RawMessage(text))
	expectValue(t, df, settings{"a": []any{1.0, 2.5, nil}, "b": "x"})
	expectValue(t, s.SQL("SELECT array(parse_json('null'), NULL, 'x'::VARIANT)"), []json.RawMessage{[]byte("null"), nil, []byte(`"x"`)})
	expectEverywhere(t, s, "SELECT variant_get(:p, '$.a[1]', 'string')", json.RawMessage(text), "2.5")
	expectEverywhere(t, s, "SELECT variant_get(:p, '$.a', 'string')", settings{"a": true}, "true")
	expectEverywhere(t, s, "SELECT string(variant_get(:p, '$') IS NULL)", json.RawMessage(nil), "true")
}

type shift struct {
	Starts gotype.TimeOfDay
	Ends   time.Duration    `sqltype:"time(0)"`
	Notes  json.RawMessage  `sqltype:"variant"`
	Text   string           `sqltype:"variant"`
	Bytes  []byte           `sqltype:"variant"`
	Maybe  sql.Null[string] `sqltype:"variant"`
}

func TestASliceHasTimesAndVariants(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	good := shift{Starts: gotype.TimeOfDay(time.Hour), Ends: 2 * time.Hour, Text: `{"n":7}`, Bytes: []byte("[true]")}
	df := sqlcgo.FromSlice(s, []shift{good})
	expectValue(t, df, good)
	expectValue(t, df.SelectExpr("concat_ws(' ', starts, typeof(ends), notes IS NULL, text:n::INT, bytes:[0]::STRING)"), "01:00:00 time(0) true 7 true")

	for want, spoil := range map[string]func(*shift){
		"column ends of []sqlcgo_test.shift at index 0: 24h0m0s does not fit in TIME": func(s *shift) { s.Ends = 24 * time.Hour },
		"column starts of []sqlcgo_test.shift at index 0: -1ns does not fit in TIME":  func(s *shift) { s.Starts = -1 },
		`a VARIANT cannot be made of "1 2"`:                                           func(s *shift) { s.Text = "1 2" },
		`a VARIANT cannot be made of "{"`:                                             func(s *shift) { s.Notes = []byte("{") },
	} {
		bad := good
		spoil(&bad)
		if err := failureOf[shift](t, sqlcgo.FromSlice(s, []shift{bad})); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
