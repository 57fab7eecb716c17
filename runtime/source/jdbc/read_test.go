//go:build slow

package jdbc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

// expectTypes takes lines of: the database's type, a value in its SQL, Spark's type, and the value as Spark prints it,
// with _ for a space at its end.
func (d *database) expectTypes(lines string) {
	var columns, values, types, printed []string
	for i, line := range strings.Split(strings.TrimSpace(lines), "\n") {
		parts := strings.Split(strings.TrimSpace(line), " ~ ")
		columns, values = append(columns, fmt.Sprintf("c%d %s NULL", i, parts[0])), append(values, parts[1])
		types, printed = append(types, fmt.Sprintf("c%d|%s|", i, parts[2])), append(printed, strings.ReplaceAll(parts[3], "_", " "))
	}
	nulls := strings.Repeat("|NULL", len(values))[1:]
	d.create("kinds", "("+strings.Join(columns, ", ")+")",
		"VALUES ("+strings.Join(values, ", ")+"), ("+strings.ReplaceAll(nulls, "|", ", ")+")")
	d.expect("DESCRIBE kinds", strings.Join(types, ";"))
	d.check(d.Register("handed", jdbc.Table(d.db, "kinds")))
	d.check(d.Read().JDBC(d.url.String(), "kinds").CreateOrReplaceTempView("frame"))
	for _, name := range []string{"kinds", "handed", "frame"} {
		rows := strings.Join(printed, "|") + ";" + nulls
		d.expect("SELECT * FROM "+name, rows)
		d.expect("SELECT * FROM "+name+" UNION ALL SELECT * FROM "+name, rows+";"+rows) // which goes through a copy
	}
}

func TestPostgresTypes(t *testing.T) {
	d := postgres(t)
	d.expectTypes(`
		boolean ~ true ~ boolean ~ true
		smallint ~ -32768 ~ smallint ~ -32768
		integer ~ 7 ~ int ~ 7
		bigint ~ 9223372036854775807 ~ bigint ~ 9223372036854775807
		real ~ 1.2345678 ~ float ~ 1.2345678
		float8 ~ 'NaN' ~ double ~ NaN
		numeric(38, 2) ~ 123456789012345678901234567890123456.78 ~ decimal(38,2) ~ 123456789012345678901234567890123456.78
		numeric ~ 1.5 ~ decimal(38,18) ~ 1.500000000000000000
		numeric(2, -3) ~ 12000 ~ decimal(5,0) ~ 12000
		char(3) ~ 'a' ~ char(3) ~ a__
		varchar(5) ~ 'é😀' ~ varchar(5) ~ é😀
		bytea ~ '\x4142' ~ binary ~ AB
		bit(1) ~ '1' ~ boolean ~ true
		date ~ '1582-10-10' ~ date ~ 1582-10-10
		timestamp ~ '2024-03-10 02:30:00.123456' ~ timestamp ~ 2024-03-10 02:30:00.123456
		timestamptz ~ '2024-01-01 00:00+02' ~ timestamp ~ 2023-12-31 22:00:00
		time ~ '12:34:56.5' ~ timestamp ~ 1970-01-01 12:34:56.5
		interval ~ '1 day' ~ string ~ 1 day
		uuid ~ 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' ~ string ~ a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
		jsonb ~ '{"a":1}' ~ string ~ {"a": 1}
		inet ~ '127.0.0.1' ~ string ~ 127.0.0.1
		bigint[] ~ '{9007199254740993,NULL}' ~ array<bigint> ~ [9007199254740993,null]
		text[] ~ '{"a,b",NULL,"NULL"}' ~ array<string> ~ ["a,b",null,"NULL"]
		numeric(4, 1)[] ~ '{1.5}' ~ array<decimal(4,1)> ~ [1.5]
		timestamptz[] ~ '{"2024-01-01 00:00+02"}' ~ array<timestamp> ~ [2023-12-31 22:00:00]`)
}

