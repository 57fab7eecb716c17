package model_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// clientVariable makes the test's program a client. It holds a [place].
const clientVariable = "MODEL_TEST_CLIENT"

// place tells a client where the table is.
type place struct {
	// The table is in the Warehouse, or else at the Location.
	Warehouse, Location string
	// StandIn is a folder in which the client works whenever it exists. A commit cannot then exchange it, and takes a record.
	StandIn string
}

func TestMain(m *testing.M) {
	encoded := os.Getenv(clientVariable)
	if encoded == "" {
		m.Run()
		return
	}
	if err := serve(encoded); !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// serve runs each script that comes on standard input, and prints its outcome.
func serve(encoded string) error {
	var at place
	if err := json.Unmarshal([]byte(encoded), &at); err != nil {
		return err
	}
	session, err := sqlcgo.Open(sqlcgo.WithWarehouse(at.Warehouse), sqlcgo.WithEngine(sqlcgo.Interpret))
	if err == nil && at.Location != "" {
		err = session.Exec(context.Background(), "CREATE TABLE t (id INT, p INT) USING parquet PARTITIONED BY (p) LOCATION '"+at.Location+"'")
	}
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for reply := (outcome{}); err == nil; { // the first says that the client is ready
		var script string
		if err = errors.Join(replies.Encode(reply), requests.Decode(&script)); err == nil {
			_ = os.Chdir(at.StandIn)
			reply = run(session, script)
		}
	}
	return err
}

func run(session *sqlcgo.Session, script string) (result outcome) {
	var err error
	if ctx := context.Background(); strings.HasPrefix(script, "SELECT") {
		result.Rows, err = sqlcgo.Collect[row](ctx, session.SQL(script))
	} else {
		err = session.Exec(ctx, script)
	}
	if err != nil {
		result.Class, result.Error = "unclassed", err.Error()
	}
	if fault, ok := errors.AsType[*sqlcgo.Error](err); ok {
		result.Class = string(fault.Class)
	}
	return result
}

// client is a process that uses the table. One that has been killed starts again when it is next needed.
type client struct {
	place  place
	server *server // nil for a table on this machine

	key      string // by which the server knows the process
	process  *exec.Cmd
	requests *json.Encoder
	replies  *json.Decoder
}

func (c *client) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(c.place)
	if err != nil {
		return err
	}
	c.key, c.process = rand.Text(), exec.Command(self)
	c.process.Stderr = os.Stderr
	// Nothing of this machine's own settings for AWS is passed on.
	c.process.Env = []string{clientVariable + "=" + string(encoded), "AWS_EC2_METADATA_DISABLED=true"}
	if c.server != nil {
		c.process.Env = append(c.process.Env, c.server.settings(c.key)...)
	}
	stdin, inErr := c.process.StdinPipe()
	stdout, outErr := c.process.StdoutPipe()
	if err := errors.Join(inErr, outErr, c.process.Start()); err != nil {
		return err
	}
	c.requests, c.replies = json.NewEncoder(stdin), json.NewDecoder(stdout)
	return c.replies.Decode(new(outcome))
}

func (c *client) kill() {
	if c.process == nil {
		return
	}
	_ = c.process.Process.Kill() // it may be dead already
	_ = c.process.Wait()
	c.process = nil
	if c.server != nil {
		c.server.bury(c.key)
	}
}

// do runs an operation, and kills the client if that takes longer than its patience.
func (c *client) do(o operation, patience time.Duration) (outcome, error) {
	if err := c.requests.Encode(o.sql()); err != nil {
		return outcome{}, err
	}
	var got outcome
	replied, replies := make(chan error, 1), c.replies
	go func() { replied <- replies.Decode(&got) }()
	select {
	case err := <-replied:
		return got, err
	case <-time.After(patience):
		c.kill()
		return outcome{killed: true}, nil
	}
}
