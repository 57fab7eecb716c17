package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

const smallQuery = "SELECT count(*) FROM (SELECT kind, sum(id) FROM orders WHERE id % 3 = 0 GROUP BY kind)"

// hugeJoins run for longer than the benchmark waits.
var hugeJoins = []struct{ name, sql string }{
	{"a nested loop", "SELECT count(*) FROM orders a, orders b, orders c WHERE xxhash64(a.id, b.id, c.id) = 0"},
	{"a hash join that spills", "SELECT max(a.s) FROM (SELECT id, md5(string(id)) AS s FROM range(300000000)) a JOIN range(300000000) b ON a.id * 7 = b.id * 3"},
}

// guests times one guest's small query, alone and while another's huge joins run.
func (s service) guests(ctx context.Context) error {
	host, err := s.open("guests")
	if err != nil {
		return err
	}
	defer host.Close()
	if err := host.Exec(ctx, "CREATE TABLE orders AS SELECT id, id % 50 AS kind FROM range(200000)"); err != nil {
		return err
	}
	config := sqlcgo.GuestConfig{Tables: []string{"orders"}, MemoryLimit: 64 << 20}
	modest, err := host.Guest(config)
	if err != nil {
		return err
	}
	greedy, err := host.Guest(config)
	if err != nil {
		return err
	}
	small := expecting(ctx, 50, func() *sqlcgo.DataFrame { return modest.SQL(smallQuery) })
	for _, join := range hugeJoins {
		for _, copies := range []int{1, 8} {
			alone, err := latencies(10*s.runs, small)
			if err != nil {
				return err
			}
			stop := keepBusy(ctx, greedy, join.sql, copies)
			beside, err := latencies(10*s.runs, small)
			if err := errors.Join(err, stop()); err != nil {
				return err
			}
			fmt.Printf("beside %d of %s:", copies, join.name)
			for _, percentile := range []int{50, 95} {
				at := len(alone) * percentile / 100
				fmt.Printf("  p%d %.2f ms, alone %.2f ms, %.2f times;", percentile, beside[at], alone[at], beside[at]/alone[at])
			}
			fmt.Println()
		}
	}
	return nil
}

// latencies returns the sorted milliseconds of runs that come as requests do, with pauses between them.
func latencies(runs int, work func() error) (times []float64, _ error) {
	for range runs {
		time.Sleep(5 * time.Millisecond)
		start := time.Now()
		if err := work(); err != nil {
			return nil, err
		}
		times = append(times, milliseconds(time.Since(start)))
	}
	slices.Sort(times)
	return times, nil
}

// keepBusy runs copies of a query until stop is called, which fails if one has ended before.
func keepBusy(ctx context.Context, session *sqlcgo.Session, query string, copies int) (stop func() error) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	ends := make([]error, copies)
	for i := range ends {
		running.Go(func() {
			if err := session.Exec(ctx, query); !errors.Is(err, context.Canceled) {
				ends[i] = errors.Join(errors.New("the huge join ended by itself"), err)
			}
		})
	}
	time.Sleep(100 * time.Millisecond)
	return func() error {
		cancel()
		running.Wait()
		return errors.Join(ends...)
	}
}
