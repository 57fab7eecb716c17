package jdbc

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"
)

// knowsAllKeys reports whether we can find every foreign key that refers to a table of MySQL's.
// Before 9.6 it leaves them to InnoDB and opens no table for them, so only the catalog can show them.
func knowsAllKeys(ctx context.Context, tx querier) (bool, error) {
	var name, leftToInnoDB string
	err := tx.QueryRowContext(ctx, "SHOW VARIABLES LIKE 'innodb_native_foreign_keys'").Scan(&name, &leftToInnoDB)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return false, err
	}
	if leftToInnoDB == "OFF" {
		return true, nil
	}
	return seesAllTables(ctx, tx)
}

// globalGrant matches a grant under which the catalog shows the keys of every table.
var globalGrant = regexp.MustCompile(`^GRANT ([A-Z ]+, )*(ALL PRIVILEGES|SELECT|REFERENCES)(, [A-Z ]+)* ON \*\.\* TO `)

// seesAllTables reads the grants of the user and its active roles. A REVOKE among them excepts a database from a global one.
func seesAllTables(ctx context.Context, tx querier) (bool, error) {
	grants, err := tx.QueryContext(ctx, "SHOW GRANTS")
	if err != nil {
		return false, err
	}
	defer grants.Close()
	var global, revoked bool
	for grants.Next() {
		var grant string
		if err := grants.Scan(&grant); err != nil {
			return false, err
		}
		global = global || globalGrant.MatchString(grant)
		revoked = revoked || strings.HasPrefix(grant, "REVOKE ")
	}
	return global && !revoked, grants.Err()
}

// truncateMySQL has the server look for keys: it refuses TRUNCATE for a table that another refers to.
// That statement commits, so the user must ask for it.
func (c *change) truncateMySQL(ctx context.Context, tx querier) error {
	if !c.table.truncate {
		return refuse("%s cannot be overwritten, since this MySQL hides the foreign keys of tables on which the user has no privilege",
			c.table.label()).Suggest("grant the user REFERENCES ON *.*, or set the option truncate, to empty it with TRUNCATE TABLE, which cannot be undone")
	}
	return execute(ctx, tx,
		"SET @sqlcgo_checks = @@foreign_key_checks, foreign_key_checks = 1",
		"TRUNCATE TABLE "+c.spell(c.table.name),
		"SET foreign_key_checks = @sqlcgo_checks",
		"START TRANSACTION")
}
