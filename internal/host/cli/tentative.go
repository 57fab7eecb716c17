package cli

import (
	"errors"
	"io"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
)

// Tentatively calls print so that nothing of what it writes stays if it fails. If that cannot be arranged, the error is [ErrOutput].
// Otherwise the same result can be printed again.
func (r *Results) Tentatively(print func() error) error {
	printed := r.printed
	attempt := r.printAside
	if r.draft != nil {
		attempt = r.printInDraft
	}
	failure, err := attempt(print)
	if err != nil {
		return r.failure(err)
	}
	if failure != nil {
		r.printed = printed
		return errors.New(failure.Error()) // not ErrOutput, since the output is as it was
	}
	return nil
}

// printInDraft writes to a file that nobody sees yet, and cuts off what a failure has left.
func (r *Results) printInDraft(print func() error) (failure, _ error) {
	start, err := r.draft.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	if failure = print(); failure == nil {
		return nil, nil
	}
	_, err = r.draft.Seek(start, io.SeekStart)
	return failure, errors.Join(err, r.draft.Truncate(start))
}

// printAside holds the text back until it is complete.
func (r *Results) printAside(print func() error) (failure, _ error) {
	var held heldText
	defer held.file.Close()
	to := r.to
	r.to = &held
	failure = print()
	r.to = to
	if failure != nil {
		return failure, nil
	}
	return nil, held.copyTo(to)
}

// mostHeld bounds the wait for the first rows of a result that may never end.
const mostHeld = 256 << 20

// heldText keeps each write whole, since a terminal's text is escaped a write at a time.
type heldText struct {
	file   spill.File
	writes []spill.Block
}

func (h *heldText) Write(text []byte) (int, error) {
	if h.file.Size() > mostHeld {
		return 0, errors.New("the result is too large to hold back")
	}
	block, err := h.file.WriteBytes(text)
	if err != nil {
		return 0, err
	}
	h.writes = append(h.writes, block)
	return len(text), nil
}

func (h *heldText) copyTo(to io.Writer) (err error) {
	var text []byte
	for _, block := range h.writes {
		text, err = h.file.ReadBytes(block, text)
		if err != nil {
			return err
		}
		if _, err := to.Write(text); err != nil {
			return err
		}
	}
	return nil
}
