package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// server is a process of sqlc-go serve.
type server struct {
	*exec.Cmd
	address, password string
}

// checkServer runs TPC-H through beeline and, unless it only checks, follows the server's memory through a long fetch.
func checkServer(args []string) error {
	beeline, python := os.Getenv("SQLC_GO_TEST_BEELINE"), os.Getenv("SQLC_GO_TEST_HIVE_CLIENTS")
	if beeline == "" || python == "" {
		return errors.New("the clients are missing: run prepare_spark and prepare_hive_clients of .ci/services.sh")
	}
	return withSuite("tpch", append([]string{"-engine", "auto"}, args...), func(s *suite, queries []job.Query) error {
		command, err := buildCommand(s.scratch)
		if err != nil {
			return err
		}
		err = s.withServer(command, func(to server) error { return s.checkBeeline(beeline, to, queries) })
		if err != nil || s.checkOnly {
			return err
		}
		return s.withServer(command, func(from server) error { return followFetch(python, from) })
	})
}

func (s *suite) withServer(command string, use func(server) error) error {
	to := server{password: rand.Text()}
	to.Cmd = exec.Command(command, "serve", "--listen", "127.0.0.1:0", "--data", s.dataDir, "--engine", s.engine, "--threads", fmt.Sprint(s.threads))
	to.Env, to.Stderr = append(os.Environ(), "SQLC_GO_PASSWORD="+to.password), os.Stderr
	stdout, err := to.StdoutPipe()
	if err == nil {
		err = to.Start()
	}
	if err != nil {
		return err
	}
	var url string
	if _, err = fmt.Fscanf(stdout, "Listening on jdbc:hive2://%s\n", &url); err == nil {
		to.address, _, _ = strings.Cut(url, "/")
		err = use(to)
	}
	return errors.Join(err, to.Process.Signal(os.Interrupt), to.Wait())
}

func (s *suite) checkBeeline(beeline string, to server, queries []job.Query) error {
	var statements []string
	for _, q := range queries {
		statements = append(statements, "DESCRIBE QUERY "+q.SQL, q.SQL)
	}
	results, err := s.runBeeline(beeline, to, statements)
	if err != nil {
		return err
	}
	for i, q := range queries {
		query := duckDialect(q.SQL)
		want, err := duckAnswer(s.db, query)
		if err == nil {
			err = checkAnswer(s.db, query, typedRows(results[2*i], results[2*i+1]), want)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
	}
	fmt.Printf("beeline: all %d answers agree with DuckDB's\n", len(queries))
	return nil
}

var beelinePrompt = regexp.MustCompile(`0: jdbc:hive2://\S+> `)

// runBeeline returns what each statement prints: lines with tabs between their values.
func (s *suite) runBeeline(beeline string, to server, statements []string) ([]string, error) {
	const end = "end of result"
	cmd := exec.Command(beeline, "-u", "jdbc:hive2://"+to.address, "-n", "bench", "-p", to.password,
		"--outputformat=tsv2", "--showHeader=false", "--silent=true")
	for _, statement := range statements {
		cmd.Args = append(cmd.Args, "-e", statement, "-e", "SELECT '"+end+"'")
	}
	var complaints bytes.Buffer
	cmd.Env, cmd.Stderr = append(os.Environ(), "SPARK_BEELINE_OPTS=-XX:TieredStopAtLevel=1 -Duser.home="+s.scratch), &complaints
	printed, err := cmd.Output()
	results := strings.Split(beelinePrompt.ReplaceAllString(string(printed), ""), end+"\n")
	if err != nil || len(results) != len(statements)+1 {
		return nil, fmt.Errorf("beeline: %w\n%s", cmp.Or(err, errors.New("results are missing")), &complaints)
	}
	return results, nil
}

// typedRows reads a printed result, given what DESCRIBE printed for it.
func typedRows(description, printed string) (rows []answer.Row) {
	columns := slices.Collect(strings.Lines(description))
	for line := range strings.Lines(printed) {
		var row answer.Row
		for i, text := range strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", len(columns)) {
			row = append(row, typedCell(strings.Split(columns[i], "\t")[1], text))
		}
		rows = append(rows, row)
	}
	return rows
}

func typedCell(sqlType, text string) answer.Cell {
	switch day, err := time.Parse(time.DateOnly, text); {
	case text == "NULL":
		return answer.Cell{}
	case sqlType == "string":
		return answer.Text(text)
	case sqlType == "date" && err == nil:
		return answer.Time(day)
	default:
		return answer.Cell{Kind: answer.Exact, Text: text}
	}
}

// followFetch prints the server's peak memory each time that the client tells how far it has come.
func followFetch(python string, from server) error {
	client := exec.Command(python, filepath.Join("testdata", "fetch.py"), from.address, from.password, "SELECT * FROM lineitem LIMIT 1000000")
	client.Stderr = os.Stderr
	stdout, err := client.StdoutPipe()
	if err == nil {
		err = client.Start()
	}
	if err != nil {
		return err
	}
	var first float64
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		peak := float64(measure.PeakMemoryOf(from.Process.Pid)) / (1 << 20)
		first = cmp.Or(first, peak)
		fmt.Printf("impyla has %7s rows: the server's peak is %.0f MiB, %.2f times the first\n", lines.Text(), peak, peak/first)
	}
	return client.Wait()
}
