package model_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
)

const bucket = "model"

// server is a mock of S3 whose listings come in short pages, so that commits fall between them.
type server struct {
	*httptest.Server
	fake http.Handler

	mutex  sync.Mutex
	dead   map[string]bool // by access key
	holder string          // of the commit record
}

func newServer(t *testing.T) *server {
	backend := s3mem.New()
	if err := backend.CreateBucket(bucket); err != nil {
		t.Fatal(err)
	}
	s := &server{fake: gofakes3.New(backend).Server(), dead: map[string]bool{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) settings(key string) []string {
	return []string{"AWS_ENDPOINT_URL=" + s.URL, "AWS_ACCESS_KEY_ID=" + key, "AWS_SECRET_ACCESS_KEY=secret", "AWS_REGION=us-east-1"}
}

// bury drops the requests that a killed client has on their way.
func (s *server) bury(key string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.dead[key] = true
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	key, _, _ := strings.Cut(credential, "/")
	if query := r.URL.Query(); query.Has("list-type") {
		query.Set("max-keys", "4")
		r.URL.RawQuery = query.Encode()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.dead[key] {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	reply := httptest.NewRecorder()
	s.fake.ServeHTTP(reply, r)
	if strings.HasSuffix(r.URL.Path, folder.RecordName) && reply.Code == http.StatusOK {
		if r.Method == http.MethodPut {
			s.holder = key
		} else if s.dead[s.holder] { // so that nobody need wait out its lease
			reply.Header().Set("Last-Modified", time.Now().Add(-time.Hour).UTC().Format(http.TimeFormat))
		}
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()) // the client may have been killed
}
