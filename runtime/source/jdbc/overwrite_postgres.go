package jdbc

import "context"

// withFamily names the table and all that descend from it, each of which a DELETE reaches.
const withFamily = `WITH RECURSIVE family(member) AS (
	SELECT to_regclass($1)::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = member) `

var postgresHazards = hazards{
	overwriting: []hazard{
		{
			question: withFamily + "SELECT member::regclass::text FROM family JOIN pg_class ON oid = member WHERE relkind NOT IN ('r', 'p')",
			reason:   "%s is a view or a foreign table, whose rows belong to other tables",
		},
		{
			question: withFamily + "SELECT inhrelid::regclass::text FROM family JOIN pg_inherits ON inhparent = member " +
				"JOIN pg_class ON oid = member WHERE relkind <> 'p'",
			reason: "the table %s inherits from it",
		},
		{
			question: withFamily + "SELECT conrelid::regclass::text FROM family JOIN pg_constraint ON confrelid = member " +
				"WHERE conrelid NOT IN (SELECT member FROM family)",
			reason: referredTo,
		},
	},
	emptying: []hazard{
		{
			question: "SELECT current_user::text WHERE row_security_active(to_regclass($1))",
			reason:   "row-level security may keep some of its rows from the user %s",
		},
		{
			// In tgtype, 8 stands for DELETE.
			question: withFamily + "SELECT tgname::text FROM family JOIN pg_trigger ON tgrelid = member " +
				"WHERE tgtype & 8 <> 0 AND NOT tgisinternal AND tgenabled <> 'D'",
			reason: firesTrigger,
		},
		{
			// In ev_type, 3 stands for INSERT and 4 for DELETE.
			question: "SELECT rulename::text FROM pg_rewrite WHERE ev_class = to_regclass($1) AND ev_enabled <> 'D' " +
				"AND (ev_type = '4' OR ev_type = '3' AND is_instead)",
			reason: "its rule %s would turn the write into another",
		},
	},
	replacing: []hazard{
		{
			question: "SELECT inhparent::regclass::text FROM pg_inherits WHERE inhrelid = to_regclass($1)",
			reason:   "a table of other columns would no longer be part of %s",
		},
		{
			question: withFamily + "SELECT member::regclass::text FROM family JOIN pg_class ON oid = member WHERE relrowsecurity",
			reason:   "a table of other columns would lack the row-level security of %s",
		},
	},
}

func emptyPostgres(ctx context.Context, c *change, tx querier) error {
	return execute(ctx, tx, c.deleteAll())
}
