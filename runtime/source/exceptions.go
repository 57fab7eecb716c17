package source

// PartitionExceptions are the ways in which a table's partitions differ from what its folders show. The zero value has none.
type PartitionExceptions struct {
	// Elsewhere has the paths of the partitions that do not lie in their usual folders, by the names of those, such as a=1/b=x.
	Elsewhere map[string]string `json:",omitempty"`
	// Hidden are the files of partitions that have been dropped, by their paths from the table's folder, or whole if they lie outside it.
	Hidden []string `json:",omitempty"`
}

// IsZero reports whether the folders tell all.
func (e PartitionExceptions) IsZero() bool { return len(e.Elsewhere)+len(e.Hidden) == 0 }
