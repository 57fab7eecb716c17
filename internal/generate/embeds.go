package generate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/generate/typed"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// embeds has each sqlc.embed that the analysis of a statement has met, by its place.
type embeds map[ir.Span]typed.Embed

func (e embeds) note(star *syntax.Star, start, end int) {
	e[star.Span] = typed.Embed{Span: star.Span, Alias: star.Qualifier[len(star.Qualifier)-1], Start: start, End: end}
}

// inResultOf returns those that shape the result of a query, in order, and refuses any that could not. An INSERT is nil.
func (e embeds) inResultOf(query *syntax.Query) (found []typed.Embed, _ error) {
	var blocks []*syntax.Select
	if query != nil {
		blocks = outermostBlocks(query.Plan)
	}
	for i, block := range blocks {
		if block == nil {
			continue
		}
		for _, item := range block.Items {
			if embed, ok := e[item.Where()]; ok && i == 0 { // the first of a UNION names the columns
				found = append(found, embed)
			}
			if i == 0 || len(found) > 0 {
				delete(e, item.Where())
			}
		}
	}
	if len(e) > 0 {
		first := slices.MinFunc(slices.Collect(maps.Keys(e)), func(a, b ir.Span) int { return cmp.Compare(a.Start, b.Start) })
		return nil, sqlerr.New("INVALID_SQL_SYNTAX", "sqlc.embed can stand only in the SELECT that gives a method its columns").
			At(first).Suggest("write %s.*", e[first].Alias)
	}
	return found, nil
}

// outermostBlocks returns the select lists whose items are the columns of a query, with nil for a part that has none.
func outermostBlocks(plan ir.Plan) (blocks []*syntax.Select) {
	switch node := plan.(type) {
	case *syntax.Select:
		return []*syntax.Select{node}
	case *syntax.With:
		return outermostBlocks(node.Body)
	case *ir.Sort, *ir.Limit, *syntax.Distribute, *syntax.SetOp:
		for _, input := range plan.Children() {
			blocks = append(blocks, outermostBlocks(input)...)
		}
		return blocks
	default:
		return []*syntax.Select{nil}
	}
}
