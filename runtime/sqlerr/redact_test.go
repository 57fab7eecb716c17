package sqlerr

import (
	"strings"
	"testing"
)

func TestRedactHidesPasswords(t *testing.T) {
	for _, sql := range []string{
		`OPTIONS (user 'ann', password 'zzz', dbtable 'kept')`,
		`OPTIONS ('password' = "z\"z, z", dbtable 'kept')`,
		"OPTIONS (`PassWord`\n\t'z''z' 'z', dbtable 'kept')",
		`OPTIONS (dbtable 'kept', password 'zzz)`,
		`OPTIONS (dbtable 'kept', password zzz)`,
		`OPTIONS (dbtable 'kept', password = = 'zzz')`,
		`OPTIONS (sslpassword r'zzz', dbtable 'kept')`,
		`OPTIONS (url 'jdbc:postgresql://h/db?password=zzz&user=kept')`,
		`OPTIONS (url 'postgres://ann:z@z/z z@kept/db')`,
		`OPTIONS (url 'ann:zzz@tcp(kept)/db')`,
		`OPTIONS (url 'host=kept password=\'z z\' user=ann')`,
		`OPTIONS (url "host=kept password = 'z z'")`,
		`SET db.password=zzz; SELECT kept`,
	} {
		if got := Redact(sql); strings.Contains(got, "z") || !strings.Contains(got, "kept") || len(got) != len(sql) {
			t.Errorf("%s became %s", sql, got)
		}
	}
}

func TestRedactLeavesOtherSQL(t *testing.T) {
	const sql = `SELECT password, 'password', 'a@b' FROM t WHERE url = 'http://host:80/a' AND mail = 'a@b'`
	if got := Redact(sql); got != sql {
		t.Errorf("got %s", got)
	}
}
