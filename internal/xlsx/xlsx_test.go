package xlsx

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// written returns a workbook whose cell A2 is a text cast to a type, in a zone that is an hour ahead of that of the cast.
func written(t *testing.T, text string, to *types.Type) (*excelize.File, error) {
	v, _, err := cast.Value(&fn.Context{Settings: fn.Settings{Zone: time.UTC}}, to, value.Packed(text), types.String)
	if err != nil {
		t.Fatal(err)
	}
	column := vector.New(to)
	column.SetCell(0, value.Some(v))
	var out bytes.Buffer
	e, err := newEncoder(t.Context(), &out, []types.Field{{Name: "=name", Type: to}}, time.FixedZone("", 3600))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(e.Write([]*vector.Vector{column}, vector.First(1)), e.Finish(), e.(*encoder).Close()); err != nil {
		return nil, err
	}
	return excelize.OpenReader(&out)
}

func TestCellsHaveTypesAndKeepTheirValues(t *testing.T) {
	const number, text, boolean = excelize.CellTypeUnset, excelize.CellTypeInlineString, excelize.CellTypeBool
	for _, c := range []struct {
		given string
		as    *types.Type
		shown string
		kind  excelize.CellType
	}{
		{"=1+1", types.String, "=1+1", text},
		{"007", types.String, "007", text},
		{" <a>\n_x0041_ ", types.String, " <a>\n_x0041_ ", text},
		{"-123456789012345", types.BigInt, "-123456789012345", number},
		{"1234567890123456", types.BigInt, "1234567890123456", text},
		{"12.5", types.Decimal(30, 2), "12.50", number},
		{"0.1234567890123456", types.Decimal(20, 16), "0.1234567890123456", text},
		{"1.1", types.Float, "1.1", number},
		{"NaN", types.Double, "NaN", text},
		{"-Infinity", types.Double, "-Infinity", text},
		{"true", types.Boolean, "TRUE", boolean},
		{"1900-03-01", types.Date, "1900-03-01", number},
		{"1900-02-28", types.Date, "1900-02-28", text},
		{"9999-12-31 23:59:59", types.TimestampNTZ, "9999-12-31 23:59:59", number},
		{"9999-12-31 23:59:59.999999", types.TimestampNTZ, "9999-12-31 23:59:59.999999", text},
		{"2024-02-29 23:30:05", types.Timestamp, "2024-03-01 00:30:05", number},
		{"2024-02-29 23:30:05.25", types.TimestampNTZ, "2024-02-29 23:30:05", number},
	} {
		book, err := written(t, c.given, c.as)
		if err != nil {
			t.Fatal(err)
		}
		name, _ := book.GetCellValue(sheetName, "A1")
		shown, _ := book.GetCellValue(sheetName, "A2")
		kind, _ := book.GetCellType(sheetName, "A2")
		formula, _ := book.GetCellFormula(sheetName, "A2")
		if name != "=name" || shown != c.shown || kind != c.kind || formula != "" {
			t.Errorf("%q as %s gave %q below %q, of kind %d, with the formula %q", c.given, c.as.SQL(), shown, name, kind, formula)
		}
	}
}

// The stream writer of excelize 2.11.1 cuts numbers to 15 digits, so go.mod stays below it.
func TestADoubleKeepsAllItsDigits(t *testing.T) {
	for _, given := range []string{"0.7999999999999999", "0.30000000000000004", "9007199254740992"} {
		book, err := written(t, given, types.Double)
		if err != nil {
			t.Fatal(err)
		}
		if stored, err := book.GetCellValue(sheetName, "A2", excelize.Options{RawCellValue: true}); err != nil || stored != given {
			t.Errorf("%s is stored as %s, %v", given, stored, err)
		}
	}
}

func TestATextThatWouldChangeIsRefused(t *testing.T) {
	for text, cause := range map[string]string{"a\x01": "U+0001", "\xff": "UTF-8", strings.Repeat("😀", 16384): "longer than"} {
		if _, err := written(t, text, types.String); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "in row 1") {
			t.Errorf("%.10q gave %v", text, err)
		}
	}
}
