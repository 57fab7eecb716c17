package metastore

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
)

// foreignFormats keep a log of which files are live. Read without it they give wrong rows, and a write damages them.
var foreignFormats = []struct {
	name string
	// signs are parts of the provider's name, the table's type or a class.
	signs []string
}{
	{"Delta Lake", []string{"delta"}},
	{"Iceberg", []string{"iceberg"}},
	{"Hudi", []string{"hudi", "hoodie"}},
}

// foreignFormatOf returns the name of such a format, or "".
func foreignFormatOf(t *hms.Table) string {
	p := t.Parameters
	claims := strings.ToLower(strings.Join([]string{
		p[providerKey], p["table_type"], p["storage_handler"], t.Storage.InputFormat, t.Storage.SerDe.Class,
	}, " "))
	for _, format := range foreignFormats {
		for _, sign := range format.signs {
			if strings.Contains(claims, sign) {
				return format.name
			}
		}
	}
	switch {
	case p["metadata_location"] != "":
		return "Iceberg"
	case p["last_commit_time_sync"] != "":
		return "Hudi"
	default:
		return ""
	}
}
