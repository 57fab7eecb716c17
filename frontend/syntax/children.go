package syntax

import "github.com/sqlc-go/sqlc-go/ir"

func (e *Name) Children() []ir.Expr          { return exprsOf(e) }
func (e *Star) Children() []ir.Expr          { return exprsOf(e) }
func (e *Alias) Children() []ir.Expr         { return exprsOf(e) }
func (e *Call) Children() []ir.Expr          { return exprsOf(e) }
func (e *Case) Children() []ir.Expr          { return exprsOf(e) }
func (e *Field) Children() []ir.Expr         { return exprsOf(e) }
func (e *Subscript) Children() []ir.Expr     { return exprsOf(e) }
func (e *Lambda) Children() []ir.Expr        { return exprsOf(e) }
func (e *Param) Children() []ir.Expr         { return exprsOf(e) }
func (e *EmptyList) Children() []ir.Expr     { return exprsOf(e) }
func (e *MomentLiteral) Children() []ir.Expr { return exprsOf(e) }
func (e *Over) Children() []ir.Expr          { return exprsOf(e) }
func (e *GroupingSets) Children() []ir.Expr  { return exprsOf(e) }

func (e *Name) WithChildren(c []ir.Expr) ir.Expr          { return withExprs(*e, c) }
func (e *Star) WithChildren(c []ir.Expr) ir.Expr          { return withExprs(*e, c) }
func (e *Alias) WithChildren(c []ir.Expr) ir.Expr         { return withExprs(*e, c) }
func (e *Call) WithChildren(c []ir.Expr) ir.Expr          { return withExprs(*e, c) }
func (e *Case) WithChildren(c []ir.Expr) ir.Expr          { return withExprs(*e, c) }
func (e *Field) WithChildren(c []ir.Expr) ir.Expr         { return withExprs(*e, c) }
func (e *Subscript) WithChildren(c []ir.Expr) ir.Expr     { return withExprs(*e, c) }
func (e *Lambda) WithChildren(c []ir.Expr) ir.Expr        { return withExprs(*e, c) }
func (e *Param) WithChildren(c []ir.Expr) ir.Expr         { return withExprs(*e, c) }
func (e *EmptyList) WithChildren(c []ir.Expr) ir.Expr     { return withExprs(*e, c) }
func (e *MomentLiteral) WithChildren(c []ir.Expr) ir.Expr { return withExprs(*e, c) }
func (e *Over) WithChildren(c []ir.Expr) ir.Expr          { return withExprs(*e, c) }
func (e *GroupingSets) WithChildren(c []ir.Expr) ir.Expr  { return withExprs(*e, c) }

func (n *Relation) Children() []ir.Plan      { return plansOf(n) }
func (n *TableFunction) Children() []ir.Plan { return plansOf(n) }
func (n *Values) Children() []ir.Plan        { return plansOf(n) }
func (n *Aliased) Children() []ir.Plan       { return plansOf(n) }
func (n *Select) Children() []ir.Plan        { return plansOf(n) }
func (n *Join) Children() []ir.Plan          { return plansOf(n) }
func (n *SetOp) Children() []ir.Plan         { return plansOf(n) }
func (n *With) Children() []ir.Plan          { return plansOf(n) }
func (n *LateralView) Children() []ir.Plan   { return plansOf(n) }
func (n *Pivot) Children() []ir.Plan         { return plansOf(n) }
func (n *Unpivot) Children() []ir.Plan       { return plansOf(n) }
func (n *Sample) Children() []ir.Plan        { return plansOf(n) }
func (n *Distribute) Children() []ir.Plan    { return plansOf(n) }
func (n *Hinted) Children() []ir.Plan        { return plansOf(n) }
func (n *Script) Children() []ir.Plan        { return plansOf(n) }
func (n *Pipe) Children() []ir.Plan          { return plansOf(n) }
func (n *Extend) Children() []ir.Plan        { return plansOf(n) }
func (n *Drop) Children() []ir.Plan          { return plansOf(n) }
func (n *PipeAggregate) Children() []ir.Plan { return plansOf(n) }

