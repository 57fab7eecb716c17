package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// What one connection may have open.
const (
	maxSessions   = 16
	maxOperations = 64
)

// sweepInterval is how often a connection looks for what has been idle too long.
var sweepInterval = time.Second

var (
	errIdle   = errors.New("it was idle for too long")
	errHungUp = errors.New("the client closed the connection")
)

// connection is a client that has logged in. It owns its sessions and operations, so no other can use their handles.
// Its calls are answered one at a time, by one goroutine.
type connection struct {
	server *Server
	peer   net.Conn
	user   string

	sessions   map[handleKey]*guest
	operations map[handleKey]*operation

	replySize int // of the last, since pages of rows come one after another
}

func newConnection(server *Server, peer net.Conn, user string) *connection {
	return &connection{server: server, peer: peer, user: user, sessions: map[handleKey]*guest{}, operations: map[handleKey]*operation{}}
}

// serve answers calls, and returns why it has stopped once all that the client held is free.
func (c *connection) serve(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	from, calls := bufio.NewReader(c.peer), make(chan []byte)
	go func() { end(readCalls(ctx, from, calls)) }() // so that a client is missed even in the middle of a call
	end(sqlerr.Guard(func() error { return c.answerAll(ctx, calls) }))
	for _, s := range c.sessions {
		c.closeSession(ctx, s)
	}
	if reason := context.Cause(ctx); errors.Is(reason, errOversized) {
		c.refuse(context.WithoutCancel(ctx), from, reason)
	}
	return context.Cause(ctx)
}

func readCalls(ctx context.Context, from io.Reader, calls chan<- []byte) error {
	for {
		call, err := readFrame(from, maxFrame)
		if errors.Is(err, io.EOF) {
			return errHungUp
		} else if err != nil {
			return err
		}
		select {
		case calls <- call:
		case <-ctx.Done():
			return nil
		}
	}
}

func (c *connection) answerAll(ctx context.Context, calls <-chan []byte) error {
	processor, lastCall := hive.NewTCLIServiceProcessor(c), time.Now()
	sweeps := time.NewTicker(sweepInterval)
	defer sweeps.Stop()
	for {
		select {
		case call := <-calls:
			if err := c.answer(ctx, processor, call); err != nil {
				return err
			}
			lastCall = time.Now()
		case <-sweeps.C:
			if err := c.sweep(time.Since(lastCall)); err != nil {
				return err
			}
		case <-ctx.Done():
			return nil
		}
	}
}

// answer ends the connection after a call that it cannot read, and not after one that it does not know.
func (c *connection) answer(ctx context.Context, processor thrift.TProcessor, call []byte) error {
	in := thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(call)}, &thrift.TConfiguration{MaxMessageSize: maxFrame})
	var fault error
	err := c.send(func(out thrift.TProtocol) { _, fault = processor.Process(ctx, in, out) })
	if unknown, ok := errors.AsType[thrift.TApplicationException](fault); ok && unknown.TypeId() == thrift.UNKNOWN_METHOD {
		return err
	}
	return errors.Join(fault, err)
}

// send makes one frame of what write produces.
func (c *connection) send(write func(thrift.TProtocol)) error {
	const header = 4
	var reply bytes.Buffer
	reply.Grow(min(c.replySize+c.replySize/8, maxPageBytes))
	reply.Write(make([]byte, header))
	write(thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: &reply}, nil))
	c.replySize = reply.Len()
	binary.BigEndian.PutUint32(reply.Bytes(), uint32(reply.Len()-header))
	if err := c.peer.SetWriteDeadline(time.Now().Add(c.server.config.FetchTimeout)); err != nil {
		return err
	}
	_, err := reply.WriteTo(c.peer)
	return err
}

// refuse answers a call of which it reads only the name and the number.
func (c *connection) refuse(ctx context.Context, call io.Reader, reason error) {
	if c.peer.SetReadDeadline(time.Now().Add(time.Second)) != nil {
		return
	}
	in := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportR(call), &thrift.TConfiguration{MaxMessageSize: maxLoginMessage})
	name, _, number, _ := in.ReadMessageBegin(ctx) // most clients show the reason even without them
	err := c.send(func(out thrift.TProtocol) {
		_ = out.WriteMessageBegin(ctx, name, thrift.EXCEPTION, number) // to memory
		_ = thrift.NewTApplicationException(thrift.PROTOCOL_ERROR, reason.Error()).Write(ctx, out)
	})
	if err == nil {
		linger(ctx, c.peer, 4*maxFrame)
	}
}

// sweep ends the operations that the client has left, and returns an error if the connection should end too.
func (c *connection) sweep(idle time.Duration) error {
	busy := false
	for _, op := range c.operations {
		if time.Since(op.lastUsed) > c.server.config.FetchTimeout {
			op.abandon()
		}
		busy = busy || !op.settled()
	}
	switch {
	case idle > c.server.config.IdleTimeout:
		return errIdle
	case isClosed(c.server.stopping) && !busy && idle > sweepInterval/2:
		return errStopping
	default:
		return nil
	}
}
