package generate

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// applyDialect carries out the SET statements of a schema, and returns its others. Those are not carried out in
// their order, so a setting holds for the whole package wherever it stands.
func (c *compiler) applyDialect(ctx context.Context, schema []statement) (others []statement) {
	given := map[string]bool{}
	for _, s := range schema {
		parsed, err := c.parse(ctx, s)
		if err != nil { // it may parse in the dialect, and is otherwise reported later
			others = append(others, s)
			continue
		}
		set, isSet := parsed.Syntax.(*syntax.Set)
		switch {
		case !isSet:
			others = append(others, s)
		case !set.HasValue || !settings.IsOfDialect(set.Key):
			c.fail(sqlerr.New("UNSUPPORTED_FEATURE", "a schema can only set what changes the meaning of SQL, such as %s", settings.ANSIKey).At(s.text))
		case given[set.Key]:
			c.fail(sqlerr.New("DUPLICATE_KEY", "%s is set twice, but holds for the whole package", set.Key).At(s.text))
		default:
			given[set.Key] = true
			_, err := parsed.Run(ctx)
			c.ok(err)
		}
	}
	return others
}
