package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const (
	endlessRows = "SELECT id, repeat('x', 100) FROM range(1000000000000000)"
	endlessWork = "SELECT sum(hash(id)) FROM range(1000000000000000)"
)

func init() { sweepInterval = 20 * time.Millisecond }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHost returns a session that has run a script, with the trust that the command gives its operator.
func newHost(t *testing.T, options engine.Options, script string) *engine.Engine {
	t.Helper()
	options.Backend, options.Providers, options.TrustSQL, options.Zone = backend.Interpret, builtin.Providers, true, time.UTC
	options.Memory = cmp.Or(options.Memory, memory.NewBudget(1<<30))
	host := engine.New(options)
	t.Cleanup(func() { host.Close(context.WithoutCancel(t.Context())) })
	_, err := host.Exec(t.Context(), &sqlerr.Source{Name: "setup.sql", Text: script}, command.Params{})
	check(t, err)
	return host
}

// running is a server on a free port, which stops with the test.
type running struct {
	*Server
	t       *testing.T
	stop    context.CancelFunc
	stopped chan struct{}
}

func serveSession(t *testing.T, session Session, config Config) *running {
	t.Helper()
	config.Address, config.Grace = "127.0.0.1:0", cmp.Or(config.Grace, time.Millisecond)
	server, err := Listen(session, config)
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	r := &running{server, t, stop, make(chan struct{})}
	go func() {
		defer close(r.stopped)
		server.Serve(ctx)
	}()
	t.Cleanup(func() { <-r.stopped })
	return r
}

func serveScript(t *testing.T, config Config, script string) *running {
	t.Helper()
	return serveSession(t, newHost(t, engine.Options{}, script).Handle(), config)
}

func (r *running) dial() net.Conn {
	r.t.Helper()
	socket, err := net.Dial("tcp", r.Addr().String())
	check(r.t, err)
	r.t.Cleanup(func() { socket.Close() })
	return socket
}

func (r *running) connect() *client {
	r.t.Helper()
	c, err := logInAs(r.t, r.dial(), r.Password(), nil)
	check(r.t, err)
	return c
}

// client is a session, over Thrift's own framing and generated client.
type client struct {
	*hive.TCLIServiceClient
	t       *testing.T
	socket  net.Conn
	session *hive.TSessionHandle
}

func logInAs(t *testing.T, socket net.Conn, password string, configuration map[string]string) (*client, error) {
	if err := errors.Join(writeSASL(socket, saslStart, "PLAIN"), writeSASL(socket, saslOK, "\x00ann\x00"+password)); err != nil {
		return nil, err
	}
	if refusal, err := readSASL(socket, saslComplete, saslBad); err != nil || refusal != "" {
		return nil, cmp.Or(err, errors.New(refusal))
	}
	transport := thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(socket), &thrift.TConfiguration{MaxFrameSize: 4 * maxFrame})
	protocol := thrift.NewTBinaryProtocolConf(transport, nil)
	c := &client{TCLIServiceClient: hive.NewTCLIServiceClient(thrift.NewTStandardClient(protocol, protocol)), t: t, socket: socket}
	resp, err := answered(c.OpenSession(t.Context(), &hive.TOpenSessionReq{ClientProtocol: newestProtocol, Configuration: configuration}))
	if err != nil {
		return nil, err
	}
	c.session = resp.SessionHandle
	return c, nil
}

// answered makes an error of a status that tells of one.
func answered[R interface{ GetStatus() *hive.TStatus }](resp R, err error) (R, error) {
	if err == nil && resp.GetStatus().StatusCode != hive.TStatusCode_SUCCESS_STATUS {
		err = errors.New(resp.GetStatus().GetErrorMessage())
	}
	return resp, err
}

// submit does not wait for the statement.
func (c *client) submit(sql string) (*hive.TOperationHandle, error) {
	resp, err := answered(c.ExecuteStatement(c.t.Context(), &hive.TExecuteStatementReq{SessionHandle: c.session, Statement: sql, RunAsync: true}))
	if err != nil {
		return nil, err
	}
	return resp.OperationHandle, nil
}

