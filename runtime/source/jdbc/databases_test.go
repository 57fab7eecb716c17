//go:build slow

package jdbc_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // for tables of a program's own pool

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

// database is a server that .ci/databases.sh has started, and a session in which to query it.
type database struct {
	*testing.T
	*sqlcgo.Session
	url        *url.URL
	db         *sql.DB
	isPostgres bool
}

func setting(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" && os.Getenv("CI") != "" {
		t.Fatalf("%s is not set", variable)
	} else if os.Getenv(variable) == "" {
		t.Skipf("%s is not set; the scripts in .ci start a server", variable)
	}
	return os.Getenv(variable)
}

func postgres(t *testing.T) *database { return connect(t, "SQLC_GO_TEST_POSTGRES", true) }
func mariadb(t *testing.T) *database  { return connect(t, "SQLC_GO_TEST_MARIADB", false) }

func onBoth(t *testing.T, test func(d *database)) {
	t.Run("postgres", func(t *testing.T) { test(postgres(t)) })
	t.Run("mariadb", func(t *testing.T) { test(mariadb(t)) })
}

func connect(t *testing.T, variable string, isPostgres bool) *database {
	d := newDatabase(t)
	d.isPostgres = isPostgres
	var err error
	d.url, err = url.Parse(setting(t, variable))
	d.check(err)
	d.db = d.pool("")
	return d
}

// newDatabase has only the session.
func newDatabase(t *testing.T) *database {
	d := &database{T: t, url: &url.URL{User: url.UserPassword("", "no password is set")}}
	var err error
	d.Session, err = sqlcgo.Open(sqlcgo.WithTimeZone(time.UTC), sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithThreads(3),
		sqlcgo.WithWarehouse(t.TempDir()))
	d.check(err)
	t.Cleanup(func() { d.Close() })
	return d
}

// pool opens the database as a program would. The properties are for MariaDB's driver.
func (d *database) pool(properties string) *sql.DB {
	mysql := fmt.Sprintf("%s@tcp(%s)%s?parseTime=true&loc=America%%2FNew_York%s", d.url.User, d.url.Host, d.url.Path, properties)
	db, err := sql.Open(d.either("pgx", "mysql"), d.either(d.url.String(), mysql))
	d.check(err)
	d.Cleanup(func() { db.Close() })
	return db
}

func (d *database) either(postgres, mariadb string) string {
	if d.isPostgres {
		return postgres
	}
	return mariadb
}

func (d *database) password() string {
	password, _ := d.url.User.Password()
	return password
}

func (d *database) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// native runs statements in the database itself.
func (d *database) native(statements ...string) {
	d.Helper()
	for _, statement := range statements {
		_, err := d.db.Exec(statement)
		d.check(err)
	}
}

// vacate drops a table now and after the test.
func (d *database) vacate(name string) {
	d.native("DROP TABLE IF EXISTS " + name)
	d.Cleanup(func() { d.native("DROP TABLE IF EXISTS " + name) })
}

// create makes a table in the database, and a view of it in the session.
func (d *database) create(name, columns, rows string) {
	d.Helper()
	d.vacate(name)
	d.native("CREATE TABLE "+name+" "+columns, "INSERT INTO "+name+" "+rows)
	d.view(name, name, "")
}

func (d *database) using(table, options string) string {
	return fmt.Sprintf("USING jdbc OPTIONS (url 'jdbc:%s://%s%s', user '%s', password '%s', dbtable '%s' %s)",
		d.url.Scheme, d.url.Host, d.url.Path, d.url.User.Username(), d.password(), table, options)
}

func (d *database) view(name, table, options string) {
	d.Helper()
	d.run("CREATE OR REPLACE TEMPORARY VIEW " + name + " " + d.using(table, options))
}

func (d *database) run(script string) {
	d.Helper()
	d.check(d.Exec(d.Context(), script))
}

// answer has a bar between values and a semicolon between rows.
func (d *database) answer(query string) (string, error) {
	var out strings.Builder
	err := d.SQL(query).Print(d.Context(), &out, output.Spark)
	return strings.NewReplacer("\t", "|", "\n", ";").Replace(strings.TrimSuffix(out.String(), "\n")), err
}

func (d *database) expect(query, want string) {
	d.Helper()
	if got, err := d.answer(query); err != nil || got != want {
		d.Errorf("%s\n got %s, %v\nwant %s", query, got, err, want)
	}
}

func (d *database) expectError(err error, parts ...string) {
	d.Helper()
	message := cmp.Or(err, fmt.Errorf("no error")).Error()
	for _, part := range parts {
		if !strings.Contains(message, part) || strings.Contains(message, d.password()) {
			d.Errorf("got %s, want an error with %q and no password", message, part)
		}
	}
}

func (d *database) expectFailure(query string, parts ...string) {
	d.Helper()
	_, err := d.answer(query)
	d.expectError(err, parts...)
}

// sent returns the SQL that EXPLAIN says the database gets.
func (d *database) sent(query string) string {
	d.Helper()
	plan, err := d.answer("EXPLAIN " + query)
	d.check(err)
	_, sent, _ := strings.Cut(plan, "from jdbc")
	return sent
}

// series is SQL for a table s of the numbers n from 1.
func (d *database) series(last int) string {
	return fmt.Sprintf(d.either("generate_series(1, %d) s(n)", "(SELECT CAST(seq AS SIGNED) n FROM seq_1_to_%d) s"), last)
}
