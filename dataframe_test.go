package sqlcgo_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	. "github.com/sqlc-go/sqlc-go"
)

type Employee struct {
	ID     int32
	Name   string
	Gender string
	DeptID int32
	Boss   *int32
	Salary float64
}

type Department struct {
	ID   int32
	Name string
}

var (
	employees = []Employee{
		{1, "Ada", "female", 10, nil, 300},
		{2, "Bob", "male", 10, new(int32(1)), 200},
		{3, "Cyd", "female", 10, new(int32(1)), 250},
		{4, "Dee", "female", 20, new(int32(3)), 150},
	}
	departments = []Department{{10, "tools"}, {20, "sales"}, {30, "legal"}}
)

// expect compares a DataFrame with its column names and rows, written "a,b: 1 2; 3 4".
func expect(t *testing.T, df *DataFrame, want string) {
	t.Helper()
	rows, err := Collect[Row](t.Context(), df)
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(row...)))
	}
	if got := strings.Join(df.Columns(), ",") + ": " + strings.Join(lines, "; "); err != nil || got != want {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
}

func TestProjection(t *testing.T) {
	emp := FromSlice(open(t), employees)
	one := emp.Where(Col("id").Eq(4))
	expect(t, one.Select("NAME", Col("salary").Multiply(2), Lit("x").As("tag")), "NAME,(salary * 2),tag: Dee 300 x")
	expect(t, one.SelectExpr("upper(name) AS up", "id + 1"), "up,(id + 1): DEE 5")
	expect(t, one.Drop("gender", "nothing", one.Col("boss"), Col("dept_id")).WithColumn("Salary", Col("salary").Plus(1)).
		WithColumn("a.b", Col("salary")).WithColumnRenamed("id", "n"), "n,name,Salary,a.b: 4 Dee 151 151")
	expect(t, one.Select("id", "id").ToDF("a.b", "c").Select("`a.b`"), "a.b: 4")
	expect(t, one.Select(Struct("id", "name").As("s")).Select("s.name", Col("s").GetField("id"), "s.*"), "name,id,id,name: Dee 4 4 Dee")
	expect(t, one.Select(PosExplode(Split("name", "e")).As("at", "part")).Limit(1), "at,part: 0 D")
	expect(t, emp.Select(When(Col("id").Lt(2), "a").When(Col("id").IsIn(2, 3), "b").Otherwise("c").As("k")), "k: a; b; b; c")
	expect(t, emp.Where("salary > 160").Where(Not(Col("name").Like("B%"))).Where(Col("id").Between(1, 3)).Select("id"), "id: 1; 3")
	expect(t, one.Unpivot([]string{"name"}, []string{"id", "boss"}, "k", "v"), "name,k,v: Dee id 4; Dee boss 3")
}

