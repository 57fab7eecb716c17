package sqlerr

// SQLState returns the five-character code that Spark reports for c, or "" if it has none.
func (c Class) SQLState() string { return sqlStates[c.Main()] }

var sqlStates = map[Class]string{
	"ARITHMETIC_OVERFLOW": "22003",
	"DIVIDE_BY_ZERO":      "22012",
	"INTERNAL_ERROR":      "XX000",
}
