package sqlcgo_test

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	guid "github.com/google/uuid"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/csv"
	"github.com/sqlc-go/sqlc-go/runtime/source/json"
)

// billState refuses its zero, so nothing shows whether its Scan takes a string or bytes.
type billState string

var errNoState = errors.New("no such state")

func (s billState) Value() (driver.Value, error) {
	if s != "open" && s != "paid" {
		return nil, errNoState
	}
	return string(s), nil
}

func (s *billState) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("a state from %T", src)
	}
	*s = billState(strings.ToLower(text))
	_, err := s.Value()
	return err
}

type uploadedBill struct {
	Account guid.UUID `sqltype:"string"`
	Key     *guid.UUID
	State   *billState `sqltype:"methods"`
}

const upperUUID = "AAAAAAAA-0000-0000-0000-00000000000B"

func TestAStreamSpellsAsItsFieldsDo(t *testing.T) {
	s := open(t)
	want := strings.ToLower(upperUUID) + "\t" + strings.ReplaceAll(upperUUID, "-", "") + "\topen\n"
	for _, table := range []source.Table{
		csv.Stream[uploadedBill](strings.NewReader("account,key,state\n" + upperUUID + "," + upperUUID + ",OPEN\n")),
		json.Stream[uploadedBill](strings.NewReader(`{"account":"` + upperUUID + `","key":"` + upperUUID + `","state":"OPEN"}`)),
	} {
		expectRows(t, s.FromSource(table).SelectExpr("account", "hex(key)", "state"), want)
	}

	type nested struct {
		States []billState `sqltype:"methods"`
		Bill   uploadedBill
	}
	text := `{"states":["PAID","Open"],"bill":{"account":"` + upperUUID + `"}}`
	rows := s.FromSource(json.Stream[nested](strings.NewReader(text)))
	expectRows(t, rows.SelectExpr("states", "bill.account", "bill.state"), `["paid","open"]`+"\t"+strings.ToLower(upperUUID)+"\tNULL\n")
}

func TestAStreamRefusesWhatItsFieldsDo(t *testing.T) {
	s := open(t)
	text := "account,key,state\n" + upperUUID + ",,open\n" + upperUUID + ",,lost\n"
	for place, table := range map[string]source.Table{
		"<reader>:3:39": csv.Stream[uploadedBill](strings.NewReader(text)),
		"<reader>:1:10": json.Stream[uploadedBill](strings.NewReader(`{"state":"lost","account":"` + upperUUID + `"}`)),
	} {
		_, err := sqlcgo.Collect[*string](t.Context(), s.FromSource(table).SelectExpr("state"))
		want := place + ": in column state, sqlcgo_test.billState.Scan: no such state (SQLSTATE 22023)"
		if !errors.Is(err, errNoState) || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	lenient := csv.Stream[uploadedBill](strings.NewReader(text), source.With("mode", "DROPMALFORMED"))
	expectRows(t, s.FromSource(lenient).SelectExpr("state"), "open\n")
}

func TestANumberInTextIsNoYear(t *testing.T) {
	type times struct {
		Day gotype.Date
		At  time.Time
	}
	s := open(t)
	for _, table := range []source.Table{
		csv.Stream[times](strings.NewReader("day,at\n46037,2026-01-01\n")),
		csv.Stream[times](strings.NewReader("day,at\n2026-01-01,46037\n")),
		csv.Stream[times](strings.NewReader("day,at\n4603,2026-01-01\n")),
		json.Stream[times](strings.NewReader(`{"day":"2026-01-01","at":"46037"}`)),
	} {
		_, err := sqlcgo.Collect[times](t.Context(), s.FromSource(table))
		expectClass(t, err, "MALFORMED_RECORD_IN_PARSING")
	}
	patterned := csv.Stream[times](strings.NewReader("day,at\n20260102,2026-01-01\n"), source.With("dateFormat", "yyyyMMdd"))
	expectRows(t, s.FromSource(patterned).SelectExpr("day"), "2026-01-02\n")

	path := filepath.Join(t.TempDir(), "days.csv")
	if err := os.WriteFile(path, []byte("2026,46037,2.505\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for options, second := range map[string]string{"detect true, header false": "NULL", "detect false": "+46037-01-01"} {
		runScript(t, s, "CREATE OR REPLACE TEMP VIEW days (a DATE, b DATE, c DECIMAL(12,2)) USING csv "+
			"OPTIONS (path '"+path+"', mode 'PERMISSIVE', "+options+")")
		expectRows(t, s.SQL("SELECT * FROM days"), "2026-01-01\t"+second+"\t2.51\n")
	}
	expectRows(t, s.SQL("SELECT from_csv('46037', 'd DATE').d"), "+46037-01-01\n")
}
