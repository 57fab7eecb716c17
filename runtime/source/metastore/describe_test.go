package metastore

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
)

func TestAViewHasTheModeOfItsMaker(t *testing.T) {
	const ansiKey = "spark.sql.ansi.enabled"
	for maker, c := range map[string]struct {
		stored hms.Parameters
		want   string
	}{
		"Hive":                 {hms.Parameters{}, "false"},
		"Spark 3":              {hms.Parameters{sparkVersionKey: "3.5.1"}, "false"},
		"Spark 3 in ANSI mode": {hms.Parameters{sparkVersionKey: "3.5.1", settingKey + ansiKey: "true"}, "true"},
		"Spark 4":              {hms.Parameters{sparkVersionKey: "4.0.0"}, "true"},
		"Spark 4, not in ANSI": {hms.Parameters{sparkVersionKey: "4.1.2", settingKey + ansiKey: "false"}, "false"},
	} {
		if got := viewOf(&hms.Table{Parameters: c.stored}, nil).Settings[ansiKey]; got != c.want {
			t.Errorf("made by %s: ANSI mode is %s, want %s", maker, got, c.want)
		}
	}
}
