// Command staff is a user's program. It prints its rows, and whether a plugin called its Go function.
package main

import (
	"context"
	"fmt"
	"log"
	"runtime"
	"strings"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

type Employee struct {
	DeptID int32
	Gender string
}

type Row struct {
	Name string
	N    int64
}

func main() {
	answer, err := run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

func run(ctx context.Context) (string, error) {
	employees := []Employee{{1, "female"}, {1, "male"}, {1, "female"}, {2, "female"}}

	s, err := sqlcgo.Open()
	if err != nil {
		return "", err
	}
	defer s.Close()
	emp := sqlcgo.FromSlice(s, employees)
	dept := s.Read().Parquet("dept.parquet")
	df := emp.Join(dept, emp.Col("dept_id").Eq(dept.Col("id"))).
		Where(emp.Col("gender").Eq("female")).
		GroupBy(dept.Col("name")).Agg(sqlcgo.Count("*").As("n"))
	if err = df.CreateTempView("staff"); err != nil {
		return "", err
	}
	rows, err := sqlcgo.Collect[Row](ctx, s.SQL("SELECT * FROM staff WHERE n > ?", 1))
	if err != nil {
		return "", err
	}

	if err := s.RegisterFunction("in_plugin", sqlcgo.Func1(inPlugin)); err != nil {
		return "", err
	}
	prepared, err := s.Prepare(ctx, "SELECT in_plugin(n) FROM staff WHERE n > ?")
	if err != nil {
		return "", err
	}
	compiled, err := sqlcgo.Collect[bool](ctx, prepared.With(1))
	return fmt.Sprint(rows, " plugin=", compiled), err
}

func inPlugin(int) bool {
	stack := make([]byte, 1<<14)
	return strings.Contains(string(stack[:runtime.Stack(stack, false)]), "sqlc-go.invalid/")
}
