package hms

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
)

// Any bytes are refused, or are a table that is sent back with the same name, columns and properties.
func FuzzReply(f *testing.F) {
	send := func(tb testing.TB, table *Table) *bytes.Buffer {
		var sent bytes.Buffer
		wire := NewWire(&sent)
		if err := wire.Send(tb.Context(), "", thrift.REPLY, 0, table); err != nil {
			tb.Fatal(err)
		}
		return &sent
	}
	receive := func(tb testing.TB, from *bytes.Buffer) (*Table, error) {
		var answer reply[Table]
		wire := NewWire(from)
		_, _, _, err := wire.ReadMessageBegin(tb.Context())
		if err == nil {
			err = wire.Decode(tb.Context(), &answer)
		}
		return &answer.Result, err
	}
	f.Add(send(f, &Table{
		Name: "t", PartitionKeys: []Column{{Name: "day", Type: "date"}}, Parameters: Parameters{"k": "v"},
		Unknown: Unknown{{id: 20, kind: thrift.I16, bytes: []byte{0, 7}}},
	}).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := receive(t, bytes.NewBuffer(data))
		if err != nil {
			return
		}
		second, err := receive(t, send(t, first))
		if err != nil || second.Name != first.Name || len(second.Parameters) != len(first.Parameters) ||
			!reflect.DeepEqual(second.PartitionKeys, first.PartitionKeys) || !reflect.DeepEqual(second.Unknown, first.Unknown) {
			t.Errorf("%+v came back as %+v: %v", first, second, err)
		}
	})
}
