package command

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
)

// changeRows fails as Spark does for a table of files, and only when it is reached, so a script can have a handler for it.
func changeRows(ctx context.Context, s *Statement, node *syntax.ChangeRows) error {
	if _, err := s.Target(ctx, node.Table); err != nil {
		return err
	}
	return errAt(node.Table, "UNSUPPORTED_FEATURE.TABLE_OPERATION", "%s is not supported, since rows cannot be changed in place", node.Verb).
		Suggest("use INSERT OVERWRITE")
}
