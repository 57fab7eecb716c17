package ir

// CTE identifies, by its pointer, rows that are computed in one place and read in others.
type CTE struct {
	Name string
}

// With computes Definition once. Each CTERef to it, within Body, reads all of its rows.
type With struct {
	CTE              *CTE
	Definition, Body Plan
}

// Recursive gives the rows of Anchor, and then those of Step until it gives none.
// A CTERef within Step reads the rows of the round before. The inputs match Columns by position and type.
type Recursive struct {
	Span
	CTE          *CTE
	Anchor, Step Plan
	Columns      []*Column
	MaxRounds    int
}

// CTERef reads a CTE. Columns[i] is the CTE's column at Positions[i].
type CTERef struct {
	CTE       *CTE
	Columns   []*Column
	Positions []int
}

func (n *With) Output() []*Column      { return n.Body.Output() }
func (n *Recursive) Output() []*Column { return n.Columns }
func (n *CTERef) Output() []*Column    { return n.Columns }

func (n *With) Children() []Plan      { return []Plan{n.Definition, n.Body} }
func (n *Recursive) Children() []Plan { return []Plan{n.Anchor, n.Step} }
func (n *CTERef) Children() []Plan    { return nil }

func (n *With) WithChildren(c []Plan) Plan { return &With{n.CTE, c[0], c[1]} }
func (n *CTERef) WithChildren([]Plan) Plan { return n }

func (n *Recursive) WithChildren(c []Plan) Plan {
	return &Recursive{n.Span, n.CTE, c[0], c[1], n.Columns, n.MaxRounds}
}

func (n *With) Exprs() []Expr      { return nil }
func (n *Recursive) Exprs() []Expr { return nil }
func (n *CTERef) Exprs() []Expr    { return nil }

func (n *With) WithExprs([]Expr) Plan      { return n }
func (n *Recursive) WithExprs([]Expr) Plan { return n }
func (n *CTERef) WithExprs([]Expr) Plan    { return n }
