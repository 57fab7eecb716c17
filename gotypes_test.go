package sqlcgo_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
)

// These are shaped as the types of the usual libraries and programs are.
type (
	nullUUID struct {
		UUID  uuid
		Valid bool
	}
	cents    int64
	shouted  string
	settings map[string]any
	counter  struct{ n int64 }
	spot     struct{ X, Y int }
)

func (u *uuid) Scan(src any) (err error) {
	if src != nil {
		_, err = hex.Decode(u[:], []byte(strings.ReplaceAll(src.(string), "-", "")))
	}
	return err
}

func (u *nullUUID) Scan(src any) error {
	u.Valid = src != nil
	return u.UUID.Scan(src)
}

func (u nullUUID) Value() (driver.Value, error) {
	if !u.Valid {
		return nil, nil
	}
	return u.UUID.Value()
}

func (d *bigDecimal) Scan(src any) error {
	d.digits = src.(string)
	return nil
}

func (c cents) Value() (driver.Value, error) { return fmt.Sprintf("%d.%02d", c/100, c%100), nil }

func (c *cents) Scan(src any) error {
	_, err := fmt.Sscan(strings.Replace(src.(string), ".", "", 1), (*int64)(c))
	return err
}

func (s shouted) Value() (driver.Value, error) { return strings.ToLower(string(s)), nil }

func (s *shouted) Scan(src any) error {
	*s = shouted(strings.ToUpper(src.(string)))
	return nil
}

func (s settings) Value() (driver.Value, error) {
	if s == nil {
		return nil, nil
	}
	return json.Marshal(s)
}

func (s *settings) Scan(src any) error {
	if src == nil {
		return nil
	}
	return json.Unmarshal(src.([]byte), s)
}

func (c counter) Value() (driver.Value, error) { return c.n, nil }

func (c *counter) Scan(src any) error {
	n, ok := src.(int64)
	if !ok {
		return errors.New("not a count")
	}
	c.n = n
	return nil
}

func (s spot) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%d %d", s.X, s.Y), nil }

func (s *spot) UnmarshalText(text []byte) error {
	_, err := fmt.Sscan(string(text), &s.X, &s.Y)
	return err
}

const someUUID = "'ab000000-0000-0000-0000-000000000001'"

// goesBothWays checks that a SQL value is read as want, which as an argument, alone or in a list, equals that value.
func goesBothWays[T any](t *testing.T, s *sqlcgo.Session, literal string, want T) {
	t.Helper()
	if got := only[T](t, s.SQL("SELECT "+literal+" AS column")); !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", literal, got, want)
	}
	expectEverywhere(t, s, "SELECT string("+literal+" <=> :p)", want, "true")
	if !strings.Contains(literal, "NULL") {
		expectEverywhere(t, s, "SELECT string("+literal+" IN (sqlc.slice(p)))", []T{want, want}, "true")
		expectEverywhere(t, s, "SELECT string("+literal+" IN (sqlc.slice(p)))", []T{}, "false")
	}
}

func TestTypesConvertThemselves(t *testing.T) {
	s, id := open(t, sqlcgo.WithEngine(sqlcgo.Interpret)), uuid{0: 0xab, 15: 1}
	goesBothWays(t, s, someUUID, id)
	goesBothWays(t, s, someUUID, &id)
	goesBothWays(t, s, "x'ab000000000000000000000000000001'", id)
	goesBothWays(t, s, someUUID, nullUUID{id, true})
	goesBothWays(t, s, "string(NULL)", nullUUID{})
	goesBothWays(t, s, "string(NULL)", (*uuid)(nil))
	goesBothWays(t, s, "12345678901234567890.10", bigDecimal{"12345678901234567890.10"})
	goesBothWays(t, s, "12.30", sql.Null[bigDecimal]{V: bigDecimal{"12.30"}, Valid: true})
	goesBothWays(t, s, "12.30", cents(1230))
	goesBothWays(t, s, "7L", counter{7})
	goesBothWays(t, s, "'WARN'", slog.LevelWarn)
	goesBothWays(t, s, "4L", slog.LevelWarn)
	goesBothWays(t, s, "'10.0.0.1'", netip.MustParseAddr("10.0.0.1"))
	goesBothWays(t, s, "12345678901234567890BD", new(big.Int).SetUint64(12345678901234567890))
	goesBothWays(t, s, "'1 2'", spot{1, 2})
	goesBothWays(t, s, `'{"a":1}'`, json.RawMessage(`{"a":1}`))
	goesBothWays(t, s, "string(NULL)", json.RawMessage(nil))
	goesBothWays(t, s, `'{"a":true}'`, settings{"a": true})
	goesBothWays(t, s, "string(NULL)", settings(nil))
	goesBothWays(t, s, "DATE'1969-12-31'", gotype.NewDate(1969, time.December, 31))
}

