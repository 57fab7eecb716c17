package source

// Address is what another process needs in order to open a table.
type Address struct {
	// Format names a sub-package whose Table function opens Path.
	Format, Path string
}

// Addressed is a Table that another process may be able to open.
type Addressed interface {
	// Address returns false if only this process can reach the table.
	Address() (Address, bool)
}
