package task

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"io"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Frame is a message to or from a task's process.
type Frame struct {
	Kind   FrameKind
	Number uint32
	Data   []byte
}

// FrameKind says what a frame holds.
type FrameKind uint8

// A process is sent an order, its blocks and an end. It answers with blocks, and then an end or a failure.
const (
	OrderFrame   FrameKind = 'O' // the task's number, and an Order
	BlockFrame   FrameKind = 'B' // a partition, and a block
	EndFrame     FrameKind = 'E'
	FailureFrame FrameKind = 'F' // an error, and 1 if another attempt may be spared it
)

type frameHead struct {
	Kind         FrameKind
	Number, Size uint32
}

// Read replaces the frame by the next, and reuses its bytes. It takes memory only for those that arrive.
func (f *Frame) Read(from io.Reader) error {
	var head frameHead
	if err := binary.Read(from, binary.LittleEndian, &head); err != nil {
		return err
	}
	data := bytes.NewBuffer(f.Data[:0])
	n, err := data.ReadFrom(io.LimitReader(from, int64(head.Size)))
	f.Kind, f.Number, f.Data = head.Kind, head.Number, data.Bytes()
	if err == nil && n < int64(head.Size) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Write sends the frame.
func (f Frame) Write(to io.Writer) error {
	err := binary.Write(to, binary.LittleEndian, frameHead{f.Kind, f.Number, uint32(len(f.Data))})
	if err == nil {
		_, err = to.Write(f.Data)
	}
	return err
}

// Failure returns the error in a FailureFrame.
func (f Frame) Failure() error {
	failure := &sqlerr.Error{}
	if err := unmarshal(f.Data, failure); err != nil {
		return damaged(err)
	}
	return failure
}

func marshal[T any](v T) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(v)
	return data.Bytes(), err
}

func unmarshal[T any](data []byte, into *T) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode(into)
}
