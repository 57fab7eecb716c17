package s3

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

const (
	// Objects are fetched in blocks, since a request takes about as long as a block does to arrive.
	blockSize = 1 << 20
	// blocksKept lets a reader take turns among that many columns.
	blocksKept   = 48
	blocksAtOnce = 8
	blockTimeout = 2 * time.Minute
)

type reader struct {
	place
	ctx    context.Context
	object files.Object
	blocks []*block // the one used last is last
}

type block struct {
	start int64
	bytes []byte
}

func (store) Open(ctx context.Context, object files.Object) (files.Reader, error) {
	p, err := placeOf(ctx, object.Name)
	return &reader{place: p, ctx: ctx, object: object}, err
}

func (r *reader) ReadAt(dst []byte, offset int64) (n int, _ error) {
	end := min(offset+int64(len(dst)), r.object.Size)
	var fetches errgroup.Group
	fetches.SetLimit(blocksAtOnce)
	var needed []*block
	for start := offset / blockSize * blockSize; start < end; start += blockSize {
		b := &block{start: start}
		if at := slices.IndexFunc(r.blocks, func(kept *block) bool { return kept.start == start }); at >= 0 {
			b = r.blocks[at]
			r.blocks = slices.Delete(r.blocks, at, at+1)
		} else {
			fetches.Go(func() error { return r.fetch(b) })
		}
		needed = append(needed, b)
	}
	if err := fetches.Wait(); err != nil {
		return 0, err
	}
	for _, b := range needed {
		n += copy(dst[n:], b.bytes[min(max(offset-b.start, 0), int64(len(b.bytes))):])
	}
	r.blocks = append(r.blocks, needed...)
	r.blocks = slices.Delete(r.blocks, 0, max(len(r.blocks)-blocksKept, 0))
	if n < len(dst) {
		return n, io.EOF
	}
	return n, nil
}

// fetch asks again for a block whose body breaks off. The client repeats requests that fail before that.
func (r *reader) fetch(b *block) (err error) {
	b.bytes = make([]byte, min(blockSize, r.object.Size-b.start))
	for range maxAttempts() {
		var brokeOff bool
		if brokeOff, err = r.fetchOnce(b); !brokeOff {
			break
		}
	}
	if err = failure(err); errors.Is(err, fs.ErrNotExist) {
		return files.ErrChanged
	}
	return err
}

func (r *reader) fetchOnce(b *block) (brokeOff bool, _ error) {
	ctx, cancel := context.WithTimeout(r.ctx, blockTimeout)
	defer cancel()
	var options minio.GetObjectOptions
	if err := options.SetRange(b.start, b.start+int64(len(b.bytes))-1); err != nil {
		return false, err
	}
	body, info, _, err := r.client.GetObject(ctx, r.bucket, r.key, options)
	if err != nil {
		return false, err
	}
	defer body.Close()
	if objectOf("", info).Version != r.object.Version || info.Size != int64(len(b.bytes)) {
		return false, files.ErrChanged
	}
	_, err = io.ReadFull(body, b.bytes)
	return err != nil, err
}

func (r *reader) Close() error {
	r.blocks = nil
	return nil
}
