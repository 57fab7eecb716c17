// Package hms speaks the Thrift protocol of a Hive metastore.
//
// It declares only the calls and fields that are used. The bindings that Thrift generates are huge, and every
// program that imports the library would have to compile them.
package hms

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const (
	defaultPort = "9083"
	dialLimit   = 10 * time.Second
	callLimit   = 10 * time.Minute // as in Hive's own client
	idleLimit   = 5 * time.Second
)

// Client calls a metastore. It is safe for concurrent use, and needs no closing: a connection ends once it is idle.
type Client struct {
	// URI is as it was given, and User is whom the metastore is told that it serves.
	URI, User string
	// Err is what is wrong with the URI. Every call returns it.
	Err error

	hosts []string
	idle  chan *connection
}

// NewClient takes thrift://HOST:PORT, or several with commas between them, to be tried in turn. It does not connect.
func NewClient(uris string) *Client {
	c := &Client{URI: uris, User: os.Getenv("HADOOP_USER_NAME"), idle: make(chan *connection)}
	if current, err := user.Current(); err == nil {
		c.User = cmp.Or(c.User, current.Username)
	}
	for uri := range strings.SplitSeq(uris, ",") {
		u, err := url.Parse(strings.TrimSpace(uri))
		if err != nil || u.Scheme != "thrift" || u.Hostname() == "" || u.User != nil || len(u.Path) > 1 || u.RawQuery != "" {
			return &Client{Err: sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "the address of a metastore reads thrift://HOST:PORT")}
		}
		c.hosts = append(c.hosts, net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort)))
	}
	return c
}

type connection struct {
	net.Conn
	wire Wire
}

func (c *Client) dial(ctx context.Context) (_ *connection, err error) {
	for _, host := range c.hosts {
		var opened net.Conn
		if opened, err = (&net.Dialer{Timeout: dialLimit}).DialContext(ctx, "tcp", host); err != nil {
			continue
		}
		conn := &connection{opened, NewWire(opened)}
		if err = conn.exchange(ctx, dialLimit, "set_ugi", []any{c.User, []string{}}, new(reply[Unread])); err == nil {
			return conn, nil
		}
		err = errors.Join(errors.New("it does not answer as a metastore without Kerberos or TLS does"), err)
	}
	return nil, err
}

// release offers a connection to the next call, for a while.
func (c *Client) release(conn *connection) {
	go func() {
		select {
		case c.idle <- conn:
		case <-time.After(idleLimit):
			conn.Close()
		}
	}()
}

// exchange makes one call. After an error the connection is closed.
func (conn *connection) exchange(ctx context.Context, limit time.Duration, method string, args []any, answer any) (err error) {
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	defer func() {
		if !stop() {
			err = context.Cause(ctx)
		} else if err != nil {
			conn.Close()
		}
	}()
	if err := cmp.Or(conn.SetDeadline(time.Now().Add(limit)), conn.wire.Send(ctx, method, thrift.CALL, 1, args...)); err != nil {
		return err
	}
	_, kind, _, err := conn.wire.ReadMessageBegin(ctx)
	if err != nil || kind == thrift.REPLY {
		if err == nil {
			err = conn.wire.Decode(ctx, answer)
		}
		return err
	}
	var fault exception
	return cmp.Or(conn.wire.Decode(ctx, &fault), errors.New(fault.Message))
}

type exception struct {
	Message string `hms:"1"`
}

// reply is a result, or one of the exceptions that the method declares.
type reply[T any] struct {
	Result T          `hms:"0"`
	First  *exception `hms:"1"`
	Second *exception `hms:"2"`
	Third  *exception `hms:"3"`
	Fourth *exception `hms:"4"`
}

// ErrMissing and ErrExists are the causes of errors about an object that does not exist, or does already.
var (
	ErrMissing = errors.New("it does not exist")
	ErrExists  = errors.New("it exists already")
)

// method is a call, with the numbers of its NoSuchObjectException and its AlreadyExistsException if it has them.
type method struct {
	name            string
	missing, exists int
}

func call[T any](ctx context.Context, c *Client, m method, args ...any) (T, error) {
	var r reply[T]
	if c.Err != nil {
		return r.Result, c.Err
	}
	err := c.send(ctx, m.name, args, func() any {
		r = reply[T]{}
		return &r
	})
	if ctx.Err() != nil && err != nil {
		return r.Result, context.Cause(ctx)
	} else if err != nil {
		return r.Result, sqlerr.New("FAILED_METASTORE_CALL", "%s failed at the metastore %s: %s",
			m.name, c.URI, strings.ReplaceAll(err.Error(), "\n", ": "))
	}
	for i, fault := range []*exception{r.First, r.Second, r.Third, r.Fourth} {
		if fault != nil {
			refusal := sqlerr.New("FAILED_METASTORE_CALL", "the metastore %s refused %s: %s", c.URI, m.name, fault.Message)
			refusal.Cause = map[int]error{m.missing: ErrMissing, m.exists: ErrExists}[i+1]
			return r.Result, refusal
		}
	}
	return r.Result, nil
}

// send uses an idle connection only for a call that can be made again, since the other end may have closed it.
func (c *Client) send(ctx context.Context, method string, args []any, answer func() any) error {
	if strings.HasPrefix(method, "get_") {
		select {
		case conn := <-c.idle:
			if conn.exchange(ctx, callLimit, method, args, answer()) == nil {
				c.release(conn)
				return nil
			}
		default:
		}
	}
	conn, err := c.dial(ctx)
	if err != nil {
		return err
	}
	if err = conn.exchange(ctx, callLimit, method, args, answer()); err == nil {
		c.release(conn)
	}
	return err
}

func do(ctx context.Context, c *Client, m method, args ...any) error {
	_, err := call[Unread](ctx, c, m, args...)
	return err
}
