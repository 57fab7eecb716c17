// Package inorder does jobs on several cores for a writer that needs their results in order.
package inorder

import "github.com/sqlc-go/sqlc-go/runtime/sqlerr"

// Queue gives jobs back in the order in which they were started. No goroutine of its own waits for a further call,
// so one that is dropped needs no clearing up. Its zero value is empty.
type Queue[J any] struct {
	running []started[J] // oldest first
}

type started[J any] struct {
	job  J
	done chan error
}

// Len returns the number of jobs that have not been given back.
func (q *Queue[J]) Len() int { return len(q.running) }

// Start does the work of a job on a new goroutine. A panic there becomes its error.
func (q *Queue[J]) Start(job J, work func() error) {
	done := make(chan error, 1)
	q.running = append(q.running, started[J]{job, done})
	go func() { done <- sqlerr.Guard(work) }()
}

// Oldest waits for the job that was started first, and takes it out. The queue must not be empty.
func (q *Queue[J]) Oldest() (J, error) {
	oldest := q.running[0]
	q.running[0] = started[J]{}
	q.running = q.running[1:]
	return oldest.job, <-oldest.done
}
