package output

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Each of these is spelled in another way by to_json, or is close to something that is.
func TestJSONSpellsValuesForReaders(t *testing.T) {
	pair := types.Struct(types.Field{Name: "a\t", Type: types.Int}, types.Field{Name: "b", Type: types.Array(types.Int, true)})
	one := value.Some(value.Pack(int32(1)))
	for _, c := range []struct {
		t    *types.Type
		cell value.Cell
		want string
	}{
		{types.String, value.Some("\"\\\n\t\x1b\x7f\u009b\u00a0é\xff"), `"\"\\\n\u0009\u001b\u007f\u009b` + "\u00a0é\ufffd\""},
		{types.Decimal(18, 10), value.Some(value.Pack(int64(1))), "0.0000000001"},
		{types.Double, value.Some(value.Pack(math.Inf(-1))), `"-Infinity"`},
		{types.Float, value.Some(value.Pack(float32(0.1))), "0.1"},
		{types.Binary, value.Some("hi"), `"aGk="`},
		{types.Timestamp, value.Some(value.Pack(int64(1))), `"1970-01-01T01:00:00.000001+01:00"`},
		{types.Map(types.Date, types.Int, true), value.Some(value.ListOf(one, value.Null)), `{"1970-01-02":null}`},
		{pair, value.Some(value.ListOf(value.Null, value.Some(value.ListOf(one, one)))), `{"a\u0009":null,"b":[1,1]}`},
		{types.Array(pair, true), value.Some(value.ListOf()), "[]"},
	} {
		rows := JSON(new(strings.Builder), []types.Field{{Name: "v", Type: c.t}}, time.FixedZone("", 3600)).(*lineFormat)
		if got := string(rows.appendCell(nil, 0, c.cell)); got != `"v":`+c.want {
			t.Errorf("a %s is %s, want %s", c.t, got, c.want)
		}
	}
}
