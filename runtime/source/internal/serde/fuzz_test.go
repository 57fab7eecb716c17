package serde

import (
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
)

// Any line has no more fields than were asked for, and each is NULL or a whole value, whatever its column's type.
func FuzzLine(f *testing.F) {
	f.Add("1.5,a\\,b\x02k\x03\\N,2020-01-01 01:02:03.4,\"q\"\"r\",YQ==,true", ",", `\`)
	f.Add("-7\x011\x022\x01\x01", "", "")
	columns := tabletest.AllTypes().Schema
	f.Fuzz(func(t *testing.T, line, separator, escape string) {
		const n = 6
		options := tabletest.Options("field.delim", separator, "separatorChar", separator, "escape.delim", escape, "escapeChar", escape)
		cx := &fn.Context{Settings: fn.Settings{Zone: time.UTC}}
		for _, newDialect := range []func(source.Options, int) (dialect, error){newDelimited, newOpenCSV} {
			d, err := newDialect(options, n)
			if err != nil {
				continue
			}
			fields := d.split(cx, nil, line, n)
			if len(fields) > n {
				t.Errorf("got %d fields", len(fields))
			}
			for _, field := range fields {
				for _, column := range columns {
					if d.holds(column.Type) {
						cast.AppendOutput(nil, d.decode(cx, field, column.Type), column.Type, time.UTC)
					}
				}
			}
		}
	})
}
