package ir

// The functions that give their argument, unchanged, the collations of the call's type. They last only until the
// comparisons of collated strings have been rewritten.
const (
	// Collate is a COLLATE that the query wrote, which prevails over the collations of other operands.
	Collate = "$collate"
	// WithCollation is one that the analyzer added.
	WithCollation = "$with_collation"
)

// CollationKeys gives its argument with a key, whose bytes compare as the collation does, in place of each collated string.
const CollationKeys = "$collation_keys"
