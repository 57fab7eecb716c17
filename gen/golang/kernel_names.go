package golang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// kernelLabel says what a kernel does for its query, such as "filter orders by day" or "count rows and sum total".
func kernelLabel(q *pipeline.Query, k *pipeline.Kernel) string {
	var aggregates, outputs []string
	filters := false
	for stmt := range pipeline.All(k.Body) {
		written := pipeline.Defined(stmt)
		switch stmt := stmt.(type) {
		case *pipeline.Accumulate:
			aggregates = append(aggregates, stmt.Name)
		case *pipeline.Filter:
			filters = true
		case *pipeline.Set:
			written = stmt.Var
		default:
		}
		if written != nil && written.Slot != pipeline.Local {
			outputs = append(outputs, written.Name)
		}
	}
	switch {
	case len(aggregates) > 0:
		return enumerate(aggregates)
	case filters:
		return filterLabel(q, k)
	case len(outputs) == 1 && len(k.Reads) == 1:
		return "compute " + outputs[0] + " from " + k.Reads[0].Name
	case len(outputs) > 0:
		return "compute " + enumerate(outputs)
	default:
		return "check " + q.Labels[k.Pipeline].Rows
	}
}

// filterLabel names the table only if the test is of that alone.
func filterLabel(q *pipeline.Query, k *pipeline.Kernel) string {
	scan, isOfTable := q.Program.Pipelines[k.Pipeline].Source.(program.Scan)
	var columns []string
	for _, v := range k.Reads {
		columns = append(columns, v.Name)
		isOfTable = isOfTable && scan.Gives(v.Slot)
	}
	label := "filter"
	if isOfTable {
		label += " " + q.Labels[k.Pipeline].Rows
	}
	if len(columns) > 0 {
		label += " by " + enumerate(columns)
	}
	return label
}

// enumerate mentions the first two labels that differ.
func enumerate(labels []string) string {
	first := labels[0]
	others := slices.Compact(slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return label == first }))
	switch len(others) {
	case 0:
		return first
	case 1:
		return first + " and " + others[0]
	default:
		return first + " and others"
	}
}

// pluginKernelLabel says only which loop it is, for a profile.
func pluginKernelLabel(k *pipeline.Kernel) string {
	verb, _, _ := strings.Cut(k.Name, " ")
	return "pipeline" + strconv.Itoa(int(k.Pipeline)) + " " + verb
}
