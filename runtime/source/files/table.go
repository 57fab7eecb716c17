package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

type table struct {
	definition source.Definition
	kind       Kind
	format     Format
	location   Location
	settings
	learnt *learnt

	parts       []Part      // nil unless a catalog lists them
	version     *version    // nil unless the table is held at one
	guard       Guard       // or nil
	replacement *Attachment // nil unless it takes over the folder of another table
}

// learnt is what a table shares with its snapshots.
type learnt struct {
	refreshes atomic.Int64
	columns   sync.Map // the names of those that have ever been inferred
}

// settings are the options that every format has.
type settings struct {
	basePath, nameFilter string
	recursive            bool
	rowsPerFile          int // 0 for no limit
}

func settingsOf(o source.Options) (s settings, rest source.Options, err error) {
	s.basePath, s.nameFilter = o.Text("basePath", ""), o.Text("pathGlobFilter", "")
	if s.recursive, err = o.Flag("recursiveFileLookup"); err != nil {
		return s, nil, err
	}
	if s.rowsPerFile, err = strconv.Atoi(o.Text("maxRecordsPerFile", "0")); err != nil {
		return s, nil, sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "the option `maxRecordsPerFile` must be a whole number")
	}
	_, err = o.Choice(source.OverwriteModeOption, "static", "dynamic")
	return s, o.Without("basePath", "pathGlobFilter", "recursiveFileLookup", "maxRecordsPerFile", source.OverwriteModeOption), err
}

func (k Kind) open(location Location, d source.Definition) source.Table {
	t := &table{definition: d, kind: k, location: location, learnt: new(learnt)}
	if d.Path == "" {
		return source.Failed(sqlerr.New("INVALID_EMPTY_LOCATION", "a %s table needs a path", k.Name))
	}
	if err := t.configure(); err != nil {
		return source.Failed(err)
	}
	return t
}

// configure reads the options of the definition.
func (t *table) configure() (err error) {
	d := t.definition
	if t.settings, d.Options, err = settingsOf(d.Options); err != nil {
		return err
	}
	t.format, err = t.kind.New(d)
	return err
}

func (t *table) Address() (source.Address, bool) {
	address := source.Address{Format: t.kind.Name, Definition: t.definition, Links: t.location.links()}
	if t.version != nil && t.location.tree != (pipeTree{}) {
		address.Manifest = t.version.manifest()
	}
	return address, t.location.Shared()
}

// list returns the files of the version at which the table is held. Otherwise it takes a glance, which is enough to plan by.
func (t *table) list(ctx context.Context) ([]File, error) {
	if t.version != nil {
		return slices.Clone(t.version.files), nil
	}
	found, err := glance(ctx, t.listOnce)
	return t.admitted(found), t.location.failure(err)
}

func (t *table) listOnce(ctx context.Context) (listing, error) {
	if t.parts != nil {
		return t.listParts(ctx)
	}
	return t.location.listOnce(ctx)
}

func (t *table) refuseEnclosing(ctx context.Context, why purpose) error {
	if t.version != nil {
		return nil
	}
	if t.parts != nil {
		return t.refuseEnclosingParts(ctx, why)
	}
	return t.location.refuseEnclosing(ctx, why)
}

// admitted returns the files that the options let through, as files of this table.
func (t *table) admitted(found []File) []File {
	for i := range found {
		found[i].refreshes = t.learnt.refreshes.Load()
	}
	if t.nameFilter == "" {
		return found
	}
	patterns := alternatives(t.nameFilter)
	return slices.DeleteFunc(found, func(f File) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(f.Name)) // a malformed pattern matches nothing
			return matched
		})
	})
}

func (t *table) layout(ctx context.Context) (layout, error) {
	found, err := t.list(ctx)
	if err != nil {
		return layout{}, err
	}
	return t.layoutOf(found)
}

func (t *table) layoutOf(found []File) (layout, error) {
	if t.parts != nil {
		return t.layoutOfParts(found)
	}
	for i := range found {
		if t.recursive {
			found[i].within = ""
		} else if t.basePath != "" {
			var ok bool
			if found[i].within, ok = strings.CutPrefix(Absolute(found[i].Name), Absolute(t.basePath)+"/"); !ok {
				return layout{}, sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "%s is not below the basePath %s", found[i].Name, t.basePath)
			}
		}
	}
	l, err := layoutOf(found)
	if declared := t.definition.PartitionBy; len(found) == 0 {
		l.columns = declared
	} else if err == nil && len(declared) > 0 && !sameNames(declared, l.columns) {
		err = t.errPartitioning(l, declared)
	}
	return l, err
}

func (t *table) errPartitioning(l layout, want []string) error {
	return sqlerr.New("CONFLICTING_PARTITION_COLUMN_NAMES", "the files of %s are partitioned by (%s), not by (%s)",
		t.location, strings.Join(l.columns, ", "), strings.Join(want, ", "))
}

// Absolute returns a path that means the same in any working folder.
func Absolute(path string) string {
	l := At(path)
	if absolute, err := filepath.Abs(l.path); l.Local() && err == nil {
		return filepath.ToSlash(absolute)
	}
	return l.path
}

// Anchored returns a definition of a table of files that means the same in any working folder.
func Anchored(d source.Definition) source.Definition {
	d.Path = Absolute(d.Path)
	if base := d.Options.Text("basePath", ""); base != "" {
		d.Options = append(d.Options.Without("basePath"), source.With("basePath", Absolute(base)))
	}
	return d
}

// withoutColumns returns the fields that have none of the names.
func withoutColumns(fields []types.Field, names []string) []types.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f types.Field) bool { return indexOfName(names, f.Name) >= 0 })
}

func (t *table) PartitionColumns(ctx context.Context) ([]string, error) {
	if len(t.definition.PartitionBy) > 0 {
		return t.definition.PartitionBy, nil
	}
	l, err := t.layout(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return l.columns, err
}

// bytesPerRow is a guess for formats that cannot count their rows cheaply.
const bytesPerRow = 100

func (t *table) Statistics(ctx context.Context) (stats source.Statistics, err error) {
	l, err := t.layout(ctx)
	if err != nil {
		return stats, cmp.Or(t.guard.failure(), err)
	}
	measured, ok := t.format.(Measured)
	if ok {
		stats, err = measured.Statistics(ctx, Data{l.files, withoutColumns(t.definition.Schema, l.columns)})
	}
	// A file that is damaged, gone or half there is a fault only for a scan that needs it.
	if !ok || err != nil && isFaultOfFile(ctx, err) {
		stats, err = source.Statistics{}, nil
		for _, f := range l.files {
			stats.Rows += f.Size/bytesPerRow + 1
		}
	}
	if stats.Columns == nil {
		stats.Columns = map[string]source.ColumnStatistics{}
	}
	for i, name := range l.columns {
		distinct := map[value.Cell]bool{}
		for _, texts := range l.texts {
			distinct[texts[i]] = true
		}
		stats.Columns[name] = source.ColumnStatistics{Distinct: int64(len(distinct))}
	}
	return stats, err
}
