// Package protocol is how a process has a built binary run a query, for the binary engine and for a cluster's tasks.
//
// The parent sends a request, and to a task also blocks of rows and an end. The child answers with blocks, and then an
// end or a failure. The parent keeps the connection open for as long as it wants the answer.
package protocol

import (
	"bytes"
	"encoding/binary"
	"io"
)

// Frame is one message.
type Frame struct {
	Kind   Kind
	Number uint32
	Data   []byte
}

// Kind says what a frame holds.
type Kind uint8

// The kinds.
const (
	Request Kind = 'O' // a task's number, and what [Marshal] makes of the request
	Block   Kind = 'B' // a partition, and rows
	End     Kind = 'E'
	Failure Kind = 'F' // 1 if another attempt may be spared it, and an error
)

// head starts a frame. The cluster's driver.py has the same layout.
type head struct {
	Kind   Kind
	Number uint32
	Size   int64
}

// Read replaces the frame by the next, and reuses its bytes. It takes memory only for those that arrive.
func (f *Frame) Read(from io.Reader) error {
	var h head
	if err := binary.Read(from, binary.LittleEndian, &h); err != nil {
		return err
	}
	data := bytes.NewBuffer(f.Data[:0])
	n, err := data.ReadFrom(io.LimitReader(from, h.Size))
	*f = Frame{Kind: h.Kind, Number: h.Number, Data: data.Bytes()}
	if err == nil && n != h.Size {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Write sends the frame.
func (f Frame) Write(to io.Writer) error {
	if err := binary.Write(to, binary.LittleEndian, head{f.Kind, f.Number, int64(len(f.Data))}); err != nil {
		return err
	}
	_, err := to.Write(f.Data)
	return err
}
