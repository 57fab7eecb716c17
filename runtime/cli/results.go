package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Sink takes a result a batch at a time.
type Sink = func(columns []*vector.Vector, rows []vector.Row) error

// Results is where results go: standard output, or the file of --output.
type Results struct {
	// Format is the name of the format.
	Format string

	to     io.Writer
	name   string
	format output.Format
}

var formatsByExtension = map[string]string{"csv": "csv", "json": "json", "jsonl": "json", "ndjson": "json", "parquet": "parquet"}

// WithResults calls write with the destination that the flags name. A file appears only if write succeeds.
func (f *Flags) WithResults(write func(*Results) error) error {
	name := cmp.Or(f.Format, formatsByExtension[extension(f.Output)], "table")
	results := &Results{name, os.Stdout, cmp.Or(f.Output, "standard output"), output.Named(name)}
	if results.format == nil {
		return Usagef("cannot write the format %q; --format is one of %s", name, strings.Join(output.Names(), ", "))
	}
	if f.Output == "" {
		return write(results)
	}
	file, err := output.Create(f.Output)
	if err != nil {
		return results.failure(err)
	}
	defer file.Discard()
	results.to = file
	if err := write(results); err != nil {
		return err
	}
	return results.failure(file.Commit())
}

// Print writes one result, whose rows run gives to the sink.
func (r *Results) Print(schema []types.Field, zone *time.Location, run func(Sink) error) error {
	writer := r.format(r.to, schema, zone)
	err := run(func(columns []*vector.Vector, rows []vector.Row) error { return r.failure(writer.Write(columns, rows)) })
	if err != nil {
		return err
	}
	return r.failure(writer.Finish())
}

// PrintText writes text that is no table, such as a plan.
func (r *Results) PrintText(text string) error {
	_, err := io.WriteString(r.to, text)
	return r.failure(err)
}

// ErrOutput is the cause of every failure to write results, after which there is no point in going on.
var ErrOutput = errors.New("the output failed")

func (r *Results) failure(err error) error {
	if err == nil {
		return nil
	}
	failure := sqlerr.Wrap(withoutPath(err), "TASK_WRITE_FAILED", "cannot write %s", r.name)
	failure.Cause = errors.Join(ErrOutput, err)
	return failure
}

// ReportTime prints the time since start if --timing was given.
func (f *Flags) ReportTime(start time.Time) {
	if f.Timing {
		fmt.Fprintf(os.Stderr, "Time taken: %.3f seconds\n", time.Since(start).Seconds())
	}
}
