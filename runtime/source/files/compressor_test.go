package files_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// repetitive returns a text in which matches cross any boundary.
func repetitive(random *rand.Rand, size int) (text []byte) {
	for len(text) < size {
		text = strconv.AppendInt(text, random.Int64N(1000), 10)
		text = append(text, text[random.IntN(min(len(text), 30))+max(len(text)-40_000, 0):][:min(len(text)/2, 200)/2]...)
	}
	return text[:size]
}

func TestCompressedTextIsReadBackWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	all := repetitive(random, 9<<20)
	for _, codec := range []string{"gzip", "zstd"} {
		for _, size := range []int{0, 1, 512 << 10, 512<<10 + 1, 4 << 20, len(all)} {
			var file bytes.Buffer
			w, err := files.Compress(&file, codec)
			check(t, err)
			for rest := all[:size]; len(rest) > 0; {
				n, err := w.Write(rest[:min(len(rest), random.IntN(1<<random.IntN(22)))])
				check(t, err)
				rest = rest[n:]
			}
			check(t, w.Close())
			r, err := files.DecompressorFor("", file.String())(bytes.NewReader(file.Bytes()))
			check(t, err)
			if codec == "gzip" {
				firstMember, err := gzip.NewReader(&file)
				check(t, err)
				firstMember.Multistream(false)
				r = firstMember
			}
			if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, all[:size]) {
				t.Errorf("%s gave back %d of %d bytes, with error %v", codec, len(got), size, err)
			}
		}
	}
}

func TestACompressorThatFailsLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	text := repetitive(rand.New(rand.NewPCG(7, 8)), 1<<20)
	for _, codec := range []string{"gzip", "zstd"} {
		w, err := files.Compress(fullDisk{}, codec)
		for err == nil {
			_, err = w.Write(text)
		}
		if !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("%s gave %v", codec, err)
		}
	}
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if tries == 3000 {
			t.Fatalf("%d goroutines are left", runtime.NumGoroutine()-before)
		}
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
}
