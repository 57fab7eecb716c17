package standalone

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/internal/host/protocol"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// servingVariable makes a binary take a Request on standard input, and answer on standard output.
const servingVariable = "SQLC_GO_SERVE_PARENT"

// Request asks a binary to run its only query, which has no parameters.
type Request struct {
	Threads     int
	MemoryLimit int64
	Zone        string
	Now         time.Time
	Tables      []Table
	HidesFiles  bool
}

// RunChild runs the binary at path, and passes its rows, whose columns are output, to sink.
func RunChild(ctx context.Context, path string, request Request, output []types.Field, sink exec.Sink) error {
	var stderr bytes.Buffer
	cmd := osexec.CommandContext(ctx, path)
	cmd.Env = append(os.Environ(), servingVariable+"=1")
	cmd.Stderr = &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return sqlerr.Wrap(err, sqlerr.Internal, "cannot start the compiled query")
	}
	var outcome error
	broken := sendRequest(stdin, request)
	if broken == nil {
		outcome, broken = receiveRows(stdout, output, sink)
	}
	_ = cmd.Process.Kill() // it has said all that it will, or is no longer listened to
	exit := cmd.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case broken != nil:
		reason, _, _ := strings.Cut(stderr.String(), "\n")
		return sqlerr.New(sqlerr.Internal, "the compiled query ended early (%v): %s", exit, reason)
	default:
		return outcome
	}
}

func sendRequest(to io.Writer, request Request) error {
	data, err := protocol.Marshal(request)
	if err != nil {
		return err
	}
	return protocol.Frame{Kind: protocol.Request, Data: data}.Write(to)
}

// receiveRows returns the error of the query or of sink as outcome, and that of the connection as broken.
func receiveRows(from io.Reader, output []types.Field, sink exec.Sink) (outcome, broken error) {
	in := bufio.NewReader(from)
	rows := vector.TableOf(output)
	var frame protocol.Frame
	for {
		if err := frame.Read(in); err != nil {
			return nil, err
		}
		switch frame.Kind {
		case protocol.End:
			return nil, nil
		case protocol.Failure:
			return frame.Err(), nil
		case protocol.Block:
			if err := rows.UnmarshalBinary(frame.Data); err != nil {
				return nil, err
			}
			if err := rows.Each(sink); err != nil {
				return err, nil
			}
		default:
			return nil, fmt.Errorf("an answer has no frame of the kind %q", rune(frame.Kind))
		}
	}
}

// serve answers the parent's request. It returns an error only if it cannot.
func serve(formats source.Providers, q *exec.Query) error {
	request, _, err := protocol.ReadRequest[Request](os.Stdin)
	if err != nil {
		return err
	}
	ctx := protocol.WhileOpen(os.Stdin)
	out := bufio.NewWriterSize(os.Stdout, protocol.BufferSize)
	send := func(frame protocol.Frame) error {
		if err := frame.Write(out); err != nil {
			return err
		}
		return out.Flush() // the next rows may be long in coming
	}
	outcome := sqlerr.Guard(func() error { return answer(ctx, formats, q, request, send) })
	last, err := protocol.LastFrame(outcome)
	if err != nil {
		return err
	}
	return send(last)
}

func answer(ctx context.Context, formats source.Providers, q *exec.Query, request Request, send func(protocol.Frame) error) (err error) {
	budget := (&cli.Flags{MemoryLimit: request.MemoryLimit}).Budget()
	options := exec.Options{Threads: request.Threads, Memory: budget, Now: request.Now, HidesFiles: request.HidesFiles}
	if request.Zone != time.Local.String() {
		if options.Zone, err = datetime.Zone(request.Zone); err != nil {
			return err
		}
	}
	var inputs exec.Inputs
	for _, described := range request.Tables {
		table, err := described.Open(formats)
		if err != nil {
			return err
		}
		inputs.Tables = append(inputs.Tables, table)
	}
	batch := vector.TableOf(q.Program.Output)
	block := protocol.Frame{Kind: protocol.Block}
	return q.Run(ctx, inputs, options, func(columns []*vector.Vector, rows []vector.Row) (err error) {
		batch.Reset()
		batch.Append(columns, rows)
		block.Data, err = batch.AppendBinary(block.Data[:0])
		if err != nil {
			return err
		}
		return send(block)
	})
}
