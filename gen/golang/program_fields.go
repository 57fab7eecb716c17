package golang

import (
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// This is the vocabulary of a program. It only makes the Go easier to read: a type or a field that it does not know
// is printed all the same, with names for the indexes in it whose types say what they are.

func (p *programPrinter) spell(v reflect.Value) (phrase, bool) {
	for _, shared := range p.shared {
		if isSameList(v, shared.list) {
			return word(shared.variable), true
		}
	}
	switch v := v.Interface().(type) {
	case program.Arg:
		return named(p.args, int(v)), true
	case program.Site:
		return named(p.sites, int(v)), true
	case program.StateID:
		return named(p.states, int(v)), true
	case program.PipelineID:
		return named(p.pipelines, int(v)), true
	case program.Slot:
		return named(p.slots, int(v)), true
	case program.KernelID:
		return word(p.draft + ".Kernel").call(word(p.kernels[v])), true
	case program.AggregateID:
		f := p.Aggregates[v]
		create := phrase{gosyntax.Accumulators(f.Func.Go, f.TypeArgs), len("kernel.NewAccumulators[agg., int64]") + len(f.Func.Go.Name)}
		return word(p.draft + ".Aggregate").call(create), true
	case *sqlerr.Source:
		return word(p.file.source(p.name, v)), true
	default:
		return phrase{}, false
	}
}

func named(names []string, i int) phrase {
	if name := at(names, i); name != "" {
		return word(name)
	}
	return number(i)
}

// noted spells a number with a comment that says what it stands for.
func noted(labels []string, i int) phrase {
	if at(labels, i) == "" {
		return number(i)
	}
	note := "/* " + gosyntax.Identifier(labels[i]) + " */"
	return number(i).then(phrase{jen.Comment(note), len(note)})
}

func (p *programPrinter) spellField(owner reflect.Value, name string) (phrase, bool) {
	v := owner.FieldByName(name)
	switch owner := owner.Interface().(type) {
	case program.Program:
		return p.programField(v, name)
	case program.Pipeline:
		if name == "Slots" {
			return p.givenSlots(owner.Slots), true
		}
	case program.Scan:
		if name == "Table" {
			return noted(p.Program.Tables, owner.Table), true
		}
	case program.ScanFilter, program.ScanMember, program.CountOf:
		if name == "Column" {
			return indexes(v, named, p.slots)
		}
	case program.ScanCondition:
		switch name {
		case "Columns":
			return indexes(v, named, p.slots)
		case "Slot": // of its own pipeline
			return number(int(owner.Slot)), true
		}
	case program.Aggregation:
		switch name {
		case "GroupBy":
			return indexes(v, named, p.slots)
		case "Uses":
			return keyedList(v, p.slots, p.elements(v)), true
		}
	case program.JoinKey, program.SortKey, program.JoinTable, program.WindowCall, program.Bound:
		if slices.Contains([]string{"Column", "Ends", "Failed", "Wildcards", "Value", "Default", "Key", "Edge"}, name) {
			return indexes(v, noted, p.storedColumns())
		}
	case program.GroupJoin:
		if name == "Columns" {
			return indexes(v, noted, p.stored[owner.Table])
		}
	case program.Values:
		return p.rows(owner.Rows)
	case source.Default:
		if name == "Value" {
			return p.defaultValue(owner)
		}
	}
	return phrase{}, false
}

func (p *programPrinter) programField(v reflect.Value, name string) (phrase, bool) {
	var items []phrase
	switch name {
	case "Constants":
		for i, cell := range p.Program.Constants {
			items = append(items, cellLiteral(p.ConstantTypes[i], cell))
		}
		return word("[]").then(constructor("Cell")).braces(items, filled(items)), true
	case "Types":
		return keyedList(v, p.types, p.elements(v)), true
	case "Sites":
		return keyedList(v, p.sites, p.elements(v)), true
	case "States":
		for id := range v.Len() {
			p.state = program.StateID(id)
			items = append(items, p.value(v.Index(id), true))
		}
		return keyedList(v, p.states, items), true
	default:
		return phrase{}, false
	}
}

// givenSlots spells the types of slots, other than those that are left to be inferred.
func (p *programPrinter) givenSlots(slots []*types.Type) phrase {
	var items []phrase
	for i, t := range slots {
		if t != nil {
			items = append(items, keyed(p.slots[i], typePhrase(t)))
		}
	}
	return typeName(reflect.TypeOf(slots), false).braces(items, filled(items))
}

// storedColumns returns the labels of the state that is being printed, or else of the slots, which a window's calls index.
func (p *programPrinter) storedColumns() []string {
	if p.slots != nil {
		return p.slots
	}
	return p.stored[p.state]
}

// keyedList spells a list with the name of each index before its element.
func keyedList(v reflect.Value, names []string, items []phrase) phrase {
	for i := range min(len(names), len(items)) {
		items[i] = keyed(names[i], items[i])
	}
	return list(typeName(v.Type(), false), v.Type().Elem(), items)
}

// indexes spells a plain number, or a list of them.
func indexes(v reflect.Value, spell func(names []string, i int) phrase, names []string) (phrase, bool) {
	switch held := v.Interface().(type) {
	case int:
		return spell(names, held), true
	case []int:
		var items []phrase
		for _, i := range held {
			items = append(items, spell(names, i))
		}
		return word("[]int").braces(items, filled(items)), true
	default:
		return phrase{}, false
	}
}

func (p *programPrinter) rows(rows []value.List) (phrase, bool) {
	var items []phrase
	size := 0
	for _, row := range rows {
		size += len(row)
		if size > maxSpelledBytes {
			return phrase{}, false
		}
		cells, ok := listMembers(row, func(i int) *types.Type { return p.slotTypes[i] })
		if !ok {
			return phrase{}, false
		}
		items = append(items, constructor("ListOf").call(cells...))
	}
	return word("[]").then(constructor("List")).braces(items, items), true
}

func (p *programPrinter) defaultValue(d source.Default) (phrase, bool) {
	scan, _ := p.pipeline.Source.(program.Scan)
	for _, column := range scan.Columns {
		if column.Name == d.Column {
			return cellLiteral(column.Type, value.Some(d.Value)).then(word(".V")), true
		}
	}
	return phrase{}, false
}

// saysNothing knows the fields that are amounts, and those that the others make meaningless.
func (p *programPrinter) saysNothing(owner reflect.Value, name string) bool {
	switch owner := owner.Interface().(type) {
	case sqlerr.Span:
		return owner.Source == nil
	case program.Compute:
		return name == "Site" && !owner.Builds
	case program.Probe:
		return name == "Site" && owner.Keep != program.OnePair || name == "Marker" && owner.Keep != program.AllMarked
	case program.Unnest:
		return name == "Site" && !owner.Streamed
	case program.Sorter:
		return name == "Partitions" || name == "Leaders"
	case program.SortKey:
		return name == "Param" && owner.Choice == ""
	case program.Window:
		return name == "Leaves" && len(owner.Aggregates) == 0
	case program.WindowCall:
		return !slices.Contains(windowFields[owner.Func], name) || name == "Default" && !owner.HasDefault ||
			name == "N" && owner.GivenN != nil
	case program.Bound:
		return name == "Offset" && (owner.Kind != program.Rows || owner.GivenOffset != nil) ||
			(name == "Key" || name == "Edge") && owner.Kind != program.Reach
	default:
		return false
	}
}

// windowFields are those of a WindowCall that each function uses.
var windowFields = map[program.WindowFunc][]string{
	program.Ntile:     {"N"},
	program.Lead:      {"Value", "N", "Default"},
	program.NthValue:  {"Value", "N", "Start", "End"},
	program.OverFrame: {"Aggregate", "Start", "End"},
}
