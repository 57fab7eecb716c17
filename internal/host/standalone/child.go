package standalone

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	osexec "os/exec"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// servingVariable makes a binary take a Request on standard input, and answer with replies on standard output.
const servingVariable = "SQLC_GO_SERVE_PARENT"

// Request asks a binary to run its only query, which has no parameters.
type Request struct {
	Threads     int
	MemoryLimit int64
	Zone        string
	Now         time.Time
	Tables      []Table
}

// reply is a batch of rows, or the end of them.
type reply struct {
	Rows  []byte
	Ended bool
	Error *sqlerr.Error
}

// RunChild runs the binary at path, and passes its rows, whose columns are output, to sink.
func RunChild(ctx context.Context, path string, request Request, output []types.Field, sink exec.Sink) error {
	var stderr bytes.Buffer
	cmd := osexec.CommandContext(ctx, path)
	cmd.Env, cmd.Stderr = append(os.Environ(), servingVariable+"=1"), &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return sqlerr.Wrap(err, sqlerr.Internal, "cannot start the compiled query")
	}
	result, broken := receive(gob.NewEncoder(stdin).Encode(request), stdout, output, sink)
	_ = cmd.Process.Kill() // it has said all that it will, or is no longer listened to
	exit := cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case broken != nil:
		reason, _, _ := strings.Cut(stderr.String(), "\n")
		return sqlerr.New(sqlerr.Internal, "the compiled query ended early (%v): %s", exit, reason)
	default:
		return result
	}
}

func receive(broken error, from io.Reader, output []types.Field, sink exec.Sink) (result, _ error) {
	replies, rows := gob.NewDecoder(bufio.NewReader(from)), vector.TableOf(output)
	for broken == nil && result == nil {
		var r reply
		switch broken = replies.Decode(&r); {
		case r.Error != nil:
			return r.Error, nil
		case r.Ended:
			return nil, nil
		case broken == nil:
			if broken = rows.UnmarshalBinary(r.Rows); broken == nil {
				result = rows.Each(sink)
			}
		}
	}
	return result, broken
}

func serve(formats source.Providers, q *exec.Query) int {
	var request Request
	if gob.NewDecoder(os.Stdin).Decode(&request) != nil {
		return 1
	}
	// The parent holds standard input open for as long as it lives.
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	replies, last := gob.NewEncoder(os.Stdout), reply{Ended: true}
	if err := sqlerr.Guard(func() error { return answer(ctx, formats, q, request, replies) }); err != nil {
		failure := *sqlerr.From(err, sqlerr.Internal)
		last.Error, failure.Cause = &failure, nil
	}
	return vector.Count(replies.Encode(last) != nil)
}

func answer(ctx context.Context, formats source.Providers, q *exec.Query, request Request, replies *gob.Encoder) (err error) {
	budget := (&cli.Flags{MemoryLimit: request.MemoryLimit}).Budget()
	options, inputs := exec.Options{Threads: request.Threads, Memory: budget, Now: request.Now}, exec.Inputs{}
	if request.Zone != time.Local.String() {
		if options.Zone, err = datetime.Zone(request.Zone); err != nil {
			return err
		}
	}
	for _, described := range request.Tables {
		table, err := described.Open(formats)
		if err != nil {
			return err
		}
		inputs.Tables = append(inputs.Tables, table)
	}
	batch, r := vector.TableOf(q.Program.Output), reply{}
	return q.Run(ctx, inputs, options, func(columns []*vector.Vector, rows []vector.Row) (err error) {
		batch.Reset()
		batch.Append(columns, rows)
		if r.Rows, err = batch.AppendBinary(r.Rows[:0]); err != nil {
			return err
		}
		return replies.Encode(r)
	})
}
