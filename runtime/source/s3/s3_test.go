package s3

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/minio/minio-go/v7"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/pairs"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

// TestMain clears the machine's own settings, and leaves its role out of the credentials for every test.
// A request for any host but loopback goes to a proxy, which ends the run.
func TestMain(m *testing.M) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	os.Setenv("AWS_CONFIG_FILE", os.DevNull)
	os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	fence := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		log.Fatalf("a test asked for %s", r.Host)
	}))
	defer fence.Close()
	os.Setenv("HTTP_PROXY", fence.URL)
	os.Setenv("HTTPS_PROXY", fence.URL)
	os.Setenv("NO_PROXY", "localhost")
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, table source.Table, want string) {
	t.Helper()
	if got := pairs.Read(table); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

// use points the package at a server, and returns the path of a new bucket there.
func use(t *testing.T, endpoint, key, secret string) string {
	t.Setenv("AWS_ENDPOINT_URL", endpoint)
	t.Setenv("AWS_ACCESS_KEY_ID", key)
	t.Setenv("AWS_SECRET_ACCESS_KEY", secret)
	t.Setenv("AWS_REGION", "us-east-1")
	s, err := currentService(t.Context())
	check(t, err)
	c, err := s.clientIn("us-east-1")
	check(t, err)
	bucket := strings.ToLower(rand.Text())
	check(t, c.MakeBucket(t.Context(), bucket, minio.MakeBucketOptions{}))
	return "s3://" + bucket
}

// mock starts a server whose requests go to intercept first, which reports whether it has answered.
func mock(t *testing.T, intercept func(http.ResponseWriter, *http.Request, http.Handler) bool, options ...gofakes3.Option) string {
	fake := gofakes3.New(s3mem.New(), options...).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r, fake) {
			fake.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return use(t, server.URL, "key", "secret")
}

func TestMock(t *testing.T) { testStore(t, mock(t, nil)) }

// testStore is what any server must pass.
func testStore(t *testing.T, bucket string) {
	t.Run("modes", func(t *testing.T) {
		table := pairs.Table(bucket + "/t")
		check(t, pairs.Save(pairs.Table(bucket+"/t2"), source.Append, 9, "a"))
		check(t, pairs.Save(table, source.ErrorIfExists, 1, "a", "b c/+"))
		check(t, pairs.Save(table, source.Append, 2, "a"))
		check(t, pairs.Save(table, source.Ignore, 3, "a"))
		expect(t, pairs.Table(strings.Replace(bucket, "s3", "s3a", 1)+"/t/"), "a1 a2 b c/+1")
		expect(t, parquet.Table(bucket+"/t/k={a,z}/*.parquet", source.With("basePath", bucket+"/t")), "a1 a2")
		check(t, pairs.Save(table, source.Overwrite, 4, "c"))
		expect(t, table, "c4")
		expect(t, pairs.Table(bucket+"/t2"), "a9")
		if got := pairs.Read(pairs.Table(bucket + "/none")); !strings.Contains(got, "PATH_NOT_FOUND") {
			t.Error(got)
		}
	})
	t.Run("portions", func(t *testing.T) { testPortions(t, bucket+"/portions") })
	t.Run("parts and ranges", func(t *testing.T) {
		content := make([]byte, partSize+3*blockSize+5)
		rand.Read(content)
		file := store{}.mustUpload(t, bucket+"/large", content)
		reader, err := file.Open(t.Context())
		check(t, err)
		got, err := io.ReadAll(io.NewSectionReader(reader, 7, file.Size))
		check(t, err)
		if !bytes.Equal(got, content[7:]) {
			t.Error("the content differs")
		}
		check(t, reader.Close())
		store{}.mustUpload(t, bucket+"/large", content[1:2*blockSize])
		if reader, err = file.Open(t.Context()); err == nil {
			_, err = reader.ReadAt(got[:1], 0)
		}
		if !errors.Is(err, files.ErrChanged) {
			t.Errorf("reading a replaced object gave %v", err)
		}
	})
	t.Run("rival writers", func(t *testing.T) {
		var writers sync.WaitGroup
		for n := range int64(4) {
			writers.Go(func() {
				err := pairs.Save(pairs.Table(bucket+"/rivals"), source.Overwrite, n, "a", "b")
				if err != nil && !strings.Contains(err.Error(), "CONCURRENT_WRITE") {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if got := pairs.Read(pairs.Table(bucket + "/rivals")); len(got) != len("a1 b1") || got[1] != got[4] {
			t.Errorf("got %q, which is not what one writer wrote", got)
		}
	})
}

func (s store) mustUpload(t *testing.T, name string, content []byte) files.File {
	upload, err := s.Upload(t.Context(), name)
	check(t, err)
	_, err = upload.Write(content)
	check(t, errors.Join(err, upload.Close(), upload.Publish()))
	found, err := files.At(name).List(t.Context())
	check(t, err)
	return found[0]
}

func TestPagedListingsAndRetries(t *testing.T) {
	var pages, reads atomic.Int32
	table := pairs.Table(mock(t, func(w http.ResponseWriter, r *http.Request, fake http.Handler) bool {
		if query := r.URL.Query(); query.Has("list-type") {
			query.Set("max-keys", "2")
			r.URL.RawQuery = query.Encode()
			if query.Has("continuation-token") {
				pages.Add(1)
			}
		}
		if r.Header.Get("Range") == "" || !strings.HasSuffix(r.URL.Path, ".parquet") {
			return false
		}
		switch reads.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			fake.ServeHTTP(halfBody{w}, r)
		default:
			return false
		}
		return true
	}) + "/t")
	check(t, pairs.Save(table, source.Append, 1, "a", "b", "c", "d", "e"))
	expect(t, table, "a1 b1 c1 d1 e1")
	if pages.Load() == 0 {
		t.Error("no listing took two pages")
	}
}

type halfBody struct{ http.ResponseWriter }

func (w halfBody) Write(content []byte) (int, error) {
	_, err := w.ResponseWriter.Write(content[:len(content)/2])
	return len(content), err
}

// A writer that the server stops answering leaves what a killed one would.
func TestAWriterMayDieAtAnyRequest(t *testing.T) {
	var allowed atomic.Int32
	longAgo := gofakes3.WithTimeSource(gofakes3.FixedTimeSource(time.Now().Add(-time.Hour)))
	allowed.Store(1000)
	bucket := mock(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		dead := r.Method != http.MethodGet && r.Method != http.MethodHead && allowed.Add(-1) < 0
		if dead {
			w.WriteHeader(http.StatusForbidden)
		}
		return dead
	}, longAgo, gofakes3.WithTimeSkewLimit(0))
	table, seen := pairs.Table(bucket+"/t"), map[string]bool{}
	for requests := range int32(10) {
		allowed.Store(1000)
		check(t, pairs.Save(table, source.Overwrite, 1, "a", "b"))
		objects := 0
		check(t, store{}.List(t.Context(), bucket+"/t/", func(files.Object) bool { objects++; return true }))
		if objects != 3 {
			t.Fatalf("there are %d objects in place of two files and a marker", objects)
		}
		allowed.Store(requests)
		want := "b2 c2"
		if err := pairs.Save(table, source.Overwrite, 2, "b", "c"); err != nil && !strings.Contains(err.Error(), "has its new rows") {
			want = "a1 b1"
		}
		expect(t, table, want)
		seen[want] = true
	}
	if len(seen) != 2 {
		t.Errorf("the writer never died on one side of its commit: %v", seen)
	}
}

func TestCredentialsInAPathAreNotShown(t *testing.T) {
	mock(t, nil)
	table := pairs.Table("s3://key:hunter2@bucket/t")
	for _, got := range []string{pairs.Read(table), pairs.Save(table, source.Append, 1, "a").Error()} {
		if !strings.Contains(got, "cannot hold credentials") || strings.Contains(got, "hunter2") {
			t.Error(got)
		}
	}
}
