package main

import (
	"fmt"
	"sync"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

func TestRun(t *testing.T) {
	answer, err := run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	fmt.Println(answer)
}

// TestSharing is for the race detector.
func TestSharing(t *testing.T) {
	s, _ := sqlcgo.Open()
	defer s.Close()
	numbers := s.Range(0, 100_000)
	prepared, err := s.Prepare(t.Context(), "SELECT sum(id + ?) FROM range(10)")
	if err != nil {
		t.Fatal(err)
	}
	var workers sync.WaitGroup
	for i := range 32 {
		workers.Go(func() {
			name := fmt.Sprint("v", i)
			if err := sqlcgo.Map(numbers, func(n int) int { return n % (i + 1) }).Distinct().CreateTempView(name); err != nil {
				t.Error(err)
			}
			if n, err := s.Table(name).Count(t.Context()); err != nil || n != int64(i+1) {
				t.Errorf("got %d, %v", n, err)
			}
			if sums, err := sqlcgo.Collect[int](t.Context(), prepared.With(i)); err != nil || sums[0] != 45+10*i {
				t.Errorf("got %d, %v", sums, err)
			}
		})
	}
	workers.Wait()
}