func TestMariaDBTypes(t *testing.T) {
	d := mariadb(t)
	d.expectTypes(`
		boolean ~ 2 ~ boolean ~ true
		bit(1) ~ 0 ~ boolean ~ false
		tinyint ~ -128 ~ tinyint ~ -128
		tinyint unsigned ~ 255 ~ smallint ~ 255
		mediumint ~ 7 ~ int ~ 7
		int unsigned ~ 4294967295 ~ bigint ~ 4294967295
		bigint unsigned ~ 18446744073709551615 ~ decimal(20,0) ~ 18446744073709551615
		float ~ 1.2345678 ~ float ~ 1.2345678
		double ~ 0.1 ~ double ~ 0.1
		decimal(38, 2) ~ 123456789012345678901234567890123456.78 ~ decimal(38,2) ~ 123456789012345678901234567890123456.78
		decimal(5, 2) unsigned ~ 999.99 ~ decimal(5,2) ~ 999.99
		decimal(5, 0) unsigned ~ 99999 ~ decimal(5,0) ~ 99999
		char(3) ~ 'a' ~ char(3) ~ a__
		varchar(5) character set latin1 ~ 'é' ~ varchar(5) ~ é
		text character set utf8mb4 collate utf8mb4_bin ~ '😀' ~ string ~ 😀
		varbinary(4) ~ 'AB' ~ binary ~ AB
		enum('z', 'a') ~ 'a' ~ string ~ a
		date ~ '1582-10-10' ~ date ~ 1582-10-10
		year ~ 2024 ~ date ~ 2024-01-01
		datetime(6) ~ '2024-03-10 02:30:00.123456' ~ timestamp ~ 2024-03-10 02:30:00.123456
		timestamp ~ FROM_UNIXTIME(86400) ~ timestamp ~ 1970-01-02 00:00:00
		time(1) ~ '12:34:56.5' ~ timestamp ~ 1970-01-01 12:34:56.5`)
	var zone string
	d.check(d.db.QueryRow("SELECT @@time_zone = @@global.time_zone").Scan(&zone))
	if zone != "1" {
		t.Error("a connection went back to the program's pool with our settings")
	}
}

func TestValuesThatDoNotFit(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("odd", d.either("(big numeric, day date, n int, grid int[])", "(big decimal(65, 0), day date, n int, grid time)"),
			"VALUES (1e40, "+d.either("'infinity', 300, '{{1},{2}}'", "'0000-00-00', 300, '100:00:00'")+"), (1, NULL, NULL, NULL)")
		for _, column := range []string{"big", "day", "grid"} {
			d.expectFailure("SELECT "+column+" FROM odd", column, "table odd", "does not fit")
		}
		d.run("CREATE TEMPORARY VIEW narrow (n TINYINT, gone INT) " + d.using("odd", ""))
		d.expectFailure("SELECT n FROM narrow", "column n of", "300", "TINYINT")
		d.expectFailure("SELECT gone FROM narrow", "has no column gone")
		d.expectFailure("CREATE TEMPORARY VIEW v "+d.using("no_such", ""), "FAILED_JDBC", "no_such")
		asNobody := strings.Replace(d.using("odd", ""), "user '", "user 'not_", 1)
		d.expectFailure("CREATE TEMPORARY VIEW v "+asNobody, "FAILED_JDBC.CONNECTION")
	})
}

// caseless is a type of text whose equality ignores case.
func (d *database) caseless() string {
	if d.isPostgres {
		d.native("CREATE COLLATION IF NOT EXISTS caseless (provider = icu, locale = 'und-u-ks-level1', deterministic = false)")
	}
	return d.either("varchar(9) COLLATE caseless", "varchar(9) CHARACTER SET latin1 COLLATE latin1_swedish_ci")
}

func TestCollationDoesNotChangeTheAnswer(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("cities", "(city "+d.caseless()+")", "VALUES ('OSLO'), ('Oslo'), ('bern')")
		d.expect("SELECT * FROM cities WHERE city = 'Oslo'", "Oslo")
		d.expect("SELECT * FROM cities WHERE city = 'Oslo' LIMIT 1", "Oslo")
		d.expect("SELECT * FROM cities WHERE city <> 'Oslo' ORDER BY 1", "OSLO;bern")
		d.expect("SELECT count(DISTINCT city) FROM cities", "3")

		d.create("codes", "(code char(4))", "VALUES ('ab'), ('AB')")
		d.expect("SELECT length(code) FROM codes WHERE code = 'ab'", "4")
		if n, err := d.Read().JDBC(d.url.String(), "codes").Where("code = 'ab'").Count(d.Context()); n != 1 || err != nil {
			d.Errorf("a DataFrame found %d rows, %v", n, err)
		}
	})
}

