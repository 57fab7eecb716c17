package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
)

// worker is an engine with its settings, and the process that runs it.
type worker struct {
	job.Setup
	name    string
	command []string
	timeout time.Duration
	plans   bool // is asked how long planning takes

	process    *exec.Cmd // nil while none runs
	requests   io.WriteCloser
	replies    *json.Decoder
	complaints bytes.Buffer
}

const duckDBName = "DuckDB"

// newWorker starts no process yet.
func (s *suite) newWorker(name string, command ...string) *worker {
	setup := job.Setup{Tables: s.tables, Cached: s.cached, Threads: s.threads, Engine: s.engine, MemoryLimit: s.memoryLimit, NonANSI: s.nonANSI}
	return &worker{Setup: setup, name: name, command: command, timeout: s.timeout}
}

func (s *suite) ours() *worker {
	w := s.newWorker("sqlc-go", s.program)
	w.ProfileDir = s.profileDir
	return w
}

func (s *suite) duckDB() *worker { return s.newWorker(duckDBName, os.Args[0], duckDBWorker) }

func (s *suite) spark() *worker { return s.newWorker("Spark", s.python, "worker/spark.py") }

// start returns when the worker is ready for queries.
func (w *worker) start() (ready job.Reply, err error) {
	process := exec.Command(w.command[0], w.command[1:]...)
	process.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", w.Threads)) // the collector gets no extra cores
	w.complaints.Reset()
	process.Stderr = &w.complaints
	process.WaitDelay = 10 * time.Second // a child that outlives the worker holds its pipes
	if w.requests, err = process.StdinPipe(); err != nil {
		return ready, err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return ready, err
	}
	if err := process.Start(); err != nil {
		return ready, fmt.Errorf("%s: %w", w.name, err)
	}
	w.process, w.replies = process, json.NewDecoder(replies)
	return exchange(w, w.Setup)
}

// ask has the worker take a step, and starts it first if need be.
func (w *worker) ask(step job.Step, q job.Query) (job.Reply, error) {
	if w.process == nil {
		if _, err := w.start(); err != nil {
			return job.Reply{}, err
		}
	}
	return exchange(w, job.Request{Step: step, Query: q})
}

// exchange sends a message and waits for the reply. If none comes, it stops the worker and says why.
func exchange[M job.Setup | job.Request](w *worker, message M) (reply job.Reply, err error) {
	process := w.process.Process
	deadline := time.AfterFunc(w.timeout, func() { _ = process.Kill() })
	if err = json.NewEncoder(w.requests).Encode(message); err == nil {
		err = w.replies.Decode(&reply)
	}
	if !deadline.Stop() {
		_ = w.stop()
		return reply, fmt.Errorf("%s: no reply within %v", w.name, w.timeout)
	}
	if err != nil {
		err = cmp.Or(w.stop(), err)
		return reply, fmt.Errorf("%s: %s", w.name, cmp.Or(strings.TrimSpace(w.complaints.String()), err.Error()))
	}
	return reply, nil
}

// stop ends the worker's process, if it has one.
func (w *worker) stop() error {
	process := w.process
	if process == nil {
		return nil
	}
	w.process = nil
	w.requests.Close()
	return process.Wait()
}

func stopAll(workers ...*worker) {
	for _, w := range workers {
		_ = w.stop() // its replies are in
	}
}
