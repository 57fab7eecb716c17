package sqlcgo_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The ledger is a toy table format. Its log has a numbered file for each version, which lists all of that version's files.
var ledgerFormat = files.TableFormat{
	Name:  "ledger",
	Files: parquet.Kind,
	Open: func(root files.Location, d source.Definition) (files.Layout, error) {
		return ledger{root, d.PartitionBy}, nil
	},
}

type ledger struct {
	root        files.Location
	partitionBy []string
}

type ledgerVersion struct {
	Schema      []types.Field
	PartitionBy []string
	Files       []string
}

func (l ledger) entry(number int) files.Location {
	return l.root.Join(fmt.Sprintf("_ledger/%d.json", number))
}

// latest returns the last version, and how many there are.
func (l ledger) latest(ctx context.Context) (last ledgerVersion, count int, _ error) {
	for ; ; count++ {
		file, err := l.entry(count).File(ctx)
		if errors.Is(err, fs.ErrNotExist) {
			return last, count, nil
		} else if err != nil {
			return last, 0, err
		}
		content, err := file.ReadAll(ctx)
		if err != nil {
			return last, 0, err
		}
		if err := json.Unmarshal(content, &last); err != nil {
			return last, 0, err
		}
	}
}

func (l ledger) List(ctx context.Context, _ files.ListRequest) (files.Listing, error) {
	version, _, err := l.latest(ctx)
	listing := files.Listing{Schema: version.Schema, PartitionBy: version.PartitionBy}
	for _, name := range version.Files {
		file, err := l.root.Join(name).File(ctx)
		if err != nil {
			return listing, err
		}
		var values []value.Cell
		for _, text := range files.PartitionTexts(path.Dir(name))[:len(version.PartitionBy)] {
			values = append(values, value.Some(text))
		}
		listing.Files = append(listing.Files, file)
		listing.Values = append(listing.Values, values)
	}
	return listing, err
}

type ledgerWrite struct {
	*files.Writer
	commit func() error
}

func (w ledgerWrite) Commit() error { return w.commit() }

func (l ledger) Begin(ctx context.Context, writer *files.Writer) (source.Transaction, error) {
	next, number, err := l.latest(ctx)
	if err != nil {
		return nil, err
	}
	if number == 0 {
		next = ledgerVersion{Schema: writer.Description.Schema, PartitionBy: l.partitionBy}
	}
	if writer.Description.Mode == source.Overwrite {
		next.Files = nil
	}
	create := func(name string) (io.WriteCloser, error) {
		next.Files = append(next.Files, name)
		return l.root.Join(name).Create(ctx)
	}
	commit := func() error {
		if err := writer.Finish(); err != nil {
			return err
		}
		content, err := json.Marshal(next)
		if err != nil {
			return err
		}
		return l.entry(number).CreateIfAbsent(ctx, content)
	}
	return ledgerWrite{writer, commit}, writer.Start(next.PartitionBy, create)
}

func TestALayoutAndOneLineMakeATableFormat(t *testing.T) {
	s := open(t, sqlcgo.WithProvider(ledgerFormat.Provider()), sqlcgo.WithWarehouse(""))
	dir := filepath.ToSlash(t.TempDir())
	err := s.Exec(t.Context(), `
		CREATE TABLE sales USING ledger PARTITIONED BY (region) LOCATION '`+dir+`' AS SELECT 1 AS id, 'gone' AS region;
		INSERT OVERWRITE sales VALUES (2, 'east'), (3, 'west');
		INSERT INTO sales VALUES (4, 'west')`)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(dir + "/region=gone"); err != nil {
		t.Fatalf("the files of the first version should stay, so that only the log hides them: %v", err)
	}
	byPath := "ledger.`" + dir + "`"
	for query, want := range map[string]int64{"sales": 9, byPath: 9, byPath + " WHERE region = 'west'": 7} {
		if got, err := sqlcgo.Collect[int64](t.Context(), s.SQL("SELECT sum(id) FROM "+query)); err != nil || got[0] != want {
			t.Errorf("%s: got %v, %v; want %d", query, got, err, want)
		}
	}
	if plan, err := s.SQL("SELECT id FROM sales WHERE region = 'east'").Explain(t.Context()); !strings.Contains(plan, "ledger: 1 of 3 files") {
		t.Errorf("the plan skips no partitions: %s %v", plan, err)
	}
	if err := (ledger{root: files.At(dir)}).entry(2).CreateIfAbsent(t.Context(), nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second writer of a version got %v", err)
	}
}

func TestATableFormatNeedsALocationInAWarehouse(t *testing.T) {
	s := open(t, sqlcgo.WithProvider(ledgerFormat.Provider()), sqlcgo.WithWarehouse(t.TempDir()))
	for _, rest := range []string{"(id INT) USING ledger", "USING ledger AS SELECT 1 AS id"} {
		expectClass(t, s.Exec(t.Context(), "CREATE TABLE sales "+rest), "UNSUPPORTED_FEATURE")
		expectClass(t, s.Table("sales").Err(), "TABLE_OR_VIEW_NOT_FOUND")
	}
}