func (n *Relation) WithChildren(c []ir.Plan) ir.Plan      { return withPlans(*n, c) }
func (n *TableFunction) WithChildren(c []ir.Plan) ir.Plan { return withPlans(*n, c) }
func (n *Values) WithChildren(c []ir.Plan) ir.Plan        { return withPlans(*n, c) }
func (n *Aliased) WithChildren(c []ir.Plan) ir.Plan       { return withPlans(*n, c) }
func (n *Select) WithChildren(c []ir.Plan) ir.Plan        { return withPlans(*n, c) }
func (n *Join) WithChildren(c []ir.Plan) ir.Plan          { return withPlans(*n, c) }
func (n *SetOp) WithChildren(c []ir.Plan) ir.Plan         { return withPlans(*n, c) }
func (n *With) WithChildren(c []ir.Plan) ir.Plan          { return withPlans(*n, c) }
func (n *LateralView) WithChildren(c []ir.Plan) ir.Plan   { return withPlans(*n, c) }
func (n *Pivot) WithChildren(c []ir.Plan) ir.Plan         { return withPlans(*n, c) }
func (n *Unpivot) WithChildren(c []ir.Plan) ir.Plan       { return withPlans(*n, c) }
func (n *Sample) WithChildren(c []ir.Plan) ir.Plan        { return withPlans(*n, c) }
func (n *Distribute) WithChildren(c []ir.Plan) ir.Plan    { return withPlans(*n, c) }
func (n *Hinted) WithChildren(c []ir.Plan) ir.Plan        { return withPlans(*n, c) }
func (n *Script) WithChildren(c []ir.Plan) ir.Plan        { return withPlans(*n, c) }
func (n *Pipe) WithChildren(c []ir.Plan) ir.Plan          { return withPlans(*n, c) }
func (n *Extend) WithChildren(c []ir.Plan) ir.Plan        { return withPlans(*n, c) }
func (n *Drop) WithChildren(c []ir.Plan) ir.Plan          { return withPlans(*n, c) }
func (n *PipeAggregate) WithChildren(c []ir.Plan) ir.Plan { return withPlans(*n, c) }

func (n *Relation) Exprs() []ir.Expr      { return exprsOf(n) }
func (n *TableFunction) Exprs() []ir.Expr { return exprsOf(n) }
func (n *Values) Exprs() []ir.Expr        { return exprsOf(n) }
func (n *Aliased) Exprs() []ir.Expr       { return exprsOf(n) }
func (n *Select) Exprs() []ir.Expr        { return exprsOf(n) }
func (n *Join) Exprs() []ir.Expr          { return exprsOf(n) }
func (n *SetOp) Exprs() []ir.Expr         { return exprsOf(n) }
func (n *With) Exprs() []ir.Expr          { return exprsOf(n) }
func (n *LateralView) Exprs() []ir.Expr   { return exprsOf(n) }
func (n *Pivot) Exprs() []ir.Expr         { return exprsOf(n) }
func (n *Unpivot) Exprs() []ir.Expr       { return exprsOf(n) }
func (n *Sample) Exprs() []ir.Expr        { return exprsOf(n) }
func (n *Distribute) Exprs() []ir.Expr    { return exprsOf(n) }
func (n *Hinted) Exprs() []ir.Expr        { return exprsOf(n) }
func (n *Script) Exprs() []ir.Expr        { return exprsOf(n) }
func (n *Pipe) Exprs() []ir.Expr          { return exprsOf(n) }
func (n *Extend) Exprs() []ir.Expr        { return exprsOf(n) }
func (n *Drop) Exprs() []ir.Expr          { return exprsOf(n) }
func (n *PipeAggregate) Exprs() []ir.Expr { return exprsOf(n) }

func (n *Relation) WithExprs(e []ir.Expr) ir.Plan      { return withExprs(*n, e) }
func (n *TableFunction) WithExprs(e []ir.Expr) ir.Plan { return withExprs(*n, e) }
func (n *Values) WithExprs(e []ir.Expr) ir.Plan        { return withExprs(*n, e) }
func (n *Aliased) WithExprs(e []ir.Expr) ir.Plan       { return withExprs(*n, e) }
func (n *Select) WithExprs(e []ir.Expr) ir.Plan        { return withExprs(*n, e) }
func (n *Join) WithExprs(e []ir.Expr) ir.Plan          { return withExprs(*n, e) }
func (n *SetOp) WithExprs(e []ir.Expr) ir.Plan         { return withExprs(*n, e) }
func (n *With) WithExprs(e []ir.Expr) ir.Plan          { return withExprs(*n, e) }
func (n *LateralView) WithExprs(e []ir.Expr) ir.Plan   { return withExprs(*n, e) }
func (n *Pivot) WithExprs(e []ir.Expr) ir.Plan         { return withExprs(*n, e) }
func (n *Unpivot) WithExprs(e []ir.Expr) ir.Plan       { return withExprs(*n, e) }
func (n *Sample) WithExprs(e []ir.Expr) ir.Plan        { return withExprs(*n, e) }
func (n *Distribute) WithExprs(e []ir.Expr) ir.Plan    { return withExprs(*n, e) }
func (n *Hinted) WithExprs(e []ir.Expr) ir.Plan        { return withExprs(*n, e) }
func (n *Script) WithExprs(e []ir.Expr) ir.Plan        { return withExprs(*n, e) }
func (n *Pipe) WithExprs(e []ir.Expr) ir.Plan          { return withExprs(*n, e) }
func (n *Extend) WithExprs(e []ir.Expr) ir.Plan        { return withExprs(*n, e) }
func (n *Drop) WithExprs(e []ir.Expr) ir.Plan          { return withExprs(*n, e) }
func (n *PipeAggregate) WithExprs(e []ir.Expr) ir.Plan { return withExprs(*n, e) }
