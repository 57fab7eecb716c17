package metastore

import (
	"errors"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// joined is scans, one after another.
type joined []source.Scan

func (j joined) Splits() (n int) {
	for _, scan := range j {
		n += scan.Splits()
	}
	return n
}

func (j joined) Close() (err error) {
	for _, scan := range j {
		err = errors.Join(err, scan.Close())
	}
	return err
}

func (j joined) NewReader() source.Reader { return &joinedReader{Reader: j[0].NewReader(), scans: j} }

type joinedReader struct {
	source.Reader
	scans   joined
	current int
}

func (r *joinedReader) Open(split int) error {
	at := 0
	for ; split >= r.scans[at].Splits(); at++ {
		split -= r.scans[at].Splits()
	}
	if at != r.current {
		err := r.Close()
		if r.Reader, r.current = r.scans[at].NewReader(), at; err != nil {
			return err
		}
	}
	return r.Reader.Open(split)
}
