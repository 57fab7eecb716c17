package write

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A file's first rows decide how it is shredded. Each field costs two columns, which few rows or rare fields do not repay.
const (
	leastSample, mostSample = 256, 4096
	commonShare             = 10 // a common field is in one row of so many, or more
	mostShredded            = 100
	deepestShredded         = 4
	mostCounted             = 10_000 // names, in a column whose objects are maps
)

// census counts what the sampled variants have at one path.
type census struct {
	count  int
	kinds  [variant.Object + 1]int
	scalar [variant.Object + 1]*types.Type // of each kind; of decimals, that with the greatest scale
	fields map[string]*census
}

// surveyor chooses the shredding of one column.
type surveyor struct {
	arena             value.Arena
	counted, shredded int // fields
	leastCount        int
}

// inferShredding returns how to shred a column of which these are the first values.
func inferShredding(column *vector.Column) shredding {
	var s surveyor
	var root census
	for i := 0; i < column.Len() && root.count < mostSample; i++ {
		if !column.IsNull(i) {
			s.arena.Reset()
			s.count(&root, variant.Of(column.String(i)), 0)
		}
	}
	if root.count < leastSample {
		return shredding{}
	}
	s.leastCount = root.count / commonShare
	return s.choose(&root)
}

func (s *surveyor) count(c *census, v variant.Value, depth int) {
	kind := v.Kind()
	c.count++
	c.kinds[kind]++
	if _, t := v.Scalar(&s.arena); t != nil && (c.scalar[kind] == nil || t.Scale > c.scalar[kind].Scale) {
		c.scalar[kind] = t
	}
	if kind != variant.Object || depth == deepestShredded {
		return
	}
	if c.fields == nil {
		c.fields = map[string]*census{}
	}
	fields := v.Members()
	for i := range fields.Len() {
		name, _ := fields.Name(i)
		if c.fields[name] == nil && s.counted < mostCounted {
			c.fields[strings.Clone(name)] = new(census)
			s.counted++
		}
		if field := c.fields[name]; field != nil {
			s.count(field, fields.At(i), depth+1)
		}
	}
}

// isShreddable reports whether scalars of a kind have a SQL type that holds them whole, and that Spark reads in a variant.
func isShreddable(kind variant.Kind) bool {
	return kind != variant.Time && kind != variant.TimestampNanos && kind != variant.TimestampNTZNanos
}

// choose shreds the kind that most of the values have, apart from nulls.
func (s *surveyor) choose(c *census) shredding {
	const mostScale = 9
	c.kinds[variant.Null] = 0
	kind := variant.Kind(slices.Index(c.kinds[:], slices.Max(c.kinds[:])))
	switch t := c.scalar[kind]; {
	case kind == variant.Object:
		return shredding{fields: s.chooseFields(c.fields)}
	case kind == variant.Decimal:
		return shredding{scalar: types.Decimal(types.MaxInt64Precision, min(t.Scale, mostScale))}
	case isShreddable(kind):
		return shredding{scalar: t}
	default:
		return shredding{}
	}
}

// chooseFields takes the commonest first. It leaves out a name that differs from another only in case, which readers confuse.
func (s *surveyor) chooseFields(counts map[string]*census) (fields []shredding) {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b].count-counts[a].count, cmp.Compare(a, b)) })
	for _, name := range names {
		if counts[name].count < s.leastCount || s.shredded == mostShredded {
			break
		}
		if name == "" || slices.ContainsFunc(fields, func(f shredding) bool { return strings.EqualFold(f.name, name) }) {
			continue
		}
		s.shredded++
		field := s.choose(counts[name])
		field.name = name
		fields = append(fields, field)
	}
	slices.SortFunc(fields, func(a, b shredding) int { return cmp.Compare(a.name, b.name) })
	return fields
}

// shredVariants describes the file anew, once its first slab shows what its VARIANT columns hold.
func (w *Writer) shredVariants(first *vector.Table) error {
	w.shreddings = map[string]shredding{}
	for i, column := range w.schema {
		if isVariant(column.Type) {
			w.shreddings[column.Name] = inferShredding(first.Columns[i])
		}
	}
	w.columns, w.leaves = nil, nil
	return w.describe(w.schema)
}
