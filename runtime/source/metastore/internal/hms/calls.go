package hms

import (
	"context"
	"maps"
	"slices"
)

// batch is how many partitions go in one call, as in Hive's own client.
const batch = 300

// Databases returns the names of the databases.
func (c *Client) Databases(ctx context.Context) ([]string, error) {
	return call[[]string](ctx, c, method{name: "get_all_databases"})
}

// Database returns a database.
func (c *Client) Database(ctx context.Context, name string) (Database, error) {
	return call[Database](ctx, c, method{name: "get_database", missing: 1}, name)
}

// CreateDatabase makes a database. With no location, it lies in the metastore's warehouse.
func (c *Client) CreateDatabase(ctx context.Context, d Database) error {
	return do(ctx, c, method{name: "create_database", exists: 1}, d)
}

// AlterDatabase replaces the definition of a database, as far as the metastore lets it change.
func (c *Client) AlterDatabase(ctx context.Context, d Database) error {
	return do(ctx, c, method{name: "alter_database", missing: 2}, d.Name, d)
}

// DropDatabase removes a database, and leaves all files.
func (c *Client) DropDatabase(ctx context.Context, name string, cascade bool) error {
	return do(ctx, c, method{name: "drop_database", missing: 1}, name, false, cascade)
}

// Tables lists the tables and views of a database.
func (c *Client) Tables(ctx context.Context, database string) ([]Summary, error) {
	return call[[]Summary](ctx, c, method{name: "get_table_meta"}, database, "*", []string{})
}

// TableRequest names a table.
type TableRequest struct {
	Database string `hms:"1"`
	Name     string `hms:"2"`
}

// TableResult holds a table.
type TableResult struct {
	Table Table `hms:"1"`
}

// Table returns a table or a view.
func (c *Client) Table(ctx context.Context, database, name string) (*Table, error) {
	result, err := call[TableResult](ctx, c, method{name: "get_table_req", missing: 2}, TableRequest{database, name})
	return &result.Table, err
}

// CreateTable makes a table or a view.
func (c *Client) CreateTable(ctx context.Context, t *Table) error {
	return do(ctx, c, method{name: "create_table", exists: 1, missing: 4}, t)
}

type environment struct {
	Properties Parameters `hms:"1"`
}

// keepStatistics stops the metastore from measuring files that are about to change.
var keepStatistics = environment{Parameters{"DO_NOT_UPDATE_STATS": "true"}}

// AlterTable replaces the definition of a table or a view.
func (c *Client) AlterTable(ctx context.Context, t *Table) error {
	return do(ctx, c, alterTable, t.Database, t.Name, t, keepStatistics)
}

var alterTable = method{name: "alter_table_with_environment_context"}

// AlterTableAndPartitions also gives the table's columns to each partition.
func (c *Client) AlterTableAndPartitions(ctx context.Context, t *Table) error {
	cascade := environment{maps.Clone(keepStatistics.Properties)}
	cascade.Properties["CASCADE"] = "true"
	return do(ctx, c, alterTable, t.Database, t.Name, t, cascade)
}

// RenameTable is [Client.AlterTable] with another name.
func (c *Client) RenameTable(ctx context.Context, t *Table, to string) error {
	renamed := *t
	renamed.Name = to
	return do(ctx, c, alterTable, t.Database, t.Name, renamed, keepStatistics)
}

// DropTable removes a table or a view, and has the metastore delete its files if they are to go too.
func (c *Client) DropTable(ctx context.Context, t *Table, withFiles bool) error {
	return do(ctx, c, method{name: "drop_table", missing: 1}, t.Database, t.Name, withFiles)
}

// PartitionNames returns a name such as a=1/b=2 for each partition.
func (c *Client) PartitionNames(ctx context.Context, t *Table) ([]string, error) {
	return call[[]string](ctx, c, method{name: "get_partition_names"}, t.Database, t.Name, int16(-1))
}