func TestOrderAndSampling(t *testing.T) {
	s := open(t)
	emp := FromSlice(s, employees)
	expect(t, emp.OrderBy(Col("boss").DescNullsFirst(), Desc("id")).Offset(1).Limit(2).Select("id"), "id: 4; 3")
	expect(t, emp.Select("name", "id").Drop("id").Where(Col("id").Gt(1)).OrderBy(emp.Col("salary")), "name: Dee; Bob; Cyd")
	if n, err := s.Range(0, 10000).Sample(0.1, 7).Count(t.Context()); err != nil || n < 800 || n > 1200 {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestJoins(t *testing.T) {
	s := open(t)
	emp, dept := FromSlice(s, employees), FromSlice(s, departments)
	on := emp.Col("dept_id").Eq(dept.Col("id"))
	expect(t, dept.Join(emp, on, AntiJoin), "id,name: 30 legal")
	expect(t, emp.Join(dept, on, "right_outer").Where(emp.Col("id").IsNull()).Select(dept.Col("*"), emp.Col("name")),
		"id,name,name: 30 legal <nil>")
	expect(t, emp.Select(Col("dept_id").As("id"), "salary").Join(dept, "id", FullJoin).OrderBy("salary").Limit(2),
		"id,salary,name: 30 <nil> legal; 20 150 sales")
	expect(t, dept.CrossJoin(dept).Agg(Count("*")), "count(1): 9")
	expectClass(t, emp.Join(dept, on).Select("name").Err(), "AMBIGUOUS_REFERENCE")
	expectClass(t, emp.Join(dept, on, "sideways").Err(), "UNSUPPORTED_JOIN_TYPE")
	expectClass(t, emp.Join(open(t).Range(0, 1), "id").Err(), "UNSUPPORTED_FEATURE")
}

func TestSelfJoins(t *testing.T) {
	emp := FromSlice(open(t), employees)
	const bosses = "name,name: Bob Ada; Cyd Ada; Dee Cyd"
	boss, women := emp.As("b"), emp.Where(Col("gender").Eq("female"))
	for _, right := range []*DataFrame{boss, women} {
		on := emp.Col("boss").Eq(right.Col("id"))
		expect(t, emp.Join(right, on).OrderBy(emp.Col("id")).Select(emp.Col("name"), right.Col("name")), bosses)
		expect(t, right.Join(emp, on).OrderBy(emp.Col("id")).Select(emp.Col("name"), right.Col("name")), bosses)
	}
	expect(t, emp.As("e").Join(boss, Expr("e.boss = b.id")).WithColumn("x", Lit(1)).OrderBy("e.id").Select("e.name", "b.name"), bosses)
	top := emp.As("top")
	chain := emp.Join(boss, emp.Col("boss").Eq(boss.Col("id"))).Join(top, boss.Col("boss").Eq(top.Col("id")))
	expect(t, chain.Select(boss.Col("name"), top.Col("name")), "name,name: Cyd Ada")
	totals := emp.GroupBy("dept_id").Agg(Sum("salary").As("total"))
	expect(t, emp.Join(totals, emp.Col("dept_id").Eq(totals.Col("dept_id"))).Drop(totals.Col("dept_id")).
		Where("id = 4").Select("dept_id", "total"), "dept_id,total: 20 150")

	expectClass(t, emp.Join(emp, emp.Col("boss").Eq(emp.Col("id"))).Err(), "AMBIGUOUS_COLUMN_REFERENCE")
	expectClass(t, boss.CrossJoin(women).Select(emp.Col("id")).Err(), "AMBIGUOUS_COLUMN_REFERENCE")
	expectClass(t, women.Select(boss.Col("id")).Err(), "CANNOT_RESOLVE_DATAFRAME_COLUMN")
	expectClass(t, totals.Select(emp.Col("id")).Err(), "MISSING_ATTRIBUTES")
}

func TestGrouping(t *testing.T) {
	emp := FromSlice(open(t), employees)
	expect(t, emp.GroupBy("gender").Count().OrderBy("gender"), "gender,count: female 3; male 1")
	expect(t, emp.GroupBy(Lit(7), Col("id").Mod(2).As("odd")).Max("salary").OrderBy("odd"), "7,odd,max(salary): 7 0 200; 7 1 300")
	expect(t, emp.Agg(CountDistinct("gender"), Count("boss")), "count(DISTINCT gender),count(boss): 2 3")
	expect(t, emp.Agg(Lit(1)), "1: 1")
	expect(t, emp.Rollup("dept_id", "gender").Agg(Sum("salary").As("s"), GroupingID().As("g")).Where("g > 0").OrderBy("s"),
		"dept_id,gender,s,g: 20 <nil> 150 1; 10 <nil> 750 1; <nil> <nil> 900 3")
	expect(t, emp.Cube("dept_id", "gender").Count().Agg(Count("*").As("n")), "n: 8")
	expect(t, emp.GroupBy("dept_id").Pivot("gender").Sum("salary").OrderBy("dept_id"), "dept_id,female,male: 10 550 200; 20 150 <nil>")
	expect(t, emp.GroupBy().Pivot("dept_id", 20).Agg(Min("name").As("a"), Count("*").As("b")), "20_a,20_b: Dee 1")
	expect(t, emp.Select("name", "salary").Describe().Where("summary != 'stddev'"),
		"summary,name,salary: count 4 4; mean <nil> 225.0; min Ada 150.0; max Dee 300.0")
}

func TestWindows(t *testing.T) {
	w := Window().PartitionBy("dept_id").OrderBy(Desc("salary"))
	expect(t, FromSlice(open(t), employees).Select("id", Rank().Over(w).As("r"), Lag("name", 1).Over(w).As("before"),
		Sum("salary").Over(w.RowsBetween(-1, CurrentRow)).As("two"),
		Count("*").Over(Window().OrderBy("id").RangeBetween(1, UnboundedFollowing)).As("later")).OrderBy("id"),
		"id,r,before,two,later: 1 1 <nil> 300 3; 2 3 Cyd 450 2; 3 2 Ada 550 1; 4 1 <nil> 150 0")
}

func TestSets(t *testing.T) {
	s := open(t)
	a, b := FromSlice(s, []int{1, 1, 2, 3}), FromSlice(s, []int32{1, 3})
	expect(t, a.Union(b).Union(a).Distinct().OrderBy(a.Col("value").Desc()), "value: 3; 2; 1")
	expect(t, a.Except(b), "value: 2")
	expect(t, a.ExceptAll(b).OrderBy("value"), "value: 1; 2")
	expect(t, a.Intersect(b).Union(a.IntersectAll(b)).OrderBy("value"), "value: 1; 1; 3; 3")
	expect(t, s.SQL("SELECT 1 a, 2 b").UnionByName(s.SQL("SELECT 4 b, 3 a")).OrderBy("a"), "a,b: 1 2; 3 4")
	emp := FromSlice(s, employees)
	expect(t, emp.DropDuplicates("dept_id").OrderBy("id").Select(emp.Col("name"), "salary"), "name,salary: Ada 300; Dee 150")
}

func TestMissingValues(t *testing.T) {
	type reading struct {
		N *int
		X float64
		S *string
	}
	df := FromSlice(open(t), []reading{{new(1), 1, new("a")}, {nil, 2, nil}, {nil, math.NaN(), nil}})
	expect(t, df.Na().Drop(), "n,x,s: 1 1 a")
	expect(t, df.Na().DropAll().Select("x"), "x: 1; 2")
	expect(t, df.Na().Drop("x").Select("x"), "x: 1; 2")
	expect(t, df.Na().Fill(7.5).Offset(2), "n,x,s: 7 7.5 <nil>")
	expect(t, df.Na().Fill("-", "s").Na().FillColumns(map[string]any{"n": 0}).Offset(2), "n,x,s: 0 NaN -")
	expectClass(t, df.Na().Fill(0, "y").Err(), "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES")
}

func TestErrorsPointAtTheCaller(t *testing.T) {
	s := open(t)
	emp := FromSlice(s, employees)
	_, file, line, _ := runtime.Caller(0)
	for i, df := range []*DataFrame{
		emp.Select("nam"),
		emp.Where(emp.Col("nam").Eq(1)).GroupBy("id").Count().Na().Drop().Describe().Join(emp, "id").ToDF().Drop("x").Distinct(),
		emp.Select(Sum(Array("id"))),
		emp.Where("id >"),
		emp.Select(Col("id").Cast("integr")),
		emp.Select(Col("id").Desc()),
		emp.Select(Col("id").Eq(make(chan int))),
		emp.Select(42),
		emp.Select("a..b"),
		emp.Select(Column{}),
		emp.Limit(-1),
		emp.Sample(2),
		emp.Union(emp.Select("id")),
		s.Table("nothing"),
		s.Read().Parquet("no/such.parquet"),
		s.Read().Format("punchcard").Load(),
		FromSlice(s, []chan int{}),
		Map(emp, func(d struct{ Age int }) int { return d.Age }),
	} {
		_, counted := df.Count(t.Context())
		if want := fmt.Sprintf("%s:%d:", file, line+2+i); df.Err() == nil || !strings.HasPrefix(df.Err().Error(), want) {
			t.Errorf("got %v, want it at %s", df.Err(), want)
		} else if !errors.Is(counted, df.Err()) || !errors.Is(df.CreateTempView("v"), df.Err()) ||
			strings.Contains(counted.Error(), "INTERNAL") {
			t.Errorf("Count gives %v, and Err %v", counted, df.Err())
		}
	}
}

func TestSQLAndDataFramesAreOnePlan(t *testing.T) {
	s := open(t)
	emp := FromSlice(s, employees)
	if err := emp.Select("name", Col("salary").As("pay")).CreateTempView("pay"); err != nil {
		t.Fatal(err)
	}
	df := s.SQL("SELECT * FROM pay").Where(Col("pay").Gt(280)).Select("name")
	if plan, err := df.Explain(t.Context()); err != nil || strings.Contains(plan, "Filter") || strings.Contains(plan, "gender") {
		t.Errorf("the filter and the columns have not reached the scan: %s%v", plan, err)
	}
	expect(t, s.SQL("SELECT count(*) n FROM pay a JOIN pay b ON a.pay < b.pay"), "n: 6")
	expect(t, emp.Where("salary = (SELECT min(pay) FROM pay)").Select("name"), "name: Dee")
	expectClass(t, emp.CreateTempView("pay"), "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS")
}

func TestADataFrameSeesLaterInserts(t *testing.T) {
	s := open(t)
	run(t, s, "CREATE TABLE t (n INT)")
	df := s.Table("t").Select("t.n")
	run(t, s, "INSERT INTO t VALUES (1)")
	expect(t, df, "n: 1")
}

func run(t *testing.T, s *Session, script string) {
	t.Helper()
	if err := s.Exec(t.Context(), script); err != nil {
		t.Fatal(err)
	}
}

// A function that is spelt or called wrongly would otherwise be found by its first user.
func TestEveryFunctionRuns(t *testing.T) {
	df := open(t).SQL(`SELECT 2 n, '2024-02-29' s, DATE '2024-02-29' d, array(1) a, map(1, 2) m, '{"k":1}' j`)
	n, w := Col("n"), Window().OrderBy("n")
	for _, columns := range [][]Column{
		{
			Coalesce(n, n), Greatest(n, n), Least(n, n), Abs(n), Ceil(n), Floor(n), Round(n, 1), Sqrt(n), Exp(n), Log(n), Pow(n, 2),
			Rand(), Hash(n), MD5("s"), SHA2("s", 256), Upper("s"), Lower("s"), InitCap("s"), Length("s"), Trim("s"), LTrim("s"),
			RTrim("s"), LPad("s", 1, "x"), RPad("s", 1, "x"), Concat("s", "s"), ConcatWS("-", "s"), Substring("s", 1, 2),
			Instr("s", "-"), Replace("s", "-", ""), RegexpExtract("s", "(2)", 1), RegexpReplace("s", "2", ""), CurrentDate(),
			CurrentTimestamp(), ToDate("s"), ToTimestamp("s", "yyyy-MM-dd"), DateFormat("d", "y"), DateAdd("d", 1), DateSub("d", n),
			DateDiff("d", "d"), AddMonths("d", 1), DateTrunc("month", "d"), Year("d"), Quarter("d"), Month("d"), DayOfMonth("d"),
			DayOfWeek("d"), Hour("d"), Minute("d"), Second("d"), UnixTimestamp("d"), FromUnixtime(n), CreateMap(n, n), Size("a"),
			ArrayContains("a", 1), ElementAt("a", 1), SortArray("a"), MapKeys("m"), MapValues("m"), Explode("a"), ExplodeOuter("a"),
			FromJSON("j", "k INT"), ToJSON("m"), GetJSONObject("j", "$.k"), Col("a").GetItem(0), Col("s").TryCast("date"),
			n.NotEq(1).Or(n.Leq(1)).And(n.EqNullSafe(nil)), n.Minus(1).Negate().Divide(2).IsNaN(), n.IsIn(),
			n.BitwiseAnd(1).BitwiseOr(2).BitwiseXor(3), Col("s").ILike("a"), Col("s").RLike("a"), Col("s").Contains("a"),
			Col("s").StartsWith("a"), Col("s").Substr(1, 1).EndsWith("a"),
		},
		{
			RowNumber().Over(w), DenseRank().Over(w), PercentRank().Over(w), CumeDist().Over(w), Ntile(2).Over(w),
			Lead(n, 0).Over(w), NthValue(n, 1).Over(w),
		},
		{
			CountIf(n.Gt(1)), ApproxCountDistinct(n), SumDistinct(n), Mean(n), MinBy(n, n), MaxBy(n, n), Last(n), AnyValue(n),
			CollectList(n), CollectSet(n), Median(n), Percentile(n, 0.5), PercentileApprox(n, 0.5), StddevPop(n), VarPop(n),
			Coalesce(Variance(n), Lit(0)), Corr(n, n).IsNull(),
		},
	} {
		selected := df.Select(Cols(columns)...)
		rows, err := Collect[Row](t.Context(), selected)
		if err != nil || len(rows) != 1 {
			t.Fatalf("got %v, %v", rows, err)
		}
		if i := slices.IndexFunc(rows[0], func(v any) bool { return v == nil }); i >= 0 {
			t.Errorf("%s is NULL", selected.Columns()[i])
		}
	}
}
