package console

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reeflective/readline"

	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// remembered is how many entries a console starts with. The file is cut back to them when it holds twice as many.
const remembered = 1000

// history is a file of entries, each quoted on one line. Several consoles may append to it at once.
type history string

// load gives the editor the latest entries, having made the file private.
func (h history) load(into readline.History) error {
	file, err := h.open()
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(string(content)))
	latest := lines[max(len(lines)-remembered, 0):]
	for _, line := range latest {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil { // a full disk may have torn one
			_, _ = into.Write(entry) // it is in memory
		}
	}
	if len(lines) < 2*remembered {
		return nil
	}
	return errors.Join(file.Close(), h.replace(latest))
}

func (h history) open() (*os.File, error) {
	file, err := os.OpenFile(string(h), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := claim(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// claim makes a file private, unless it holds something other than history.
func claim(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", file.Name())
	}
	first := []byte{'"'}
	if _, err := file.ReadAt(first, 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if first[0] != '"' {
		return fmt.Errorf("%s holds something else", file.Name())
	}
	return file.Chmod(0o600)
}

func (h history) replace(lines []string) error {
	file, err := output.Create(string(h))
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.WriteString(strings.Join(lines, "")); err != nil {
		return err
	}
	return file.Commit()
}

// add appends an entry, unless it may hold a secret.
func (h history) add(entry string) error {
	if strings.TrimSpace(entry) == "" || mayHoldSecret(entry) {
		return nil
	}
	file, err := h.open()
	if err != nil {
		return err
	}
	_, err = file.WriteString(strconv.Quote(entry) + "\n")
	return errors.Join(err, file.Close())
}

var (
	secretWord = regexp.MustCompile(`(?i)passw|passphrase|pwd|secret|token|credential|(access|account|api|private)[._-]?key|` +
		`aes_(en|de)crypt|[?&](sig|x-amz-signature)=`)
	// A variable may hold a password under any name. Spark's own settings are told by their prefix.
	assignment   = regexp.MustCompile(`(?is)(^|^(begin|execute)\b.*\b)(set|declare)\b.*(=|\bdefault\b)|^(begin|execute)\b.*\bimmediate\b.*\busing\b`)
	sparkSetting = regexp.MustCompile(`(?i)^set\s+spark\.sql\.`)
)

// mayHoldSecret errs on the side of yes, and does not need the entry to parse: a mistyped statement holds the same password.
func mayHoldSecret(entry string) bool {
	pieces, _ := Split(entry)
	return secretWord.MatchString(entry) || sqlerr.Redact(entry) != entry || slices.ContainsFunc(pieces, func(p Piece) bool {
		return assignment.MatchString(p.Text()) && !sparkSetting.MatchString(p.Text())
	})
}
