package passes

import "github.com/sqlc-go/sqlc-go/ir/pipeline"

// copies replaces a local variable by its only value. Such a variable is what is left of a branch that a guard decides.
func copies(_ *pipeline.Query, k *pipeline.Kernel) {
	for _, variant := range k.Variants[:len(k.Variants)-1] {
		isCopy := copiesIn(variant.Body)
		var r *rewriter
		r = newRewriter(func(stmt pipeline.Stmt) {
			if set, ok := stmt.(*pipeline.Set); ok && isCopy[set.Var] {
				r.replaced[set.Var] = set.From
			} else {
				r.emit(stmt)
			}
		})
		variant.Body = r.block(variant.Body)
	}
}

// copiesIn finds the variables that are set once, in the block that declares them, to what does not change.
func copiesIn(body []pipeline.Stmt) map[*pipeline.Var]bool {
	isCopy := map[*pipeline.Var]bool{}
	sets := map[*pipeline.Var]int{}
	var search func(block []pipeline.Stmt)
	search = func(block []pipeline.Stmt) {
		declared := map[*pipeline.Var]bool{}
		for _, stmt := range block {
			switch s := stmt.(type) {
			case *pipeline.Declare:
				declared[s.Var] = s.Var.Slot == pipeline.Local
			case *pipeline.Set:
				sets[s.Var]++
				sameLayout := s.From.DataType().Layout() == s.Var.Type.Layout()
				isCopy[s.Var] = declared[s.Var] && sets[s.Var] == 1 && sameLayout && !isMutable(s.From)
			default:
			}
			for _, nested := range pipeline.Blocks(stmt) {
				search(nested)
			}
		}
	}
	search(body)
	return isCopy
}
