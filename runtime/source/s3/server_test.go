//go:build slow

package s3

import (
	"os"
	"testing"
)

func TestRealServer(t *testing.T) {
	endpoint := os.Getenv("SQLC_GO_TEST_S3")
	if endpoint == "" && os.Getenv("CI") == "" {
		t.Skip("SQLC_GO_TEST_S3 does not name a server; .ci/services.sh starts one")
	} else if endpoint == "" {
		t.Fatal("SQLC_GO_TEST_S3 must name a server in CI")
	}
	testStore(t, use(t, endpoint, os.Getenv("SQLC_GO_TEST_S3_KEY"), os.Getenv("SQLC_GO_TEST_S3_SECRET")))
}
