package analyzer

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// ReadsZone reports whether the expressions of a plan may depend on the session time zone.
func ReadsZone(plan ir.Plan) bool {
	return slices.ContainsFunc(ir.AllExprs(plan), func(e ir.Expr) bool {
		call, isCall := e.(*ir.Call)
		return ir.ReadsMoment(e) && (!isCall || call.Func.Has(ir.Stable))
	})
}

var namesOfUTC = []string{"UTC", "Etc/UTC", "GMT", "Etc/GMT", "Z", "+00:00"}

func sameZone(a, b string) bool {
	return a == b || slices.Contains(namesOfUTC, a) && slices.Contains(namesOfUTC, b)
}

// zoneNeeded is the cause of the refusal of what works only in this time zone.
type zoneNeeded string

func (z zoneNeeded) Error() string { return "the time zone " + string(z) + " is needed" }

func (z zoneNeeded) refusal(what string) *sqlerr.Error {
	err := sqlerr.New(unsupported, "%s works in the time zone %s, in which it was made; set that zone, or create it again", what, string(z))
	err.Cause = z
	return err
}

// checkZone refuses what Spark would compute in the time zone in which it was made, since a query here has only one.
func (e env) checkZone(what, zone string, at ir.Span) {
	if zone != "" && !sameZone(zone, e.Zone) {
		check(zoneNeeded(zone).refusal(what).At(at))
	}
}

// checkBodyZone is [env.checkZone] for the plan of the view or function whose body e is.
// Tables are read in the session's zone, so by setting another a guest could move rows past the filter that hides them.
func (e env) checkBodyZone(what, zone string, body ir.Plan, at ir.Span) {
	if e.isForeign() {
		zone = cmp.Or(zone, e.HostZone)
	}
	if !sameZone(zone, e.Zone) && (ReadsZone(body) || e.isForeign() && e.usesLocalTimes(body)) {
		e.checkZone(what, zone, at)
	}
}

// usesLocalTimes reports whether a plan may do more than pass on the values that a table reads in the session's zone.
func (e env) usesLocalTimes(plan ir.Plan) bool {
	nodes := slices.Collect(tree.All(plan))
	for _, expr := range ir.AllExprs(plan) {
		if subquery, ok := expr.(*ir.Subquery); ok {
			nodes = slices.AppendSeq(nodes, tree.All(subquery.Plan))
		}
	}
	return slices.ContainsFunc(nodes, func(node ir.Plan) bool {
		scan, ok := node.(*ir.Scan)
		return ok && (isRetypedDatabase(scan.Table) || e.hasLocalTimes(scan) && slices.ContainsFunc(nodes, usesTimestamps))
	})
}

func addressOf(table *ir.Table) (address source.Address) {
	if addressed, ok := table.Source.(source.Addressed); ok {
		address, _ = addressed.Address() // it does not matter who can reach it
	}
	return address
}

// isRetypedDatabase reports whether a database's timestamps may arrive as another type, such as the local date.
func isRetypedDatabase(table *ir.Table) bool {
	address := addressOf(table)
	return address.Format == "jdbc" && (address.Definition.Schema != nil || address.Definition.Options.Text("customSchema", "") != "")
}

// hasLocalTimes reports whether a scan has a timestamp that is not known to be stored as an instant.
func (e env) hasLocalTimes(scan *ir.Scan) bool {
	timestamps := slices.DeleteFunc(slices.Clone(scan.Fields), func(f types.Field) bool { return !holdsTimestamp(f.Type) })
	if inMemory := scan.Table.Latest != nil; inMemory || len(timestamps) == 0 {
		return false
	}
	files, ok := scan.Table.Source.(source.Partitioned)
	if format := addressOf(scan.Table).Format; !ok || format != "parquet" && format != "avro" {
		return true
	}
	// The names of folders are text in any format.
	return slices.ContainsFunc(must(files.PartitionColumns(e.ctx)), func(name string) bool { return source.FindColumn(timestamps, name) >= 0 })
}

// usesTimestamps reports whether an operator compares timestamps or computes with them.
func usesTimestamps(node ir.Plan) bool {
	_, projects := node.(*ir.Project)
	if _, ok := node.(*ir.SetOp); ok {
		return slices.ContainsFunc(node.Output(), func(c *ir.Column) bool { return holdsTimestamp(c.T) })
	}
	return slices.ContainsFunc(node.Exprs(), func(root ir.Expr) bool {
		if _, isColumn := root.(*ir.Column); isColumn && projects {
			return false
		}
		return tree.Exists(root, func(e ir.Expr) bool {
			switch e.(type) {
			case *ir.Column, *ir.Subquery:
				return holdsTimestamp(e.Type())
			}
			return false
		})
	})
}

func holdsTimestamp(t *types.Type) bool {
	return t.Contains(func(t *types.Type) bool { return t.Kind == types.TimestampKind })
}
