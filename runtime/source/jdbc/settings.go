package jdbc

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// optionNames are the options of Spark's that we know. Any other is a property of the connection.
var optionNames = []string{
	"dbtable", "query", "prepareQuery", "sessionInitStatement", "queryTimeout", "preferTimestampNTZ", "customSchema",
	"partitionColumn", "lowerBound", "upperBound", "numPartitions", "pushDownPredicate", "pushDownLimit",
	"batchsize", "truncate", "cascadeTruncate", "createTableOptions", "createTableColumnTypes",
	// These change nothing: the URL picks the driver, rows are streamed, and a write is always one transaction.
	"driver", "fetchsize", "isolationLevel", "pushDownAggregate", "pushDownOffset", "pushDownTableSample",
}

// settings are a table's options, checked.
type settings struct {
	name     []namePart // of a table or a view
	subquery string     // otherwise, with its alias
	prefix   string

	initStatement string
	timeout       time.Duration
	preferNTZ     bool

	pushFilters, pushLimit bool

	partitionColumn, lowerBound, upperBound string
	partitions                              int

	insertRows, copyRows int // the most in a statement
	truncate             bool
	createOptions        string
	createTypes          source.Options // the database's types, by column
}

func badOption(format string, args ...any) *sqlerr.Error {
	return sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", format, args...)
}

func readSettings(o source.Options) (s settings, err error) {
	fail := func(problem error) {
		if err == nil {
			err = problem
		}
	}
	flag := func(name string, choices ...string) bool {
		choice, problem := o.Choice(name, choices...)
		fail(problem)
		return choice == "true"
	}
	number := func(name string, unset, least int) int {
		n, problem := strconv.ParseInt(o.Text(name, strconv.Itoa(unset)), 10, 32)
		if problem != nil || int(n) < least {
			fail(badOption("the option `%s` must be a whole number, at least %d", name, least))
		}
		return int(n)
	}
	s = settings{
		prefix: o.Text("prepareQuery", ""), initStatement: o.Text("sessionInitStatement", ""),
		timeout:   time.Duration(number("queryTimeout", 0, 0)) * time.Second,
		preferNTZ: flag("preferTimestampNTZ", "false", "true"),

		pushFilters: flag("pushDownPredicate", "true", "false"), pushLimit: flag("pushDownLimit", "true", "false"),

		partitionColumn: o.Text("partitionColumn", ""), partitions: number("numPartitions", 1, 1),
		lowerBound: o.Text("lowerBound", ""), upperBound: o.Text("upperBound", ""),

		insertRows: number("batchsize", 1000, 1), copyRows: number("batchsize", math.MaxInt32, 1),
		truncate:      flag("truncate", "false", "true"),
		createOptions: o.Text("createTableOptions", ""),
	}
	flag("cascadeTruncate", "false")
	fail(s.readRelation(o))
	fail(s.readCreateTypes(o.Text("createTableColumnTypes", "")))
	if _, set := o.Lookup("customSchema"); set {
		fail(sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "the option `customSchema` is not supported").
			Suggest("declare the table's columns, with the types that you want"))
	}
	ranged := s.partitionColumn != ""
	if ranged != (s.lowerBound != "") || ranged != (s.upperBound != "") || ranged && o.Text("numPartitions", "") == "" {
		fail(badOption("the options `partitionColumn`, `lowerBound`, `upperBound` and `numPartitions` go together"))
	}
	return s, err
}

func (s *settings) readRelation(o source.Options) error {
	table, query := strings.TrimSpace(o.Text("dbtable", "")), strings.TrimRight(o.Text("query", ""), "; \t\r\n")
	switch {
	case (table == "") == (query == ""):
		return badOption("a database table needs one of the options `dbtable` and `query`")
	case query != "":
		s.subquery = "(" + query + "\n) q" // the line break ends a comment
	case strings.HasPrefix(table, "("):
		s.subquery = table + "\n"
	case wholeName.MatchString(table):
		s.name = parseName(table)
	default:
		return badOption("the option `dbtable` must be a name, or a query in parentheses with an alias, not %q", table).
			Suggest("put a name that has spaces or signs in double quotes")
	}
	return nil
}

func (s *settings) label() string {
	if s.name == nil {
		return "the database query"
	}
	parts := make([]string, len(s.name))
	for i, part := range s.name {
		parts[i] = part.text
	}
	return "the database table " + strings.Join(parts, ".")
}

type namePart struct {
	text   string
	quoted bool
}

const partPattern = `(?:[\pL\pN_$]+|"(?:[^"\x00]|"")+"|` + "`(?:[^`\\x00]|``)+`)"

var (
	onePart    = regexp.MustCompile(partPattern)
	wholeName  = regexp.MustCompile(`^` + partPattern + `(?:\.` + partPattern + `)*$`)
	columnType = regexp.MustCompile(`^\s*(` + partPattern + `)\s+(\w[\w ]*(?:\([\d, ]+\))?)\s*(?:,|$)`)
)

func parseName(text string) (name []namePart) {
	for _, part := range onePart.FindAllString(text, -1) {
		quote := part[:1]
		if quote == `"` || quote == "`" {
			name = append(name, namePart{strings.ReplaceAll(part[1:len(part)-1], quote+quote, quote), true})
		} else {
			name = append(name, namePart{part, false})
		}
	}
	return name
}

func (s *settings) readCreateTypes(text string) error {
	for text != "" {
		match := columnType.FindStringSubmatch(text)
		if match == nil {
			return badOption("the option `createTableColumnTypes` must be like \"name VARCHAR(64), code CHAR(2)\", not %q", text)
		}
		s.createTypes, text = append(s.createTypes, source.With(parseName(match[1])[0].text, match[2])), text[len(match[0]):]
	}
	return nil
}
