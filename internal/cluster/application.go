package cluster

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/child"
	"github.com/sqlc-go/sqlc-go/internal/host/protocol"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

//go:embed driver.py
var driverSource []byte

// Failed is the class of the errors that are Spark's, or a worker's, and not the query's.
const Failed sqlerr.Class = "CLUSTER_FAILED"

// stopTimeout is how long Spark is given to hand back its executors.
const stopTimeout = 15 * time.Second

// The frames that only the driver sends.
const (
	sizeFrame    protocol.Kind = 'S'
	reportFrame  protocol.Kind = 'R'
	troubleFrame protocol.Kind = 'T'
	waitingFrame protocol.Kind = 'W'
)

// application is a run of spark-submit. Its driver ends it as soon as the connection closes, however that comes about.
type application struct {
	folder   string // private
	listener net.Listener
	conn     net.Conn // nil until the driver has connected
	replies  *bufio.Reader

	kill   context.CancelFunc
	exited chan struct{}
	log    logTail
}

// request is a Request of the driver's.
type request struct {
	Do    string
	Steps []step
}

func findSubmit() (string, error) {
	name := "spark-submit"
	if home := os.Getenv("SPARK_HOME"); home != "" {
		name = filepath.Join(home, "bin", name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", sqlerr.New(Failed, "cannot find %s", name).Suggest("set SPARK_HOME to where Spark is installed")
	}
	return path, nil
}

// socketFolder returns a temporary folder whose path leaves room for a socket's, which may have only about 100 bytes.
func socketFolder() string {
	const longest = 70
	if folder, err := filepath.Abs(os.TempDir()); err == nil && len(folder) <= longest {
		return folder
	}
	return "/tmp"
}

// launch starts Spark, and does not wait for it.
func launch(options Options) (_ *application, err error) {
	submit, err := findSubmit()
	if err != nil {
		return nil, err
	}
	a := &application{exited: make(chan struct{})}
	if a.folder, err = os.MkdirTemp(socketFolder(), "sqlc-go-"); err == nil {
		err = a.start(submit, options)
	}
	if err != nil {
		_ = os.RemoveAll(a.folder) // the first error is the one to tell
		return nil, sqlerr.Wrap(err, Failed, "cannot start Spark")
	}
	return a, nil
}

func (a *application) start(submit string, options Options) (err error) {
	driver, socket := filepath.Join(a.folder, "driver.py"), filepath.Join(a.folder, "socket")
	if err := os.WriteFile(driver, driverSource, 0o600); err != nil {
		return err
	}
	ctx, kill := context.WithCancel(context.Background())
	a.kill = kill
	if a.listener, err = new(net.ListenConfig).Listen(ctx, "unix", socket); err != nil {
		return err
	}
	args := []string{"--master", options.Master, "--deploy-mode", "client", "--name", options.name()}
	for _, pair := range options.Conf {
		args = append(args, "--conf", pair)
	}
	cmd := exec.CommandContext(ctx, submit, append(args, driver, socket)...)
	child.KillWithChildren(cmd)
	cmd.Stdout, cmd.WaitDelay = &a.log, time.Second
	if options.Log != nil {
		cmd.Stdout = io.MultiWriter(&a.log, options.Log)
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		a.listener.Close()
		return err
	}
	go func() {
		_ = cmd.Wait() // its log says more than its status
		a.listener.Close()
		close(a.exited)
	}()
	return nil
}

// ask sends a request, and passes the replies to handle until that has had the last.
// After an error of its own, or of handle, the application is of no further use.
func (a *application) ask(ctx context.Context, r request, handle func(protocol.Frame) (last bool, _ error)) (err error) {
	if a.conn == nil {
		stop := context.AfterFunc(ctx, func() { a.listener.Close() })
		a.conn, err = a.listener.Accept()
		stop()
		if err != nil {
			return a.lost(ctx)
		}
		a.replies = bufio.NewReader(a.conn)
	}
	defer context.AfterFunc(ctx, func() { a.conn.Close() })()
	if json.NewEncoder(a.conn).Encode(r) != nil {
		return a.lost(ctx)
	}
	var frame protocol.Frame
	for last := handle == nil; !last && err == nil; last, err = handle(frame) {
		if frame.Read(a.replies) != nil {
			return a.lost(ctx)
		}
	}
	return err
}

// lost says why the driver is gone.
func (a *application) lost(ctx context.Context) error {
	a.stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return sqlerr.New(Failed, "Spark has stopped: %s", reason(a.log.String())).Suggest("--spark-log FILE keeps all that it says")
}

// stop returns once Spark has exited.
func (a *application) stop() {
	if a.conn != nil {
		a.conn.Close()
	} else {
		a.kill() // it is still starting
	}
	defer time.AfterFunc(stopTimeout, a.kill).Stop()
	<-a.exited
	a.kill()
	_ = os.RemoveAll(a.folder) // it is in the temporary folder
}
