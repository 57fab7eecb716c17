package s3

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/pairs"
)

func randomBytes(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content) // it never fails
	return content
}

func expectNoBlocksOf(t *testing.T, bucket string) {
	heldBlocks.Lock()
	defer heldBlocks.Unlock()
	for id := range heldBlocks.byID {
		if "s3://"+id.bucket == bucket {
			t.Errorf("the block at %d of %s is still held", id.start, id.key)
		}
	}
}

// Whatever readers expect, rightly or not, each gets the object's bytes.
func TestReadsAgreeWithTheContent(t *testing.T) {
	bucket, content := mock(t, nil), randomBytes(5*blockSize+77)
	file := store{}.mustUpload(t, bucket+"/object", content)
	var readers sync.WaitGroup
	for seed := range uint64(4) {
		reader, err := file.Open(t.Context())
		check(t, err)
		readers.Go(func() {
			defer reader.Close()
			random := rand.New(rand.NewPCG(seed, 0))
			for range 100 {
				offset := random.Int64N(file.Size + blockSize)
				if seed > 0 && random.IntN(5) == 0 {
					extents := []files.Extent{{Start: offset, End: random.Int64()}, {Start: -random.Int64(), End: offset}, {Start: offset}}
					files.Expect(reader, extents[:random.IntN(4)])
				}
				got := make([]byte, 1+random.IntN(3*blockSize)>>random.IntN(20))
				n, err := reader.ReadAt(got, offset)
				want := content[min(offset, file.Size):min(offset+int64(len(got)), file.Size)]
				if !bytes.Equal(got[:n], want) || (err == nil) != (n == len(got)) || err != nil && !errors.Is(err, io.EOF) {
					t.Errorf("seed %d: reading %d bytes at %d gave %d, %v", seed, len(got), offset, n, err)
				}
			}
		})
	}
	readers.Wait()
	expectNoBlocksOf(t, bucket)
}

// traffic counts the reads of a mock server, each of which it delays.
type traffic struct {
	mutex             sync.Mutex
	all, now, busiest int
}

func (c *traffic) intercept(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
	if r.Header.Get("Range") == "" {
		return false
	}
	c.mutex.Lock()
	c.all++
	c.now++
	c.busiest = max(c.busiest, c.now)
	c.mutex.Unlock()
	time.Sleep(50 * time.Millisecond)
	c.mutex.Lock()
	c.now--
	c.mutex.Unlock()
	return false
}

func (c *traffic) take() (all, busiest int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	all, busiest = c.all, c.busiest
	c.all, c.busiest = 0, 0
	return all, busiest
}

func TestReadersThatTakeTurnsShareTheBlocksAhead(t *testing.T) {
	const blocks = 12
	var reads traffic
	file := store{}.mustUpload(t, mock(t, reads.intercept)+"/object", randomBytes(blocks*blockSize))
	var readers [2]files.Reader
	for i := range readers {
		var err error
		readers[i], err = file.Open(t.Context())
		check(t, err)
		defer readers[i].Close()
	}
	for i := range int64(blocks - 1) {
		_, err := readers[i%2].ReadAt(make([]byte, blockSize+100), i*blockSize)
		check(t, err)
	}
	if all, busiest := reads.take(); all != blocks || busiest < 3 {
		t.Errorf("%d blocks took %d requests, at most %d at once", blocks, all, busiest)
	}
}

func TestAScanFetchesTheNextFiles(t *testing.T) {
	var reads traffic
	bucket := mock(t, reads.intercept)
	table, keys := pairs.Table(bucket+"/t"), strings.Split("abcdefghijklmnop", "")
	check(t, pairs.Save(table, source.Append, 1, keys...))
	want := strings.Join(keys, "1 ") + "1"
	expect(t, table, want) // which also reads the footers
	reads.take()
	expect(t, table, want)
	if all, busiest := reads.take(); all != len(keys) || busiest < 3 {
		t.Errorf("%d files took %d requests, at most %d at once", len(keys), all, busiest)
	}
	expectNoBlocksOf(t, bucket)
}

func TestASharedBlockOutlivesACancelledReaderAndAFailure(t *testing.T) {
	var refuse atomic.Bool
	proceed := make(chan struct{})
	bucket := mock(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		if r.Header.Get("Range") == "" {
			return false
		}
		<-proceed
		refused := refuse.Swap(false)
		if refused {
			w.WriteHeader(http.StatusBadRequest)
		}
		return refused
	})
	file := store{}.mustUpload(t, bucket+"/object", randomBytes(3*blockSize))
	ctx, cancel := context.WithCancel(t.Context())
	first, err := file.Open(ctx)
	check(t, err)
	second, err := file.Open(t.Context())
	check(t, err)
	defer second.Close()
	files.Expect(first, []files.Extent{{End: 1}})
	files.Expect(second, []files.Extent{{End: 1}})
	cancel()
	first.Close()
	close(proceed)
	_, err = second.ReadAt(make([]byte, 1), 0)
	check(t, err)

	refuse.Store(true)
	if _, err := second.ReadAt(make([]byte, 1), blockSize); err == nil {
		t.Error("a refused read succeeded")
	}
	_, err = second.ReadAt(make([]byte, 1), blockSize)
	check(t, err)
}
