package standalone

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Table is where a table's rows were when the query was built.
type Table struct {
	// Address is set if they were in files or in a database.
	Address source.Address
	// Schema and Rows, in the form of vector.Table.AppendBinary, are set if they were in memory.
	Schema []types.Field
	Rows   string
	// Unbound is set if the table was only declared, so that the command line must say where its rows are.
	Unbound bool
	// InData is set for a table of files that has a name. With --data, it must be there, so that data sets are never mixed.
	InData bool
	// Declaration applies to the files that the command line names.
	Declaration source.Declaration
}

// Open returns the table as it was built.
func (t Table) Open(formats source.Providers) (source.Table, error) {
	if t.Address.Format != "" {
		return t.Address.Open(formats), nil
	}
	rows := vector.TableOf(t.Schema)
	return source.Memory(t.Schema, rows), rows.UnmarshalBinary([]byte(t.Rows))
}

// bindTables returns the tables of each of these queries. The command line may name those of the others too.
func (r *runner) bindTables(ctx context.Context, queries []Query) ([][]source.Table, error) {
	known, declaredFormats := slices.Clone(r.Named), map[string]string{}
	for _, name := range r.Named {
		declaredFormats[strings.ToLower(name)] = ""
	}
	for _, q := range r.Queries {
		for i, name := range q.TableNames() {
			known = append(known, name)
			declaredFormats[strings.ToLower(name)] = q.Tables[i].Declaration.Format
		}
	}
	if err := r.checkNames(known); err != nil {
		return nil, err
	}
	given, options, err := r.OpenDeclaredTables(ctx, r.Formats, declaredFormats)
	if err != nil {
		return nil, err
	}
	bound := make([][]source.Table, len(queries))
	for n, q := range queries {
		for i, name := range q.TableNames() {
			table, err := r.bind(name, q.Tables[i], given[strings.ToLower(name)], options.Of(name))
			if err != nil {
				return nil, err
			}
			bound[n] = append(bound[n], table)
		}
	}
	isGiven := func(name string) bool { return given[strings.ToLower(name)] != nil }
	if len(r.Data) > 0 && len(known) > 0 && !slices.ContainsFunc(known, isGiven) {
		return nil, sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "--data has none of this program's tables").Suggest("--help lists them")
	}
	return bound, nil
}

// checkNames refuses a --table that no query would read, as when its name is mistyped.
func (r *runner) checkNames(known []string) error {
	for _, flag := range r.Tables {
		name, _, isPair := strings.Cut(flag, "=")
		if isPair && !slices.ContainsFunc(known, func(own string) bool { return strings.EqualFold(own, name) }) {
			return cli.Usagef("--table: this program has no table named %q; --help lists those that it has", name)
		}
	}
	return nil
}

func (r *runner) bind(name string, built Table, given source.Table, options source.Options) (source.Table, error) {
	switch {
	case given != nil:
		return built.Declaration.Bind(given), nil
	case built.InData && len(r.Data) > 0:
		return nil, sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "--data has no table %s", types.QuoteName(name)).
			Suggest("add --table %s=PATH", name)
	case built.Unbound:
		return nil, sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "no data was given for table %s", types.QuoteName(name)).
			Suggest("add --table %s=PATH, or --data DIR", name)
	case built.Address.Format == "" && len(options) > 0:
		return nil, cli.Usagef("--option: the rows of table %s are part of this program, and take no options", types.QuoteName(name))
	default:
		built.Address.Definition.Options = slices.Concat(built.Address.Definition.Options, options)
		return built.Open(r.Formats)
	}
}
