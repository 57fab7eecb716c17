package task

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/internal/host/protocol"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Program is what a binary that runs tasks holds.
type Program struct {
	Formats source.Providers
	Stages  []*exec.Query
	// Blame, if set, names the user's function in the error of a query that it has made panic.
	Blame func(error) error
}

// Order tells a process its task. It may hold secrets.
type Order struct {
	// Spec's Stage is one of the program's.
	Spec Spec
	// MemoryLimit is the same for every attempt, since spilling changes the order of rows.
	MemoryLimit int64
	// Environment is set before the task starts.
	Environment map[string]string
}

// Bytes returns the data of the frame that requests the task.
func (o Order) Bytes() ([]byte, error) { return protocol.Marshal(o) }

// lastGrace is how long a cancelled task may take, since a user's function may never return.
const lastGrace = 15 * time.Second

// Main runs one task, and returns the exit status. Standard input is a socket that carries frames both ways, so what
// a user's function prints does no harm. The task is cancelled when that closes.
func (p Program) Main() int {
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), 2)) // the machine's other cores are for other tasks
	if err := p.serve(os.Stdin); err != nil {
		fmt.Fprintln(os.Stderr, "the task lost its driver:", err)
		return 1
	}
	return 0
}

// serve runs the task that a peer orders. It returns an error only if it cannot answer.
func (p Program) serve(peer io.ReadWriter) error {
	in := bufio.NewReaderSize(peer, protocol.BufferSize)
	out := bufio.NewWriterSize(peer, protocol.BufferSize)
	send := func(partition int, block []byte) error {
		return protocol.Frame{Kind: protocol.Block, Number: uint32(partition), Data: block}.Write(out)
	}
	outcome := sqlerr.Guard(func() error { return p.run(in, send) })
	if outcome != nil && p.Blame != nil {
		outcome = p.Blame(outcome)
	}
	last, err := protocol.LastFrame(outcome)
	if err != nil {
		return err
	}
	if mayPass(outcome) {
		last.Number = 1
	}
	return errors.Join(last.Write(out), out.Flush())
}

func (p Program) run(in io.Reader, send Send) error {
	order, number, err := protocol.ReadRequest[Order](in)
	if err != nil {
		return err
	}
	for name, text := range order.Environment {
		if err := os.Setenv(name, text); err != nil {
			return err
		}
	}
	exec.FixHashes(order.Spec.Seed)
	t := Task{Spec: order.Spec, Number: number, Query: p.Stages[order.Spec.Stage], Formats: p.Formats, Inbox: &Inbox{}}
	defer t.Inbox.Close()
	if err := t.Inbox.fill(in); err != nil {
		return err
	}
	ctx := protocol.WhileOpen(in)
	context.AfterFunc(ctx, func() {
		time.Sleep(lastGrace)
		os.Exit(1)
	})
	t.Memory = (&cli.Flags{MemoryLimit: order.MemoryLimit}).Budget()
	return t.Run(ctx, send)
}

// fill reads to the end even if it cannot keep the blocks, since the peer listens only once it has sent them all.
func (in *Inbox) fill(from io.Reader) (failed error) {
	var frame protocol.Frame
	for {
		if err := frame.Read(from); err != nil {
			return err
		}
		if frame.Kind == protocol.End {
			return failed
		}
		if failed == nil {
			failed = in.Add(frame.Data)
		}
	}
}

// mayPass reports whether an error is one of a disk or a network, and not of the query or its data.
func mayPass(err error) bool {
	_, ofNetwork := errors.AsType[net.Error](err)
	_, ofSystem := errors.AsType[syscall.Errno](err)
	lasts := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
	return (ofNetwork || ofSystem || errors.Is(err, source.ErrBusy)) && !lasts
}