func TestPushedFiltersKeepTheSameRows(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("mixed", "(id int, s "+d.caseless()+", f float4, x float8, m decimal(30, 2), b boolean, day date, "+
			d.either("wall timestamp, at timestamptz)", "wall datetime, at timestamp NULL)"), `VALUES
			(1, 'a', 0.1, '-0', 10000000000000000000000.01, true, '2024-01-01', '2024-03-31 02:30', '2024-03-31 10:00'),
			(2, 'A', 0.2, `+d.either("'NaN'", "1e308")+`, 10000000000000000000000.02, false, '2024-01-02', '2024-03-31 03:15', NULL),
			(3, 'a ', 16777216, 0.1, -1, `+d.either("true", "2")+`, '0001-01-01', '2024-07-01 12:00', '2024-07-01 19:00'),
			(4, 'é', NULL, -5, NULL, NULL, NULL, '2024-10-27 02:30', '2024-10-27 09:30'),
			(5, 'a%_', -1, NULL, 0, false, '9999-12-31', NULL, '2024-10-27 10:30'), (6, '', 0, 0, 0, true, NULL, NULL, NULL),
			(7, NULL, 0, 0, 0, true, NULL, NULL, NULL)`)
		d.view("unpushed", "mixed", ", pushDownPredicate false, pushDownLimit false")
		d.run("SET TIME ZONE 'Europe/Oslo'")
		same := func(condition string) {
			want, err := d.answer("SELECT id FROM unpushed WHERE " + condition + " ORDER BY id")
			d.check(err)
			d.expect("SELECT id FROM mixed WHERE "+condition+" ORDER BY id", want)
			d.expect("SELECT count(*) FROM (SELECT id FROM mixed WHERE "+condition+" LIMIT 1)", fmt.Sprint(min(len(want), 1)))
		}
		for _, condition := range []string{
			"s = 'a'", "s <> 'a'", "s > 'a'", "s <= 'Z'", "s IN ('A', 'e', '😀')", "s = ''", "s LIKE 'a%'", "startswith(s, 'a%')",
			"s IS NULL", "f = 0.1f", "f > 0.1f", "x = 0d", "x > 1e300", "m = 10000000000000000000000.02", "m < 0", "b IS NULL",
			"day < DATE'2024-01-02'", "wall = TIMESTAMP'2024-07-01 12:00'", "at >= TIMESTAMP'2024-10-27 01:00:00Z'",
			"at > TIMESTAMP'1900-01-01'", "at < TIMESTAMP'2100-01-01'", "id > 2 AND id < 6 AND f IS NOT NULL",
			"at >= '2024-07-01 12:00'", "wall < DATE'2024-07-02'", "at = TIMESTAMP_NTZ'2024-07-01 12:00'",
		} {
			query := "SELECT id FROM mixed WHERE " + condition + " LIMIT 1 OFFSET 2"
			same(condition)
			if !strings.Contains(d.sent(query), "LIMIT 3") {
				d.Errorf("%s was not pushed down:%s", condition, d.sent(query))
			}
		}
		for _, condition := range []string{
			"x < double('NaN')", "x = double('NaN')", "wall > TIMESTAMP'2024-03-31 03:20'", "wall < TIMESTAMP'2024-10-27 01:00:00Z'",
			"b", "NOT b", "b < true", "id IN (7, NULL)", "id % 7 = 0", `s > 'a\u0000'`, "day < DATE'+10000-01-01'", "id < 3000000000",
		} {
			same(condition)
		}
	})
}

func TestRangesHaveEachRowOnce(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("many", "(id int, k smallint, day date, m decimal(9, 1))", "SELECT n, NULLIF(n % 100 - 20, 7), "+
			d.either("DATE '2024-01-01' + n % 90", "'2024-01-01' + INTERVAL n % 90 DAY")+", n / 2.0 FROM "+d.series(5000))
		for _, ranges := range []string{
			"'k', lowerBound 0, upperBound 50", "'K', lowerBound -100000, upperBound 100000", "'m', lowerBound 1, upperBound 99",
			"'day', lowerBound '2024-01-10', upperBound '2024-03-01'",
		} {
			d.view("ranged", "many", ", numPartitions 7, partitionColumn "+ranges)
			d.expect("SELECT count(*), count(DISTINCT id), count(k) FROM ranged", "5000|5000|4950")
			d.expect("SELECT count(*) FROM (SELECT * FROM ranged WHERE id > 10 LIMIT 1500 OFFSET 5)", "1500")
			if sent := d.sent("SELECT id FROM ranged"); strings.Contains(sent, "7 ranges") != d.isPostgres {
				d.Error(sent)
			}
		}
		d.check(d.Register("q", jdbc.Query(d.db, "SELECT id AS n FROM many WHERE id < 4 -- few\n;")))
		d.expect("SELECT sum(n) FROM q JOIN many ON n = id WHERE n > 1", "5")
		d.expect("SELECT count(*) FROM (SELECT * FROM many WHERE id % 2 = 0 LIMIT 3)", "3")
	})
}

func TestUnknownDatabase(t *testing.T) {
	d := mariadb(t)
	d.create("plain", "(id int, city varchar(9))", "VALUES (1, 'Oslo'), (2, 'OSLO'), (3, 'bern')")
	d.check(d.Register("t", jdbc.Unrecognized(jdbc.Table(d.pool("&sql_mode=ANSI_QUOTES"), "plain"))))
	d.expect("SELECT id FROM t WHERE city <> 'Oslo' AND id < 3", "2")
	d.expectFailure("INSERT OVERWRITE t VALUES (4, 'Rome')", "cannot tell", "other tables")
	d.check(d.Register("t", jdbc.Unrecognized(jdbc.Table(d.pool("&sql_mode=ANSI_QUOTES"), "plain", source.With("truncate", "true")))))
	d.run("INSERT OVERWRITE t SELECT id + 10, city FROM t WHERE id > 1")
	d.expect("SELECT * FROM plain ORDER BY id", "12|OSLO;13|bern")
}
