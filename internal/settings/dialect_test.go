package settings

import (
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/ir"
)

func TestWhatAViewRecordsGivesItsDialectBack(t *testing.T) {
	for key, setting := range dialectSettings {
		for _, value := range setting.values[1:] {
			s := New(Initial{Zone: time.UTC})
			if err := s.Set(key, value); err != nil || s.Dialect() == (ir.Dialect{}) {
				t.Errorf("%s=%s changes nothing: %v", key, value, err)
			}
			got, err := DialectOf(Recorded(s.Dialect()))
			if err != nil || (got == s.Dialect()) == setting.unrecorded {
				t.Errorf("%s=%s came back as %+v, %v", key, value, got, err)
			}
		}
	}
}

func TestAViewOfSparksIsRefusedOnlyForWhatCouldChangeItsRows(t *testing.T) {
	recorded := map[string]string{
		ANSIKey: "False", TimeZoneKey: "UTC", "spark.sql.shuffle.partitions": "8", "spark.sql.legacy.parquet.int96RebaseModeInRead": "CORRECTED",
	}
	if got, err := DialectOf(recorded); err != nil || got != (ir.Dialect{NonANSI: true}) {
		t.Errorf("got %+v, %v", got, err)
	}
	recorded["spark.sql.legacy.charVarcharAsString"] = "true"
	if _, err := DialectOf(recorded); err == nil {
		t.Error("a setting that is not honoured was accepted")
	}
}
