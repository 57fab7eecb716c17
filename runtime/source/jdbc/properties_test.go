//go:build slow

package jdbc_test

import (
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

// with registers the table as t, through a URL that has the properties.
func (d *database) with(table, properties string) {
	d.Helper()
	d.check(d.Register("t", jdbc.Open("jdbc:"+d.url.String()+"?"+properties, table)))
}

// failureWith returns why a table cannot be read through a URL that has the properties.
func (d *database) failureWith(table, properties string) error {
	_, err := d.Read().JDBC("jdbc:"+d.url.String()+"?"+properties, table).Count(d.Context())
	return err
}

func TestTheServersDefaultsChangeNoValue(t *testing.T) {
	d := postgres(t)
	d.create("plain", "(s text, x float8, xs float8[], bs bytea[], ts text[], day date)",
		`VALUES ('é😀', 0.1::float8 + 0.2, ARRAY[0.1::float8 + 0.2], ARRAY['\x41ff'::bytea], ARRAY[NULL], '2024-02-01')`)
	const query = "SELECT s, x, xs, hex(bs[0]), ts[0] IS NULL, day FROM t WHERE s = 'é😀'"
	const want = "é😀|0.30000000000000004|[0.30000000000000004]|41FF|true|2024-02-01"
	const odd = "client_encoding=LATIN1&extra_float_digits=-3&bytea_output=escape&DateStyle=German&array_nulls=off"
	for _, properties := range []string{odd, odd + "&default_query_exec_mode=exec", "sessionInitStatement=SET+NAMES+'WIN1252'"} {
		d.with("plain", properties)
		d.run("INSERT OVERWRITE t SELECT * FROM t")
		d.expect(query, want)
	}
	d.with("plain", "")
	d.expect(query, want)
	d.check(d.Register("t", jdbc.Table(d.db, "plain")))
	d.expect(query, want)
	if d.db.Stats().Idle == 0 {
		t.Error("a connection that needed no setting was dropped from the pool")
	}
}

func TestMariaDBModesChangeNoValue(t *testing.T) {
	d := mariadb(t)
	d.create("plain", "(s varchar(9) CHARACTER SET utf8mb4)", "VALUES (''), ('😀')")
	d.check(d.Register("t", jdbc.Table(d.pool("&charset=latin1&sql_mode=EMPTY_STRING_IS_NULL&sql_select_limit=1&autocommit=0"), "plain")))
	d.run("INSERT OVERWRITE t SELECT * FROM t")
	d.expect("SELECT length(s) FROM plain ORDER BY 1", "0;1")
}

func TestMySQLProperties(t *testing.T) {
	d := mariadb(t)
	d.create("conventional", "(id int, flag tinyint(1), y year, wall datetime, day date, at timestamp NULL)",
		"VALUES (1, 2, 2024, '2024-07-01 12:00', '2024-07-01', FROM_UNIXTIME(86400)), (3, 0, NULL, NULL, NULL, NULL)")
	d.native("INSERT IGNORE INTO conventional VALUES (2, 0, NULL, 0, 0, 0)")
	d.with("conventional", "tinyInt1isBit=false&yearIsDateType=false&useUnicode=yes&characterEncoding=UTF-8&cachePrepStmts=true&useCompression=true")
	d.expect("SELECT flag, y FROM t WHERE flag > 1 AND y > 70", "2|2024")

	d.with("conventional", "zeroDateTimeBehavior=convertToNull")
	for _, column := range []string{"wall", "day", "at"} {
		d.expect("SELECT id, "+column+" FROM t WHERE "+column+" IS NULL ORDER BY id", "2|NULL;3|NULL")
		d.expect("SELECT id FROM t WHERE "+column+" < '2030-01-01' OR id = 0", "1")
	}
	d.with("(SELECT * FROM conventional ORDER BY id DESC LIMIT 9) q", "zeroDateTimeBehavior=CONVERT_TO_NULL")
	d.expect("SELECT id FROM t WHERE day < '2030-01-01' LIMIT 1", "1")
	d.with("conventional", "zeroDateTimeBehavior=ROUND")
	d.expect("SELECT wall, day FROM t WHERE day = '0001-01-01'", "0001-01-01 00:00:00|0001-01-01")

	for _, zone := range []string{"serverTimezone=Asia/Tokyo", "connectionTimeZone=GMT%2B9"} {
		d.with("conventional", zone+"&zeroDateTimeBehavior=convertToNull")
		d.expect("SELECT wall, day, at FROM t WHERE wall = '2024-07-01 03:00'", "2024-07-01 03:00:00|2024-07-01|1970-01-02 00:00:00")
	}
	d.run("INSERT INTO t (id, wall) VALUES (4, TIMESTAMP'2024-01-01 00:00')")
	d.expect("SELECT wall FROM conventional WHERE id = 4", "2024-01-01 09:00:00")
	d.with("conventional", "serverTimezone=Asia/Tokyo&preserveInstants=false")
	d.expect("SELECT wall FROM t WHERE id = 4", "2024-01-01 09:00:00")

	d.with("(SELECT @@group_concat_max_len + 0 n) q", "sessionVariables=group_concat_max_len=77,wait_timeout=99")
	d.expect("SELECT * FROM t", "77")
}

func TestSocketTimeout(t *testing.T) {
	onBoth(t, func(d *database) {
		slow := d.either("(SELECT 1 n FROM pg_sleep(1.5)) q", "(SELECT 1 n FROM seq_1_to_1 WHERE SLEEP(seq * 1.5) = 0) q")
		d.expectError(d.failureWith(slow, d.either("socketTimeout=1", "socketTimeout=300")), "FAILED_JDBC")
		d.check(d.failureWith(strings.Replace(slow, "1.5", "0.1", 1), d.either("socketTimeout=5", "socketTimeout=5000")))
	})
}

func TestPostgresProperties(t *testing.T) {
	d := postgres(t)
	d.create("plain", "(id int)", "VALUES (1)")
	const standby = "&default_transaction_read_only=on" // which is what the JDBC driver asks a server
	for properties, connects := range map[string]bool{
		"targetServerType=primary": true, "targetServerType=master" + standby: false,
		"targetServerType=secondary": false, "targetServerType=secondary" + standby: true,
		"targetServerType=preferSecondary": true, "targetServerType=preferPrimary" + standby: true,
		"prepareThreshold=0&loadBalanceHosts=true&gssEncMode=disable&sslMode=disable&loginTimeout=9": true,
		"ssl": false, "noSuchProperty=1": false,
	} {
		if err := d.failureWith("plain", properties); connects != (err == nil) {
			t.Errorf("%s: got %v", properties, err)
		}
	}
	hosts := *d.url
	hosts.Host += "," + hosts.Host
	_, err := d.Read().JDBC("jdbc:"+hosts.String()+"?targetServerType=primary", "plain").Count(d.Context())
	d.check(err)
	d.expectError(d.writer("SELECT 2 id", "plain", sqlcgo.Overwrite).Option("readOnly", true).Save(d.Context()), "readOnly")
}
