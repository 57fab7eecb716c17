//go:build slow

package jdbc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

// logStatements returns a function that lists the first word of each statement that has added rows to a table,
// or BINARY for a COPY in that format.
func (d *database) logStatements(table string) func() string {
	d.vacate("statements")
	d.native("CREATE TABLE statements (n serial, verb text)",
		`CREATE OR REPLACE FUNCTION log_statement() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN INSERT INTO statements (verb)
				VALUES (upper(coalesce(substring(current_query(), ''binary''), split_part(current_query(), '' '', 1))));
			RETURN NULL; END'`,
		"CREATE TRIGGER logged AFTER INSERT ON "+table+" EXECUTE FUNCTION log_statement()")
	return func() (verbs string) {
		d.check(d.db.QueryRow("SELECT coalesce(string_agg(verb, ' ' ORDER BY n), '') FROM statements").Scan(&verbs))
		return verbs
	}
}

type randomRow struct {
	ID     int
	Flag   *bool
	Number *int64
	Float  *float64
	Text   *string
	Bytes  []byte
	At     *time.Time
	Texts  []*string
}

func sometimesNil[T any](random *rand.Rand, v T) *T {
	if random.IntN(8) == 0 {
		return nil
	}
	return &v
}

func newRandomRow(random *rand.Rand, id int) randomRow {
	text := func() (text string) {
		pieces := []string{"\t", "\n", "\r", `\`, `\N`, "\n\\.\n", `"`, ",", "{", "NULL", " ", "é😀", "x", "\b", `\x41`}
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	floats := []float64{math.Float64frombits(random.Uint64()), random.NormFloat64(), math.Inf(1), math.Inf(-1), math.NaN(), math.Copysign(0, -1)}
	micros := (random.Int64() - math.MaxInt64/2) / 25 >> random.IntN(20) // from about 3900 BC
	return randomRow{
		ID: id, Flag: sometimesNil(random, random.IntN(2) == 0), Number: sometimesNil(random, int64(random.Uint64())>>random.IntN(64)),
		Float: sometimesNil(random, floats[random.IntN(len(floats))]), Text: sometimesNil(random, text()), Bytes: []byte(text() + "\x00\xff")[random.IntN(3):],
		At: sometimesNil(random, time.UnixMicro(micros)), Texts: []*string{sometimesNil(random, text()), sometimesNil(random, text())},
	}
}

// A table at a URL is written by COPY, and one of a program's pool by INSERT, through pgx's own encoding.
func TestCopyAgreesWithInsert(t *testing.T) {
	d := postgres(t)
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]randomRow, 3000)
	for i := range rows {
		rows[i] = newRandomRow(random, i)
	}
	d.check(sqlcgo.FromSlice(d.Session, rows).CreateOrReplaceTempView("random"))
	const columns = `id int, flag bool, number int8, small int2, exact numeric(22, 3), tiny numeric(38, 30), huge numeric(38, 0), round numeric(9, -2),
		double float8, single float4, text text, short varchar(40), padded char(40), bytes bytea, at timestamptz, wall timestamp(2), day date`
	const values = `id, flag, number, number % 30000, decimal(number % 1000000) / 8, CAST(number / 1e20 AS DECIMAL(38, 30)),
		CAST(number AS DECIMAL(19)) * CAST(number AS DECIMAL(19)), number % 10000000, float, float(number / 7), text, text, text, bytes, at, at, at`
	d.compareCopy(columns, values, len(rows), "BINARY")
	d.compareCopy(columns+", wide numeric, texts text[], doc jsonb", values+", number, texts, to_json(struct(text))", len(rows), "COPY")
}

func (d *database) compareCopy(columns, values string, rows int, verb string) {
	query := "SELECT " + values + " FROM random"
	for _, name := range []string{"by_copy", "by_insert"} {
		d.vacate(name)
		d.native("CREATE TABLE " + name + " (" + columns + ")")
	}
	statements := d.logStatements("by_copy")
	d.view("by_copy", "by_copy", ", batchsize 1300")
	d.check(d.Register("by_insert", jdbc.Table(d.db, "by_insert")))
	d.run("INSERT INTO by_copy " + query + "; INSERT INTO by_insert " + query)
	if got := statements(); got != verb+" "+verb+" "+verb {
		d.Errorf("the statements were %s", got)
	}
	var same int
	var differing string
	d.check(d.db.QueryRow(`SELECT count(*) FILTER (WHERE a::text = b::text), coalesce(min(a::text || E'\n' || b::text) FILTER (WHERE a::text <> b::text), '')
		FROM by_copy a JOIN by_insert b USING (id)`).Scan(&same, &differing))
	if same != rows {
		d.Errorf("%d of %d rows are the same, and not\n%s", same, rows, differing)
	}
}

func TestALargeCopyIsDividedAndAtomic(t *testing.T) {
	d := postgres(t)
	d.create("large", "(id int PRIMARY KEY, text text)", "VALUES (-1, '')")
	statements := d.logStatements("large")
	const rows = "INSERT INTO large SELECT %s, repeat('x', 1000) FROM range(10000)"
	d.expectFailure(fmt.Sprintf(rows, "if(id = 9, 0, id)"), "uplicate")
	d.expectFailure(fmt.Sprintf(rows, "id % 9999"), "uplicate")
	d.run(fmt.Sprintf(rows, "id"))
	d.expect("SELECT count(*), sum(length(text)) FROM large", "10001|10000000")
	if got := strings.Fields(statements()); len(got) != 3 || got[0] != "BINARY" {
		t.Errorf("the statements were %s", got)
	}
}

func TestInsertServesWhereCopyWouldDiffer(t *testing.T) {
	d := postgres(t)
	d.create("counted", "(id int GENERATED ALWAYS AS IDENTITY)", "DEFAULT VALUES")
	d.expectFailure("INSERT INTO counted VALUES (7)", "non-DEFAULT")

	d.create("bits", "(one bit(1), some_bits bit(3))", "VALUES (NULL, NULL)")
	d.run("INSERT INTO bits VALUES (true, binary('101'))")
	d.expect("SELECT one, string(some_bits) FROM bits WHERE one", "true|101")

	d.create("echo", "(id int)", "VALUES (0)")
	d.create("ruled", "(id int)", "VALUES (0)")
	d.native("CREATE RULE echoed AS ON INSERT TO ruled DO ALSO INSERT INTO echo VALUES (NEW.id)", "CREATE VIEW seen AS SELECT * FROM echo")
	d.Cleanup(func() { d.native("DROP VIEW seen") })
	d.view("seen", "seen", "")
	d.run("INSERT INTO ruled VALUES (1); INSERT INTO seen VALUES (2)")
	d.expect("SELECT * FROM echo ORDER BY id", "0;1;2")

	d.create("guarded", "(id int)", "VALUES (0)")
	statements := d.logStatements("guarded")
	d.native("ALTER TABLE guarded ENABLE ROW LEVEL SECURITY")
	d.run("INSERT INTO guarded VALUES (1)")
	if got := statements(); got != "INSERT" {
		t.Errorf("the statements were %s", got)
	}
}
