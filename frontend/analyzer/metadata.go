package analyzer

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// metadata is the hidden column _metadata of a table of files. No plan has it until a name is found to mean it:
// the analysis then starts again, and adds it to each relation in which it can be named.
type metadata struct {
	field // whose column is nil until it has been added
	table *ir.Table
	// scans has the first column of the table's scan, or of each of those whose union it is.
	scans []*ir.Column
}

const (
	metadataName    = "_metadata"
	whereMetadataIs = "only a table of files has _metadata, and a view or subquery only if it selects it"
)

func isMetadataName(name string) bool { return strings.EqualFold(name, metadataName) }

// metadataOf returns that of a plan which reads one table, or several that are alike, and does no more.
func metadataOf(plan ir.Plan) []metadata {
	m := metadata{field: field{name: metadataName}}
	for _, scan := range tree.Collect[*ir.Scan](plan) {
		if !readsFiles(scan) || len(scan.Columns) == 0 {
			return nil
		}
		m.table = scan.Table
		m.scans = append(m.scans, scan.Columns[0])
	}
	if m.table == nil {
		return nil
	}
	for slices.ContainsFunc(plan.Output(), func(c *ir.Column) bool { return strings.EqualFold(c.Name, m.name) }) {
		m.name = "_" + m.name // as in Spark
	}
	return []metadata{m}
}

// newTableRelation is newRelation for a plan that reads a table.
func newTableRelation(plan ir.Plan) *relation {
	r := newRelation(plan)
	r.metadata = metadataOf(plan)
	return r
}

// AsTable returns a frame that only reads files, perhaps at several paths, with their _metadata.
func (f *Frame) AsTable() *Frame {
	table := *f
	table.metadata = metadataOf(f.Plan)
	return &table
}

// namesTable reports whether an alias of the node keeps _metadata. That of a subquery does not.
func namesTable(node ir.Plan) bool {
	switch node.(type) {
	case *syntax.Relation, *openFrame:
		return true
	case *syntax.Aliased, *syntax.Sample, *syntax.Pipe:
		return namesTable(node.Children()[0])
	default:
		return false
	}
}

// findMetadata is [relation.find] for a name that means no other column of r.
func (e env) findMetadata(r *relation, name *syntax.Name) (found field, rest []string) {
	for n := len(name.Parts) - 1; n >= 0; n-- {
		var candidates []field
		for _, m := range r.metadata {
			if !strings.EqualFold(m.name, name.Parts[n]) || !m.within(name.Parts[:n], e.Dialect) {
				continue
			}
			e.checkMayLocate(m.table, name.Span)
			if m.column != nil && r.defines(m.column) {
				candidates = append(candidates, m.field)
			} else if !slices.Contains(e.wantedMetadata, m.table.Name) {
				e.wantedMetadata = append(e.wantedMetadata, m.table.Name)
			}
		}
		if found = only(name, n, candidates, e.Dialect); found.column != nil {
			return found, name.Parts[n+1:]
		}
	}
	return field{}, nil
}

// withMetadata returns r with a column for each _metadata that is wanted, as far as its rows still have one.
func (e env) withMetadata(r *relation) *relation {
	if len(e.wantedMetadata) == 0 {
		return r
	}
	wider := *r
	wider.outputs, wider.metadata = nil, slices.Clone(r.metadata)
	for i, m := range r.metadata {
		if !slices.Contains(e.wantedMetadata, m.table.Name) {
			continue
		}
		supply := func(scan *ir.Scan) (*ir.Scan, ir.Expr) {
			if len(scan.Columns) == 0 || !slices.Contains(m.scans, scan.Columns[0]) {
				return scan, nil
			}
			return e.metadataStruct(scan)
		}
		c := carrier{supply: supply, known: m.column, name: m.name, definitions: map[*ir.CTE]ir.Plan{}}
		wider.plan, wider.metadata[i].column = c.carry(wider.plan)
	}
	return &wider
}

// metadataStruct returns the scan with the facts that Spark's _metadata has, and that struct.
func (e env) metadataStruct(scan *ir.Scan) (*ir.Scan, ir.Expr) {
	hasRowIndex, err := scan.Table.Source.(source.FileBacked).HasRowIndex(e.ctx)
	check(e.Catalog.Conceal(e.ctx, err, "table "+scan.Table.Name))
	member := func(fact source.Fact) value {
		var column *ir.Column
		scan, column = withFact(scan, fact)
		return value{name: fact.String(), expr: column}
	}
	members := []value{
		member(source.FilePath),
		member(source.FileName),
		member(source.FileSize),
		{name: "file_block_start", expr: ir.BigInt(0)}, // each whole file counts as one block
		{name: "file_block_length", expr: member(source.FileSize).expr},
		member(source.FileModified),
	}
	if hasRowIndex {
		members = append(members, member(source.RowIndex))
	}
	whole := *e.makeStruct(ir.Span{}, members).(*ir.Call)
	whole.T = types.Struct(mapSlice(members, func(v value) types.Field { return types.Field{Name: v.name, Type: v.expr.Type()} })...) // none is ever NULL
	return scan, &whole
}

// metadataInCopy returns the same hidden columns for a copy of their plan that [ir.Refresh] has made.
func metadataInCopy(hidden []metadata, plan, copied ir.Plan) []metadata {
	renamed := byPosition(plan.Output(), copied.Output())
	copies := tree.Collect[*ir.Scan](copied)
	for i, scan := range tree.Collect[*ir.Scan](plan) {
		if len(scan.Columns) > 0 {
			renamed[scan.Columns[0]] = copies[i].Columns[0]
		}
	}
	return mapSlice(hidden, func(m metadata) metadata {
		m.column = renamed[m.column]
		m.scans = mapSlice(m.scans, func(c *ir.Column) *ir.Column { return renamed[c] })
		return m
	})
}
