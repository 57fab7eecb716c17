package hms

// Parameters are the properties of an object.
type Parameters map[string]string

// Database is a database.
type Database struct {
	Name        string     `hms:"1"`
	Description string     `hms:"2"`
	Location    string     `hms:"3"`
	Parameters  Parameters `hms:"4"`
	Owner       string     `hms:"6"`
	Unknown
}

// The types of table.
const (
	Managed  = "MANAGED_TABLE"
	External = "EXTERNAL_TABLE"
	View     = "VIRTUAL_VIEW"
)

// Table is a table or a view.
type Table struct {
	Name          string     `hms:"1"`
	Database      string     `hms:"2"`
	Owner         string     `hms:"3"`
	Created       int32      `hms:"4"` // in seconds since 1970
	Storage       Storage    `hms:"7"`
	PartitionKeys []Column   `hms:"8"`
	Parameters    Parameters `hms:"9"`
	OriginalText  string     `hms:"10"`
	ExpandedText  string     `hms:"11"`
	Type          string     `hms:"12"`
	Unknown
}

// Summary is a table's line in a listing.
type Summary struct {
	Database string `hms:"1"`
	Name     string `hms:"2"`
	Type     string `hms:"3"`
}

// Column is a column, with its type as Hive spells it.
type Column struct {
	Name    string `hms:"1"`
	Type    string `hms:"2"`
	Comment string `hms:"3"`
}

// Storage says where and how the rows of a table or a partition are kept.
type Storage struct {
	Columns       []Column   `hms:"1"`
	Location      string     `hms:"2"`
	InputFormat   string     `hms:"3"`
	OutputFormat  string     `hms:"4"`
	Buckets       int32      `hms:"6"`
	SerDe         SerDe      `hms:"7"`
	BucketColumns []string   `hms:"8"`
	SortColumns   []Order    `hms:"9"`
	Parameters    Parameters `hms:"10"`
	InSubfolders  bool       `hms:"12"`
	Unknown
}

// Order is a column by which buckets are sorted.
type Order struct {
	Column    string `hms:"1"`
	Direction int32  `hms:"2"`
}

// Ascending is the Direction of an [Order].
const Ascending = 1

// SerDe is the Java class that reads and writes rows, and its settings.
type SerDe struct {
	Class      string     `hms:"2"`
	Parameters Parameters `hms:"3"`
	Unknown
}

// Partition is a partition of a table.
type Partition struct {
	Values     []string   `hms:"1"`
	Database   string     `hms:"2"`
	Table      string     `hms:"3"`
	Storage    Storage    `hms:"6"`
	Parameters Parameters `hms:"7"`
	Unknown
}

// Function is a function of a database.
type Function struct {
	Name      string     `hms:"1"`
	Database  string     `hms:"2"`
	Class     string     `hms:"3"`
	Owner     string     `hms:"4"`
	OwnerType int32      `hms:"5"`
	Type      int32      `hms:"7"`
	Resources []Resource `hms:"8"`
}

// Resource is a file that a function needs.
type Resource struct {
	Type int32  `hms:"1"`
	URI  string `hms:"2"`
}

// The types of an owner, of a function and of a resource that Spark uses.
const (
	User = 1
	Java = 1
	File = 2
)

// ColumnStatistics is what Hive's ANALYZE TABLE found in a column. One kind is set.
type ColumnStatistics struct {
	Name  string `hms:"1"`
	Kinds struct {
		Integer *Spread[int64]   `hms:"2"`
		Double  *Spread[float64] `hms:"3"`
		String  *Spread[Unread]  `hms:"4"`
		Decimal *Spread[Unread]  `hms:"6"`
		Date    *Spread[Day]     `hms:"7"`
	} `hms:"3"`
}

// Spread describes the values of a column.
type Spread[T any] struct {
	Low      *T    `hms:"1"`
	High     *T    `hms:"2"`
	Nulls    int64 `hms:"3"`
	Distinct int64 `hms:"4"`
}

// Day is a date.
type Day struct {
	SinceEpoch int64 `hms:"1"`
}

// Unread stands for a value that is of no use here.
type Unread struct{}
