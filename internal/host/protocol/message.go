package protocol

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// BufferSize is the size for the buffers of a connection.
const BufferSize = 64 << 10

// Marshal returns the data of a frame that holds v.
func Marshal[T any](v T) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(v)
	return data.Bytes(), err
}

func unmarshal[T any](data []byte) (v T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&v)
	return v, err
}

// ReadRequest reads the frame that starts a conversation.
func ReadRequest[T any](from io.Reader) (request T, number int, err error) {
	var frame Frame
	if err := frame.Read(from); err != nil {
		return request, 0, err
	}
	if frame.Kind != Request {
		return request, 0, fmt.Errorf("the first frame is of the kind %q, and no request", rune(frame.Kind))
	}
	request, err = unmarshal[T](frame.Data)
	return request, int(frame.Number), err
}

// WhileOpen returns a context that is cancelled when the parent closes the connection, on which nothing more may come.
func WhileOpen(from io.Reader) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, from) // an error ends the connection too
	}()
	return ctx
}

// LastFrame returns the frame that ends an answer: an End if the query's outcome is nil, and otherwise a Failure.
func LastFrame(outcome error) (Frame, error) {
	if outcome == nil {
		return Frame{Kind: End}, nil
	}
	failure := *sqlerr.From(outcome, sqlerr.Internal)
	failure.Cause = nil // it may be of any type, which gob cannot send
	data, err := Marshal(failure)
	return Frame{Kind: Failure, Data: data}, err
}

// Err returns the error in a Failure.
func (f Frame) Err() error {
	failure, err := unmarshal[sqlerr.Error](f.Data)
	if err != nil {
		return sqlerr.Wrap(err, sqlerr.Internal, "the error of a query was damaged on its way from another process")
	}
	return &failure
}
