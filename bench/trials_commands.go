package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// The queries of the table t that jobs share.
const (
	allRows      = "SELECT * FROM t"
	actionTotals = "SELECT action, count(*) AS visits, sum(latency) AS latency, max(link) AS link FROM t GROUP BY 1 ORDER BY 1"
)

// What a digest covers. Each value is cast to one type, since a text file does not say which it has.
const (
	flatValues = "visit_id::BIGINT, customer_id::BIGINT, basket::VARCHAR, seen::TIMESTAMP, action, region, latency::INT, " +
		"link, keywords, total::DECIMAL(16,2), risk::DOUBLE"
	nestedValues = flatValues + ", labels::VARCHAR[], lines::STRUCT(product BIGINT, units INT, price BIGINT)[], " +
		"place::STRUCT(town VARCHAR, point STRUCT(x DOUBLE, y DOUBLE), floor INT)"
)

// digest returns DuckDB's query that sums up the values of a table t, and the order of one column unless that is "".
func digest(values, ordered string) string {
	order := "0"
	if ordered != "" {
		order = "hash(row_number() OVER (), " + ordered + ")"
	}
	return "SELECT count(*), sum(content), sum(position) FROM (SELECT hash(" + values + ") AS content, " + order + " AS position FROM t)"
}

// printedFile is where a command's standard output goes.
const printedFile = "printed.csv"

// query returns the arguments that make sqlc-go run a statement.
func (t *trials) query(statement string, flags ...string) []string {
	return append([]string{t.program, "query", "--threads", fmt.Sprint(t.threads), "--time-zone", "UTC", "-e", statement}, flags...)
}

// duckCopy returns the arguments that make DuckDB write the rows of a query.
func (t *trials) duckCopy(query, path, options string) []string {
	return []string{t.duck, fmt.Sprintf("SET threads = %d; SET TimeZone = 'UTC'; COPY (%s) TO %s %s", t.threads, query, quoteString(path), options)}
}

func (t *trials) duckPrint(query string) []string {
	return t.duckCopy(query, "/dev/stdout", "(FORMAT csv)")
}

// wholeCommand is a new process that does a job.
type wholeCommand struct {
	args []string
	// piped, if set, is a file that reaches standard input through a pipe.
	piped string
	// output is the file or folder that the command writes. If it is "", the command prints CSV.
	output string
	// fetch, if set, is a command that copies the rows to output from where the first has put them. It is not timed.
	fetch []string
	// check is DuckDB's query that makes the answer, from the output as the table t.
	check string
}

func (t *trials) attemptOf(c wholeCommand) attempt {
	return func(dir string) (sample, error) {
		s, err := runCommand(dir, c.args, c.piped)
		if err != nil {
			return s, err
		}
		output := filepath.Join(dir, c.output)
		switch {
		case c.output == "":
			output = filepath.Join(dir, printedFile)
		case c.fetch != nil:
			_, err = runCommand(dir, c.fetch, "")
		default:
			s.written, err = sizeOf(output)
		}
		if err != nil {
			return s, err
		}
		s.answer, err = duckAnswer(t.db, over(c.check, output))
		return s, err
	}
}

func runCommand(dir string, args []string, piped string) (s sample, _ error) {
	printed, err := os.Create(filepath.Join(dir, printedFile))
	if err != nil {
		return s, err
	}
	defer printed.Close()
	var complaint strings.Builder
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stdout, command.Stderr = dir, printed, &complaint
	if piped != "" {
		file, err := os.Open(piped)
		if err != nil {
			return s, err
		}
		defer file.Close()
		command.Stdin = struct{ io.Reader }{file} // an *os.File would be handed over as it is, and could be read twice
	}
	if s.took, s.peak, err = measure.Process(command, 4*time.Millisecond); err != nil {
		return s, fmt.Errorf("%w: %s", err, complaint.String())
	}
	return s, nil
}
