package ir

import "strings"

// JoinHint is the strategy that a query asks for, in the join that a relation is a side of.
type JoinHint uint8

// The hints, from the weakest. Of those on the two sides of a join, the stronger counts.
const (
	NoHint JoinHint = iota
	NestedLoopHint
	ShuffleHashHint
	MergeHint
	BroadcastHint
)

var joinHints = map[string]JoinHint{
	"BROADCAST": BroadcastHint, "BROADCASTJOIN": BroadcastHint, "MAPJOIN": BroadcastHint,
	"MERGE": MergeHint, "SHUFFLE_MERGE": MergeHint, "MERGEJOIN": MergeHint,
	"SHUFFLE_HASH": ShuffleHashHint, "SHUFFLE_REPLICATE_NL": NestedLoopHint,
}

// JoinHintNamed returns NoHint for a name that is not a join hint's.
func JoinHintNamed(name string) JoinHint { return joinHints[strings.ToUpper(name)] }

func (h JoinHint) String() string {
	return [...]string{"none", "shuffle_replicate_nl", "shuffle_hash", "merge", "broadcast"}[h]
}

// Builds reports whether the hint asks for its own side to be the one that is kept in a table.
func (h JoinHint) Builds() bool { return h == BroadcastHint || h == ShuffleHashHint }

// JoinHints are the hints on the sides of a join.
type JoinHints struct{ Left, Right JoinHint }

// Mirrored returns the hints for the same sides in the other order.
func (h JoinHints) Mirrored() JoinHints { return JoinHints{h.Right, h.Left} }

func (h JoinHints) format() string {
	return If(h.Left != NoHint, " left hint "+h.Left.String()) + If(h.Right != NoHint, " right hint "+h.Right.String())
}

// Hinted gives the rows of Input. The optimizer begins by moving the hint to the nearest join above.
type Hinted struct {
	Input Plan
	Hint  JoinHint
}

func (n *Hinted) Output() []*Column          { return n.Input.Output() }
func (n *Hinted) Children() []Plan           { return []Plan{n.Input} }
func (n *Hinted) WithChildren(c []Plan) Plan { return &Hinted{c[0], n.Hint} }
func (n *Hinted) Exprs() []Expr              { return nil }
func (n *Hinted) WithExprs([]Expr) Plan      { return n }
func (n *Hinted) Format(*Printer) string     { return "Hint " + n.Hint.String() }