func (c *client) start(sql string) *hive.TOperationHandle {
	c.t.Helper()
	op, err := c.submit(sql)
	check(c.t, err)
	return op
}

func (c *client) state(op *hive.TOperationHandle) hive.TOperationState {
	c.t.Helper()
	resp, err := answered(c.GetOperationStatus(c.t.Context(), &hive.TGetOperationStatusReq{OperationHandle: op}))
	check(c.t, err)
	return resp.GetOperationState()
}

func (c *client) awaitState(op *hive.TOperationHandle, want hive.TOperationState) {
	c.t.Helper()
	eventually(c.t, "the statement is "+want.String(), func() bool { return c.state(op) == want })
}

func (c *client) cancel(op *hive.TOperationHandle) error {
	_, err := answered(c.CancelOperation(c.t.Context(), &hive.TCancelOperationReq{OperationHandle: op}))
	return err
}

// page returns each row with bars between its values.
func (c *client) page(op *hive.TOperationHandle, limit int64) (rows []string, _ error) {
	resp, err := answered(c.FetchResults(c.t.Context(), &hive.TFetchResultsReq{OperationHandle: op, MaxRows: limit}))
	if err != nil {
		return nil, err
	}
	for i, column := range resp.Results.Columns {
		for row, text := range textsOf(column) {
			if i == 0 {
				rows = append(rows, text)
			} else {
				rows[row] += "|" + text
			}
		}
	}
	return rows, nil
}

// textsOf reads whichever member of the union is set.
func textsOf(column *hive.TColumn) (texts []string) {
	for _, member := range reflect.ValueOf(*column).Fields() {
		if member.IsNil() {
			continue
		}
		nulls := member.Elem().FieldByName("Nulls").Bytes()
		for i, v := range member.Elem().FieldByName("Values").Seq2() {
			texts = append(texts, fmt.Sprint(v))
			if nulls[i.Int()/8]>>(i.Int()%8)&1 == 1 {
				texts[i.Int()] = "NULL"
			}
		}
	}
	return texts
}

// rest fetches to the end, and closes the statement.
func (c *client) rest(op *hive.TOperationHandle) (rows []string, _ error) {
	for {
		page, err := c.page(op, 10_000)
		rows = append(rows, page...)
		if len(page) == 0 {
			_, closeErr := answered(c.CloseOperation(c.t.Context(), &hive.TCloseOperationReq{OperationHandle: op}))
			return rows, cmp.Or(err, closeErr)
		}
	}
}

func (c *client) query(sql string) (string, error) {
	op, err := c.submit(sql)
	if err != nil {
		return "", err
	}
	rows, err := c.rest(op)
	return strings.Join(rows, " "), err
}

// run runs the statements of a script, and returns the rows of the last.
func (c *client) run(script string) (rows string, err error) {
	for statement := range parser.Split(&sqlerr.Source{Text: script}) {
		if rows, err = c.query(statement.Text()); err != nil {
			break
		}
	}
	return rows, err
}

func (c *client) expect(script, want string) {
	c.t.Helper()
	if got, err := c.run(script); got != want || err != nil {
		c.t.Errorf("%s\ngot %q, %v\nwant %q", script, got, err, want)
	}
}

func (c *client) expectError(script, want string) {
	c.t.Helper()
	if got, err := c.run(script); err == nil || !strings.Contains(err.Error(), want) {
		c.t.Errorf("%s\ngot %q, %v\nwant an error with %q", script, got, err, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

var stackBuffer = sync.OnceValue(func() []byte { return make([]byte, 8<<20) })

// statementsRunning counts those of the whole process, so tests that use it cannot be parallel.
func statementsRunning() int {
	stacks := stackBuffer()[:runtime.Stack(stackBuffer(), true)]
	return strings.Count(string(stacks), "serve.(*producer).run(")
}

func awaitNoStatements(t *testing.T) {
	t.Helper()
	eventually(t, "no statement runs", func() bool { return statementsRunning() == 0 })
}
