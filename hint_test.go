package sqlcgo_test

import (
	"strings"
	"testing"

	. "github.com/sqlc-go/sqlc-go"
)

func TestHintsPickTheJoin(t *testing.T) {
	s := open(t)
	staff, units := FromSlice(s, employees).As("e"), FromSlice(s, departments).As("d")
	on := Expr("e.dept_id = d.id")
	for want, df := range map[string]*DataFrame{
		"SortMergeJoin inner":             staff.Join(units.Hint("merge").Where("id > 0"), on),
		"PartitionedHashJoin inner":       staff.Join(units, on).Hint("shuffle_hash", "d"),
		"NestedLoopJoin inner":            staff.Hint("SHUFFLE_REPLICATE_NL").Join(units, on),
		" HashJoin left outer build left": Broadcast(staff).Join(units.Hint("merge"), on, LeftJoin),
		" HashJoin inner":                 staff.Hint("repartition", 3).Join(units, on).Hint("merge", "nothing"),
	} {
		df = df.Select("e.name", "d.name").Where("e.salary < 250").OrderBy("e.name")
		if plan, err := df.Explain(t.Context()); err != nil || !strings.Contains(plan, want) {
			t.Errorf("no %s in\n%s%v", want, plan, err)
		}
		expect(t, df, "name,name: Bob tools; Dee sales")
	}
	if err := staff.Hint("broadcast", 1).Err(); err == nil || !strings.Contains(err.Error(), "takes the names of tables") {
		t.Errorf("a number as a table's name gave %v", err)
	}
}
