package catalog

import (
	"maps"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Definition is what CREATE TABLE and ALTER TABLE have said of a table's rows. It is empty for a table that a program has supplied.
type Definition struct {
	// Format is what USING or STORED AS named. Hive says that it was the second, so that an overwrite is dynamic.
	Format string
	Hive   bool
	// SerDe is the class that ROW FORMAT called for, if any.
	SerDe string
	// Options are those of OPTIONS, or the properties of the SerDe.
	Options source.Options
	// Location is "" for a table that lives in memory or on a server.
	Location string
	// Managed says that the files go with the table.
	Managed bool
	// Columns is nil if they are left to the source. The last Partitions of them partition the table.
	Columns    []Column
	Partitions int
	Buckets    source.Buckets
	Exceptions source.PartitionExceptions
}

// Clone returns a copy that can be edited.
func (d Definition) Clone() Definition {
	d.Options = slices.Clone(d.Options)
	d.Columns = slices.Clone(d.Columns)
	d.Exceptions.Elsewhere = maps.Clone(d.Exceptions.Elsewhere)
	d.Exceptions.Hidden = slices.Clone(d.Exceptions.Hidden)
	return d
}

// PartitionColumns returns those that partition the table.
func (d Definition) PartitionColumns() []Column { return d.Columns[len(d.Columns)-d.Partitions:] }

// Notes describe a database, a table or a view.
type Notes struct {
	Comment, Owner string
	// Collation is the default for the strings of a view, or of a table's later columns, as a type holds it.
	Collation  string
	Created    time.Time // zero if not known
	Properties map[string]string
}

// Clone returns a copy that can be edited. Its Properties are not nil.
func (n Notes) Clone() Notes {
	properties := map[string]string{}
	maps.Copy(properties, n.Properties)
	n.Properties = properties
	return n
}

// TableNotes are all that can change about a table while its rows are read as before.
type TableNotes struct {
	Notes
	// Analysis is nil unless ANALYZE TABLE has run.
	Analysis *Analysis
	// EmptyPartitions names, as in a=1/b=x, those that exist even while they have no rows.
	EmptyPartitions []string
}

// Clone returns a copy that can be edited.
func (n TableNotes) Clone() TableNotes {
	n.Notes = n.Notes.Clone()
	n.EmptyPartitions = slices.Clone(n.EmptyPartitions)
	return n
}

// Database is what is known of a database besides what it holds.
type Database struct {
	Notes
	// Location is the folder of its managed tables, or "" if they live in memory.
	Location string
}
