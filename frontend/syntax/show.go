package syntax

import "github.com/sqlc-go/sqlc-go/ir"

// Describe is DESCRIBE of a table, a function or a database, or with Column of one column of a table.
type Describe struct {
	statement
	Object           Object
	Name, Column     *Name
	Partition        *PartitionSpec
	Extended, AsJSON bool
}

// DescribeQuery is DESCRIBE QUERY.
type DescribeQuery struct {
	statement
	Query ir.Plan
}

// Show lists objects of a kind. In is their database, or for columns their table; it may be nil.
type Show struct {
	statement
	Object  Object
	In      *Name
	Pattern string // "*" if none was given
	// Only is USER or SYSTEM, for functions.
	Only string
}

// ShowTableExtended is SHOW TABLE EXTENDED. In and Partition may be nil.
type ShowTableExtended struct {
	statement
	In        *Name
	Pattern   string
	Partition *PartitionSpec
}

// ShowProperties is SHOW TBLPROPERTIES, of all of them if Key is nil.
type ShowProperties struct {
	statement
	Table *Name
	Key   *string
}

// ShowCreate is SHOW CREATE TABLE.
type ShowCreate struct {
	statement
	Table   *Name
	AsSerDe bool
}

// ShowPartitions is SHOW PARTITIONS. Partition may be nil.
type ShowPartitions struct {
	statement
	Table     *Name
	Partition *PartitionSpec
}

// ShowCurrent is SHOW CURRENT NAMESPACE.
type ShowCurrent struct{ statement }
