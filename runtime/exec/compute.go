package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (f *flow) compute(step program.Compute) recipe {
	return func(_ *worker, next operator) operator {
		apply := func(b *batch) error { return f.callKernel(step, b) }
		if step.Memoize {
			apply = (&verdicts{slot: step.Reads[0], filter: apply}).apply
		}
		return func(b *batch) error {
			if err := b.loadInto(nil, step.Reads); err != nil {
				return err
			}
			if err := apply(b); err != nil {
				return err
			}
			return next.then(b)
		}
	}
}

func (r *run) callKernel(step program.Compute, b *batch) error {
	for _, slot := range step.Reads {
		b.Vectors[slot].Decode(b.Rows)
	}
	for _, slot := range step.Writes {
		b.write(slot)
	}
	if err := (*r.kernels.Load())[step.Kernel](&b.Batch); err != nil {
		return r.errorAt(program.Site(b.Site), err)
	}
	return r.err() // a kernel that sees the query stop returns at once, with its work half done
}

// verdicts runs a filter once for each entry of a dictionary that rows really use, and then filters by code.
type verdicts struct {
	slot   program.Slot
	filter operator

	dictionary    *vector.Dictionary
	byCode        []verdict // the last is for NULL
	rows, pending [vector.Size]vector.Row
}

type verdict uint8

const (
	untried verdict = 0
	dropped verdict = 2
	kept    verdict = 3
)

func (v *verdicts) apply(b *batch) error {
	column := b.Vectors[v.slot]
	if column.Dictionary == nil {
		return v.filter(b)
	}
	if column.Dictionary != v.dictionary {
		v.dictionary, v.byCode = column.Dictionary, append(v.byCode[:0], make([]verdict, column.Dictionary.Entries.Len()+1)...)
	}
	rows := append(v.rows[:0], b.Rows...) // the selection is about to be overwritten, and may be needed again
	if v.selectKnown(b, column, rows) {
		return nil
	}
	b.Rows = v.pending[:0]
	for _, i := range rows {
		if known := &v.byCode[v.code(column, i)]; *known == untried {
			*known, b.Rows = dropped, append(b.Rows, i)
		}
	}
	if err := v.filter(b); err != nil {
		return err
	}
	for _, i := range b.Rows {
		v.byCode[v.code(column, i)] = kept
	}
	v.selectKnown(b, column, rows)
	return nil
}

func (v *verdicts) code(column *vector.Vector, i vector.Row) int {
	if column.Nulls()[i&vector.Mask] {
		return len(v.byCode) - 1
	}
	return int(column.Codes()[i&vector.Mask])
}

// selectKnown selects the rows known to be kept, and reports whether every row's verdict was known.
func (v *verdicts) selectKnown(b *batch, column *vector.Vector, rows []vector.Row) bool {
	byCode, codes, nulls, hasNulls := v.byCode, column.Codes(), column.Nulls(), column.HasNulls
	all, n := dropped, 0
	for _, i := range rows {
		known := byCode[codes[i&vector.Mask]]
		if hasNulls && nulls[i&vector.Mask] {
			known = byCode[len(byCode)-1]
		}
		b.Kept[n&vector.Mask] = i
		all, n = all&known, n+int(known&1)
	}
	b.Rows = b.Kept[:n]
	return all != untried
}
