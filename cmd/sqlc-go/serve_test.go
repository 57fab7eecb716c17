//go:build unix

package main

import (
	"bufio"
	"encoding/binary"
	"io"
	"net"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

var greeting = regexp.MustCompile(`^(?:Password: (\S+)\n)?Listening on jdbc:hive2://(127\.0\.0\.1:\d+)/default\n$`)

// logsIn reports whether the server completes a SASL PLAIN handshake.
func logsIn(t *testing.T, address, password string) bool {
	const start, ok, complete = 1, 2, 5
	message := func(status byte, text string) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(text))), text...)
	}
	socket, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	var status [1]byte
	if _, err = socket.Write(append(message(start, "PLAIN"), message(ok, "\x00ann\x00"+password)...)); err == nil {
		_, err = io.ReadFull(socket, status[:])
	}
	return err == nil && status[0] == complete
}

func TestServePrintsOnlyAPasswordThatItMade(t *testing.T) {
	for _, given := range []string{"", "open sesame"} {
		t.Setenv(passwordVariable, given)
		cmd := exec.CommandContext(t.Context(), "sqlc-go", "serve", "--listen", "127.0.0.1:0")
		log := &strings.Builder{}
		cmd.Stderr = log
		stdout, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		printed := ""
		for lines := bufio.NewScanner(stdout); !strings.Contains(printed, "Listening") && lines.Scan(); {
			printed += lines.Text() + "\n"
		}
		match := greeting.FindStringSubmatch(printed)
		if match == nil || (match[1] == "") == (given == "") {
			t.Fatalf("given %q, it printed %q", given, printed)
		}
		password, address := given+match[1], match[2]
		if !logsIn(t, address, password) || logsIn(t, address, "") {
			t.Errorf("given %q, the password is not %q", given, password)
		}
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); err != nil || !strings.Contains(log.String(), "wrong password") || strings.Contains(log.String(), password) {
			t.Errorf("got %v, and the log %q", err, log)
		}
	}
}
