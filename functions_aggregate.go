package sqlcgo

import "github.com/sqlc-go/sqlc-go/frontend/syntax"

// Count counts the values that are not NULL, or with "*" the rows.
func Count(c ColumnOrName) Column { return over("count", c) }

// CountIf counts the rows for which cond is true.
func CountIf(cond ColumnOrName) Column { return over("count_if", cond) }

// ApproxCountDistinct estimates the number of distinct values.
func ApproxCountDistinct(c ColumnOrName) Column { return over("approx_count_distinct", c) }

// Sum adds the values.
func Sum(c ColumnOrName) Column { return over("sum", c) }

// Avg returns the mean.
func Avg(c ColumnOrName) Column { return over("avg", c) }

// Mean is Avg.
func Mean(c ColumnOrName) Column { return over("avg", c) }

// Min returns the least value.
func Min(c ColumnOrName) Column { return over("min", c) }

// Max returns the greatest value.
func Max(c ColumnOrName) Column { return over("max", c) }

// MinBy returns c from the row with the least key.
func MinBy(c, key ColumnOrName) Column { return over("min_by", c, key) }

// MaxBy returns c from the row with the greatest key.
func MaxBy(c, key ColumnOrName) Column { return over("max_by", c, key) }

// First returns the first value, NULL or not.
func First(c ColumnOrName) Column { return over("first", c) }

// Last returns the last value, NULL or not.
func Last(c ColumnOrName) Column { return over("last", c) }

// AnyValue returns one of the values.
func AnyValue(c ColumnOrName) Column { return over("any_value", c) }

// CollectList returns the values that are not NULL, as an array.
func CollectList(c ColumnOrName) Column { return over("collect_list", c) }

// CollectSet is CollectList without repeats.
func CollectSet(c ColumnOrName) Column { return over("collect_set", c) }

// Median returns the middle value.
func Median(c ColumnOrName) Column { return over("median", c) }

// Percentile returns the value below which that fraction of the values lie.
func Percentile(c ColumnOrName, fraction ColumnOrValue) Column {
	return Call("percentile", named(c), fraction)
}

// PercentileApprox estimates Percentile.
func PercentileApprox(c ColumnOrName, fraction ColumnOrValue) Column {
	return Call("percentile_approx", named(c), fraction)
}

// Stddev returns the standard deviation of a sample.
func Stddev(c ColumnOrName) Column { return over("stddev", c) }

// StddevPop returns the standard deviation of a population.
func StddevPop(c ColumnOrName) Column { return over("stddev_pop", c) }

// Variance returns the variance of a sample.
func Variance(c ColumnOrName) Column { return over("variance", c) }

// VarPop returns the variance of a population.
func VarPop(c ColumnOrName) Column { return over("var_pop", c) }

// Corr returns Pearson's correlation.
func Corr(x, y ColumnOrName) Column { return over("corr", x, y) }

// Grouping is 1 in the rows of a rollup or cube that leave the key out, and otherwise 0.
func Grouping(key ColumnOrName) Column { return over("grouping", key) }

// GroupingID returns Grouping of each key as the bits of a number.
func GroupingID(keys ...ColumnOrName) Column { return over("grouping_id", keys...) }

// RowNumber numbers the rows of a window from 1.
func RowNumber() Column { return over("row_number") }

// Rank is RowNumber with ties sharing the first number.
func Rank() Column { return over("rank") }

// DenseRank is Rank with no gaps after ties.
func DenseRank() Column { return over("dense_rank") }

// PercentRank is Rank scaled to run from 0 to 1.
func PercentRank() Column { return over("percent_rank") }

// CumeDist returns the share of the window's rows that are not after this one.
func CumeDist() Column { return over("cume_dist") }

// Ntile divides the window's rows into n groups, and numbers those from 1.
func Ntile(n int) Column { return Call("ntile", n) }

// Lag returns c from that many rows before, or NULL.
func Lag(c ColumnOrName, offset int) Column { return Call("lag", named(c), offset) }

// Lead returns c from that many rows after, or NULL.
func Lead(c ColumnOrName, offset int) Column { return Call("lead", named(c), offset) }

// NthValue returns c from the n-th row of the frame, counting from 1.
func NthValue(c ColumnOrName, n int) Column { return Call("nth_value", named(c), n) }

// CountDistinct counts the distinct combinations of values that are not NULL.
func CountDistinct(columns ...ColumnOrName) Column { return distinct(over("count", columns...)) }

// SumDistinct adds each distinct value once.
func SumDistinct(c ColumnOrName) Column { return distinct(over("sum", c)) }

func distinct(fresh Column) Column {
	fresh.node.(*syntax.Call).Distinct = true
	return fresh
}
