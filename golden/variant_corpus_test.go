//go:build slow

package golden

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
)

const variantDir = corpusDir + "/tables/variant/"

// TestVariantCorpus reads the files and the values of apache/parquet-testing, and compares them with Spark's text for them.
func TestVariantCorpus(t *testing.T) {
	listed, err := os.ReadFile(variantDir + "cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	s, err := sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithTimeZone(time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for line := range bytes.Lines(listed) {
		var c struct {
			File, Expected string
			Rows           int
			Error          bool
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		const shown = "SELECT concat(id, ' ', coalesce(%s, 'NULL')) FROM parquet.`" + variantDir + "%s` %s ORDER BY id"
		got, err := sqlcgo.Collect[string](t.Context(), s.SQL(fmt.Sprintf(shown, "to_json(var)", c.File, "")))
		if c.Error {
			if err == nil {
				t.Errorf("%s is not valid, but gave %q", c.File, got)
			}
			continue
		}
		want, wantErr := sqlcgo.Collect[string](t.Context(), s.SQL(fmt.Sprintf(shown, "json", c.Expected, "WHERE file = '"+c.File+"'")))
		if err != nil || wantErr != nil || len(got) != c.Rows || !slices.Equal(got, want) {
			t.Errorf("%s gives %q, %v, want %q, %v", c.File, got, err, want, wantErr)
		}
	}

	type encoded struct {
		Name, JSON      string
		Metadata, Value []byte
	}
	values, err := sqlcgo.Collect[encoded](t.Context(), s.SQL("FROM parquet.`"+variantDir+"expected/values.parquet`"))
	if err != nil || len(values) == 0 {
		t.Fatalf("%d values, %v", len(values), err)
	}
	for _, v := range values {
		got, err := variant.AppendJSON(nil, string(v.Metadata)+string(v.Value), time.UTC)
		if err != nil || string(got) != v.JSON {
			t.Errorf("%s is %s, %v, want %s", v.Name, got, err, v.JSON)
		}
	}
}
