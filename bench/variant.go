package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// variantEvents makes JSON objects of about 300 bytes. Some lack a field, and a few have a string where the others have a number.
const variantEvents = `
CREATE TEMPORARY FUNCTION draw(n BIGINT, salt STRING, most INT) RETURN pmod(xxhash64(n, salt), most);
CREATE TEMPORARY VIEW events AS SELECT concat(
  '{"id":', id, ',"type":"', elt(1 + int(draw(id, 'type', 4)), 'view', 'click', 'search', 'purchase'),
  '","at":"', timestamp_seconds(1740000000 + id * 15), '","session":"', left(md5(string(id div 7)), 16),
  '","user":{"id":', draw(id, 'user', 250000), ',"tier":"', elt(1 + int(draw(id, 'tier', 3)), 'basic', 'silver', 'gold'),
  '","age":', if(draw(id, 'shy', 1000) = 0, '"unknown"', string(18 + draw(id, 'age', 60))),
  '},"page":"/shop/', draw(id, 'shelf', 40), '/item/', draw(id, 'item', 90000), '"',
  if(draw(id, 'tagged', 3) = 0, '', concat(',"tags":["t', draw(id, 'a', 50), '","t', draw(id, 'b', 50), '"]')),
  ',"price":', draw(id, 'price', 500), '.', 10 + draw(id, 'cents', 90), ',"mobile":', draw(id, 'mobile', 2) = 0,
  ',"device":{"os":"', elt(1 + int(draw(id, 'os', 3)), 'android', 'ios', 'linux'), '","version":', draw(id, 'version', 20), '}}') AS json
FROM range(%[2]d);
CREATE TABLE as_text USING parquet LOCATION '%[1]s/text' AS SELECT json FROM events;
CREATE TABLE unshredded USING parquet OPTIONS (shredVariants false) LOCATION '%[1]s/unshredded' AS SELECT parse_json(json) AS v FROM as_text;
CREATE TABLE shredded USING parquet LOCATION '%[1]s/shredded' AS SELECT parse_json(json) AS v FROM as_text`

// variantPaths are totals of one part each, which stands for PART.
var variantPaths = []struct{ path, as, total string }{
	{"id", "BIGINT", "sum(PART)"},
	{"user.age", "INT", "sum(PART)"},
	{"price", "DECIMAL(9,2)", "CAST(sum(PART) * 100 AS BIGINT)"},
	{"device.os", "STRING", "count_if(PART = 'ios')"},
	{"tags[1]", "STRING", "sum(length(PART))"},
}

// timeVariant compares a path into a VARIANT with the same path into JSON text, both from Parquet.
func timeVariant(args []string) error {
	flags := flag.NewFlagSet("variant", flag.ExitOnError)
	rows := flags.Int("rows", 1_000_000, "how many objects the tables have")
	runs := flags.Int("runs", 7, "timed runs of each; the least CPU time counts")
	profile := flags.String("cpuprofile", "", "write a CPU profile to this file")
	if err := flags.Parse(args); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "sqlc-go-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	session, err := sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithThreads(1))
	if err != nil {
		return err
	}
	defer session.Close()
	ctx := context.Background()
	if err := session.Exec(ctx, fmt.Sprintf(variantEvents, filepath.ToSlash(folder), *rows)); err != nil {
		return err
	}
	stop, err := measure.StartProfile(*profile)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Printf("%-10s %8s %14s %7s %12s %7s\n", "path", "text ms", "unshredded ms", "ratio", "shredded ms", "ratio")
	for _, p := range variantPaths {
		query := func(part, table string) string {
			return "SELECT " + strings.ReplaceAll(p.total, "PART", "try_cast("+part+" AS "+p.as+")") + " FROM " + table
		}
		times, err := timeAgreeing(ctx, session, *runs,
			query("get_json_object(json, '$."+p.path+"')", "as_text"), query("v:"+p.path, "unshredded"), query("v:"+p.path, "shredded"))
		if err != nil {
			return fmt.Errorf("%s: %w", p.path, err)
		}
		text, unshredded, shredded := times[0], times[1], times[2]
		fmt.Printf("%-10s %8.1f %14.1f %7.1f %12.1f %7.1f\n", p.path, text, unshredded, text/unshredded, shredded, text/shredded)
	}
	return nil
}

// timeAgreeing returns the least milliseconds of CPU time that each query takes. All must give the one number that the first does.
func timeAgreeing(ctx context.Context, session *sqlcgo.Session, runs int, queries ...string) (times []float64, _ error) {
	want, err := sqlcgo.Collect[int64](ctx, session.SQL(queries[0]))
	if err != nil {
		return nil, err
	}
	for _, query := range queries {
		took, err := measure.Fastest(runs, expecting(ctx, want[0], func() *sqlcgo.DataFrame { return session.SQL(query) }))
		if err != nil {
			return nil, err
		}
		times = append(times, milliseconds(took.CPU))
	}
	return times, nil
}