type account struct {
	ID     uuid     `sqltype:"string"`
	Parent nullUUID `sqltype:"string"`
	Raw    nullUUID
	Owed   bigDecimal `sqltype:"decimal(12,2)"`
	Paid   cents      `sqltype:"decimal(12,2)"`
	Level  slog.Level `sqltype:"string"`
	Rank   slog.Level
	Plain  shouted
	Quiet  shouted         `sqltype:"methods"`
	Body   json.RawMessage `sqltype:"string"`
	Extra  settings
	Visits counter
	Hosts  []netip.Addr
	Day    gotype.Date
}

func TestASliceHasFieldsThatConvertThemselves(t *testing.T) {
	s, id := open(t, sqlcgo.WithEngine(sqlcgo.Interpret)), uuid{15: 1}
	accounts := []account{{
		id, nullUUID{id, true}, nullUUID{id, true}, bigDecimal{"1.50"}, 250, slog.LevelWarn, slog.LevelWarn, "A", "B",
		json.RawMessage("[1]"), settings{"a": true}, counter{3}, []netip.Addr{netip.IPv6Loopback()}, gotype.NewDate(2026, 1, 31),
	}, {Owed: bigDecimal{"0.00"}, Hosts: []netip.Addr{}}}
	df := sqlcgo.FromSlice(s, accounts)
	if got, err := sqlcgo.Collect[account](t.Context(), df); err != nil || !reflect.DeepEqual(got, accounts) {
		t.Errorf("got %+v, %v", got, err)
	}
	const seen = "concat_ws(' ', right(id, 2), length(parent), length(raw), owed + paid, level, rank, plain, quiet, body, extra, visits + 1, hosts, day)"
	if got := only[string](t, df.Where(sqlcgo.Expr("body IS NOT NULL")).SelectExpr(seen)); got != `01 36 16 4.00 WARN 4 A b [1] {"a":true} 4 ::1 2026-01-31` {
		t.Errorf("SQL sees %s", got)
	}
	if got := only[int](t, df.SelectExpr("count(parent) + count(raw) + count(extra)")); got != 3 {
		t.Errorf("%d values are not NULL", got)
	}
	if text, err := json.Marshal(accounts[0].Day); string(text) != `"2026-01-31"` {
		t.Errorf("a date is %s, %v", text, err)
	}
}

func failureOf[T any](t *testing.T, df *sqlcgo.DataFrame) error {
	_, err := sqlcgo.Collect[T](t.Context(), df)
	return err
}

func TestWhatATypeCannotConvertIsNamed(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	for want, err := range map[string]error{
		"column x: NULL does not fit in sqlcgo_test.uuid":       failureOf[uuid](t, s.SQL("SELECT string(NULL) AS x")),
		"column x: NULL does not fit in sqlcgo_test.bigDecimal": failureOf[bigDecimal](t, s.SQL("SELECT nullif(1.5, 1.5) AS x")),
		"column x: NULL does not fit in netip.Addr":             failureOf[netip.Addr](t, s.SQL("SELECT string(NULL) AS x")),
		"column x: slog.Level.UnmarshalText":                    failureOf[slog.Level](t, s.SQL("SELECT 'loud' AS x")),
		"column x: sqlcgo_test.cents.Scan panicked":             failureOf[cents](t, s.SQL("SELECT true AS x")),
		"sqlcgo_test.uuid cannot stand for INT":                 failureOf[uuid](t, s.SQL("SELECT 1 AS x")),
		"1.005 does not fit in DECIMAL(12,2)":                   failureOf[account](t, sqlcgo.FromSlice(s, []account{{Owed: bigDecimal{"1.005"}}})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

type labels []string

func (l labels) Value() (driver.Value, error) { return strings.Join(l, ","), nil }

func TestAnArgumentKeepsItsFormWhereThatFits(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	for _, c := range []struct {
		expr string
		arg  any
		want string
	}{
		{":p.y + 1", spot{1, 2}, "3"},
		{"size(:p)", labels{"a", "b"}, "2"},
		{":p[1]", labels{"a", "b"}, "b"},
		{"array_contains(:p, 'b')", labels{"a", "b"}, "true"},
		{"'b' IN (sqlc.slice(p))", labels{"a", "b"}, "true"},
		{"exists(:p, x -> x = 'b')", labels{"a", "b"}, "true"},
		{"(SELECT count(*) FROM explode(:p))", labels{"a", "b"}, "2"},
		{"'a,b' = :p", labels{"a", "b"}, "true"},
		{":p * 1.5", slog.LevelWarn, "6.0"},
		{"'A' = :p", shouted("A"), "true"},
	} {
		if got := only[string](t, s.SQL("SELECT string("+c.expr+")", sqlcgo.Named("p", c.arg))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.expr, got, c.want)
		}
	}
}
