package metastore

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
)

// Notes describe a database, a table or a view.
type Notes struct {
	Comment, Collation string
	// Owner and Created cannot be altered.
	Owner   string
	Created time.Time
	// Properties leaves out those in which Hive and Spark keep their own records.
	Properties map[string]string
}

const (
	commentKey   = "comment"
	collationKey = "collation"
)

var ownKeys = []string{commentKey, collationKey, "EXTERNAL", "transient_lastDdlTime"}

func notesOf(p hms.Parameters) Notes {
	notes := Notes{Comment: p[commentKey], Collation: p[collationKey], Properties: map[string]string{}}
	maps.Copy(notes.Properties, p)
	dropStatistics(notes.Properties)
	maps.DeleteFunc(notes.Properties, func(key, _ string) bool {
		return slices.Contains(ownKeys, key) || strings.HasPrefix(key, "spark.sql.") || strings.HasPrefix(key, "view.")
	})
	return notes
}

// alter puts other notes in the place of these, in the properties that hold them.
func (n Notes) alter(p hms.Parameters, edited Notes) error {
	for key := range n.Properties {
		delete(p, key)
	}
	err := setAll(p, optionsOf(edited.Properties))
	for key, text := range map[string]string{commentKey: edited.Comment, collationKey: edited.Collation} {
		delete(p, key)
		if text != "" {
			p[key] = text
		}
	}
	return err
}

// prefixed returns the properties that start with a prefix, without that.
func prefixed(p hms.Parameters, prefix string) map[string]string {
	found := map[string]string{}
	for key, text := range p {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			found[name] = text
		}
	}
	return found
}

func setPrefixed(p hms.Parameters, prefix string, entries map[string]string) {
	for name, text := range entries {
		p[prefix+name] = text
	}
}

// The properties in which Spark keeps CLUSTERED BY.
const (
	bucketsKey           = schemaKey + ".numBuckets"
	bucketColumnCountKey = schemaKey + ".numBucketCols"
	bucketColumnKey      = schemaKey + ".bucketCol."
	sortColumnCountKey   = schemaKey + ".numSortCols"
	sortColumnKey        = schemaKey + ".sortCol."
)

func bucketsOf(t *hms.Table) source.Buckets {
	if count, _ := strconv.Atoi(t.Parameters[bucketsKey]); count > 0 {
		return source.Buckets{
			Count:       count,
			Columns:     numbered(t.Parameters, bucketColumnCountKey, bucketColumnKey),
			SortColumns: numbered(t.Parameters, sortColumnCountKey, sortColumnKey),
		}
	}
	if t.Storage.Buckets <= 0 {
		return source.Buckets{}
	}
	buckets := source.Buckets{Count: int(t.Storage.Buckets), Columns: t.Storage.BucketColumns}
	for _, order := range t.Storage.SortColumns {
		buckets.SortColumns = append(buckets.SortColumns, order.Column)
	}
	return buckets
}

// setBuckets tells Hive of them only in a table of its own kind, since it has another hash than Spark.
func setBuckets(t *hms.Table, buckets source.Buckets, forHive bool) {
	if buckets.Count == 0 {
		return
	}
	t.Parameters[bucketsKey] = strconv.Itoa(buckets.Count)
	setNumbered(t.Parameters, bucketColumnCountKey, bucketColumnKey, buckets.Columns)
	if len(buckets.SortColumns) > 0 {
		setNumbered(t.Parameters, sortColumnCountKey, sortColumnKey, buckets.SortColumns)
	}
	if !forHive {
		return
	}
	t.Storage.Buckets = int32(buckets.Count)
	for _, name := range buckets.Columns {
		t.Storage.BucketColumns = append(t.Storage.BucketColumns, strings.ToLower(name))
	}
	for _, name := range buckets.SortColumns {
		t.Storage.SortColumns = append(t.Storage.SortColumns, hms.Order{Column: strings.ToLower(name), Direction: hms.Ascending})
	}
}
