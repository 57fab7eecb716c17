//go:build slow

package main

import (
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/rogpeppe/go-internal/testscript"
)

func serverAddress(t *testing.T, variable string) *url.URL {
	if os.Getenv(variable) == "" && os.Getenv("CI") == "" {
		t.Skipf("%s is not set; the scripts in .ci start a server", variable)
	}
	address, err := url.Parse(os.Getenv(variable))
	if err != nil || address.Host == "" {
		t.Fatalf("%s must be the URL of a server", variable)
	}
	return address
}

// databaseScripts sets $POSTGRES and $MARIADB to URLs with no password, $POSTGRES_PASSWORD and $MARIADB_PASSWORD,
// and $TABLE to a name that is not taken.
func databaseScripts(t *testing.T, dir string, settings map[string]string) {
	for _, name := range []string{"POSTGRES", "MARIADB"} {
		address := serverAddress(t, "SQLC_GO_TEST_"+name)
		settings[name] = "jdbc:" + address.Scheme + "://" + address.Host + address.Path + "?user=" + address.User.Username()
		settings[name+"_PASSWORD"], _ = address.User.Password()
	}
	runInModule(t, dir, func(env *testscript.Env, checkout string) error {
		for name, value := range settings {
			env.Setenv(name, value)
		}
		env.Setenv("TABLE", "t"+strings.ToLower(rand.Text()))
		return requireCheckout(env, checkout)
	})
}

func TestDatabases(t *testing.T) { databaseScripts(t, "testdata/databases", map[string]string{}) }

func TestJoinOfThreeSources(t *testing.T) {
	endpoint, bucket := serverAddress(t, "SQLC_GO_TEST_S3"), strings.ToLower(rand.Text())
	key, secret := os.Getenv("SQLC_GO_TEST_S3_KEY"), os.Getenv("SQLC_GO_TEST_S3_SECRET")
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds: credentials.NewStaticV4(key, secret, ""), Secure: endpoint.Scheme == "https", Region: "us-east-1",
	})
	if err == nil {
		err = client.MakeBucket(t.Context(), bucket, minio.MakeBucketOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	databaseScripts(t, "testdata/federation", map[string]string{
		"BUCKET": bucket, "AWS_ENDPOINT_URL": endpoint.String(), "AWS_ACCESS_KEY_ID": key, "AWS_SECRET_ACCESS_KEY": secret,
		"AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
	})
}
