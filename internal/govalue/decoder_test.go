package govalue

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func TestUsualDecodersAgreeWithCodecs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cx := &fn.Context{Settings: fn.Settings{Zone: time.FixedZone("east", 3600)}}
	for sqlType, general := range map[*types.Type]func(*types.Type) Decoder{
		types.Boolean: scalar[bool], types.TinyInt: scalar[int8], types.SmallInt: scalar[int16], types.Int: scalar[int32],
		types.BigInt: scalar[int64], types.Float: scalar[float32], types.Double: scalar[float64], types.String: scalar[string],
		types.Timestamp: scalar[time.Time], types.TimestampNTZ: scalar[time.Time],
	} {
		fast, slow := NewDecoder(sqlType), general(sqlType)
		for range 200 {
			bits := random.Uint64() &^ (1<<62 | 1<<30) // no NaN
			width := sqlType.Layout().Width()
			switch sqlType {
			case types.Boolean:
				bits &= 1
			case types.String:
				width = random.IntN(9)
			}
			cell := value.Cell{V: value.Pack(int64(bits))[:width], Null: random.IntN(10) == 0}
			got, err := fast.Decode(cx, cell)
			want, wantErr := slow.Decode(cx, cell)
			if err != nil || wantErr != nil || !reflect.DeepEqual(got, want) || fast.Type != slow.Type {
				t.Fatalf("%s: got %#v, %v; want %#v, %v", sqlType.SQL(), got, err, want, wantErr)
			}
		}
	}
}