// Partitions returns those of the named partitions that exist.
func (c *Client) Partitions(ctx context.Context, t *Table, names []string) (all []Partition, _ error) {
	for some := range slices.Chunk(names, batch) {
		found, err := call[[]Partition](ctx, c, method{name: "get_partitions_by_names"}, t.Database, t.Name, some)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Additions are partitions to add to a table.
type Additions struct {
	Database    string      `hms:"1"`
	Table       string      `hms:"2"`
	Partitions  []Partition `hms:"3"`
	IfNotExists bool        `hms:"4"`
}

// AddPartitions adds those of the partitions that do not exist. The metastore makes their folders.
func (c *Client) AddPartitions(ctx context.Context, t *Table, partitions []Partition) error {
	for some := range slices.Chunk(partitions, batch) {
		if err := do(ctx, c, method{name: "add_partitions_req"}, Additions{t.Database, t.Name, some, true}); err != nil {
			return err
		}
	}
	return nil
}

// AlterPartitions replaces the definitions of partitions.
func (c *Client) AlterPartitions(ctx context.Context, t *Table, partitions []Partition) error {
	for some := range slices.Chunk(partitions, batch) {
		err := do(ctx, c, method{name: "alter_partitions_with_environment_context"}, t.Database, t.Name, some, keepStatistics)
		if err != nil {
			return err
		}
	}
	return nil
}

// DropPartition removes a partition, and has the metastore delete its folder if that is to go too.
func (c *Client) DropPartition(ctx context.Context, p Partition, withFiles bool) error {
	return do(ctx, c, method{name: "drop_partition", missing: 1}, p.Database, p.Table, p.Values, withFiles)
}

// Partition returns the partition that has these values.
func (c *Client) Partition(ctx context.Context, t *Table, values []string) (Partition, error) {
	return call[Partition](ctx, c, method{name: "get_partition", missing: 2}, t.Database, t.Name, values)
}

// RenamePartition gives a partition other values.
func (c *Client) RenamePartition(ctx context.Context, p Partition, to []string) error {
	renamed := p
	renamed.Values = to
	return do(ctx, c, method{name: "rename_partition"}, p.Database, p.Table, p.Values, renamed)
}

// Functions returns the names of a database's functions.
func (c *Client) Functions(ctx context.Context, database string) ([]string, error) {
	return call[[]string](ctx, c, method{name: "get_functions"}, database, "*")
}

// CreateFunction makes a function.
func (c *Client) CreateFunction(ctx context.Context, f Function) error {
	return do(ctx, c, method{name: "create_function", exists: 1, missing: 4}, f)
}

// AlterFunction replaces the definition of a function.
func (c *Client) AlterFunction(ctx context.Context, f Function) error {
	return do(ctx, c, method{name: "alter_function"}, f.Database, f.Name, f)
}

// DropFunction removes a function.
func (c *Client) DropFunction(ctx context.Context, database, name string) error {
	return do(ctx, c, method{name: "drop_function", missing: 1}, database, name)
}

// Function returns a function.
func (c *Client) Function(ctx context.Context, database, name string) (Function, error) {
	return call[Function](ctx, c, method{name: "get_function", missing: 2}, database, name)
}

type statisticsRequest struct {
	Database string   `hms:"1"`
	Table    string   `hms:"2"`
	Columns  []string `hms:"3"`
	Engine   string   `hms:"6"`
}

// StatisticsResult holds the statistics of columns.
type StatisticsResult struct {
	Columns []ColumnStatistics `hms:"1"`
}

// ColumnStatistics returns what Hive knows of the columns of a table.
func (c *Client) ColumnStatistics(ctx context.Context, t *Table) ([]ColumnStatistics, error) {
	request := statisticsRequest{Database: t.Database, Table: t.Name, Engine: "hive"}
	for _, column := range t.Storage.Columns {
		request.Columns = append(request.Columns, column.Name)
	}
	result, err := call[StatisticsResult](ctx, c, method{name: "get_table_statistics_req"}, request)
	return result.Columns, err
}
