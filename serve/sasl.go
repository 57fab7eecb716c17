package serve

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"
)

// What a client that has not logged in can take of the server.
const (
	maxLogins       = 128
	maxLoginMessage = 4 << 10
	// guessDelay keeps a place among the logins after a wrong password, which bounds the rate of guesses.
	guessDelay = 500 * time.Millisecond
)

var loginTimeout = 10 * time.Second

// maxFrame bounds a call, which is one frame.
const maxFrame = 16 << 20

// Each message of Thrift's SASL handshake is one of these bytes, then a frame.
const (
	saslStart    = 1
	saslOK       = 2
	saslBad      = 3
	saslComplete = 5
)

var (
	errNotPlain      = errors.New("the server takes only SASL PLAIN with a user name and a password, not Kerberos, noSasl or HTTP")
	errWrongPassword = errors.New("wrong password")
	errFull          = errors.New("the server has too many connections")
	errOversized     = errors.New("the frame is too large")
)

// logIn takes a place among the clients if it succeeds, and otherwise tells the client why not.
func (s *Server) logIn(ctx context.Context, peer net.Conn) (user string, err error) {
	if err := peer.SetDeadline(time.Now().Add(loginTimeout)); err != nil {
		return "", err
	}
	user, password, err := readCredentials(peer)
	switch {
	case err != nil:
	case !sameSecret([]byte(password), []byte(s.config.Password)):
		pause(ctx, guessDelay)
		err = errWrongPassword
	case !s.clients.tryTake():
		err = errFull
	default:
		if err = errors.Join(writeSASL(peer, saslComplete, ""), peer.SetDeadline(time.Time{})); err != nil {
			s.clients.free()
		}
		return user, err
	}
	if writeSASL(peer, saslBad, err.Error()) == nil {
		linger(ctx, peer, maxLoginMessage)
	}
	return "", err
}

// readCredentials reads the name of the mechanism, and then the one message of PLAIN (RFC 4616).
func readCredentials(from io.Reader) (user, password string, err error) {
	mechanism, err := readSASL(from, saslStart)
	if err != nil {
		return "", "", err
	} else if mechanism != "PLAIN" {
		return "", "", errNotPlain
	}
	message, err := readSASL(from, saslOK, saslComplete)
	if parts := strings.Split(message, "\x00"); len(parts) == 3 {
		return parts[1], parts[2], nil
	} else if err == nil {
		err = errNotPlain
	}
	return "", "", err
}

func sameSecret(a, b []byte) bool {
	hashA, hashB := sha256.Sum256(a), sha256.Sum256(b) // so that the time does not tell the length
	return subtle.ConstantTimeCompare(hashA[:], hashB[:]) == 1
}

func readSASL(from io.Reader, expected ...byte) (string, error) {
	var status [1]byte
	if _, err := io.ReadFull(from, status[:]); err != nil {
		return "", err
	}
	if !bytes.Contains(expected, status[:]) {
		return "", errNotPlain
	}
	message, err := readFrame(from, maxLoginMessage)
	return string(message), err
}

func writeSASL(to io.Writer, status byte, message string) error {
	_, err := to.Write(append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(message))), message...))
	return err
}

// readFrame reads a length and that many bytes. It takes memory only for those that arrive.
func readFrame(from io.Reader, limit uint32) ([]byte, error) {
	var size uint32
	if err := binary.Read(from, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > limit {
		return nil, fmt.Errorf("%w: it has %d bytes, and the limit is %d", errOversized, size, limit)
	}
	var frame bytes.Buffer
	_, err := io.CopyN(&frame, from, int64(size))
	return frame.Bytes(), err
}

// linger drops a little of what a refused client is still sending. To close at once would reset the connection, and the
// client would not learn the reason.
func linger(ctx context.Context, peer net.Conn, limit int64) {
	if ctx.Err() == nil && peer.SetReadDeadline(time.Now().Add(time.Second)) == nil {
		_, _ = io.CopyN(io.Discard, peer, limit) // it is closed whatever happens
	}
}
