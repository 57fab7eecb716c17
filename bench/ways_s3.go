package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// s3Delay is added to each request, since a server on loopback answers far sooner than Amazon does.
const s3Delay = 30 * time.Millisecond

// slowBucket is a new bucket, which the commands that this process starts reach through a proxy that adds s3Delay.
type slowBucket struct {
	name   string
	direct *minio.Client
	proxy  *httptest.Server
}

func openSlowBucket(endpoint string) (*slowBucket, error) {
	server, err := url.Parse(endpoint)
	if err != nil {
		return nil, err
	}
	const region = "us-east-1"
	key, secret := os.Getenv("SQLC_GO_TEST_S3_KEY"), os.Getenv("SQLC_GO_TEST_S3_SECRET")
	b := &slowBucket{name: strings.ToLower(rand.Text())}
	options := minio.Options{Creds: credentials.NewStaticV4(key, secret, ""), Secure: server.Scheme == "https", Region: region}
	if b.direct, err = minio.New(server.Host, &options); err != nil {
		return nil, err
	}
	if err := b.direct.MakeBucket(context.Background(), b.name, minio.MakeBucketOptions{}); err != nil {
		return nil, err
	}
	forward := httputil.NewSingleHostReverseProxy(server) // it keeps the header Host, which is signed
	forward.Transport = &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}
	forward.ErrorLog = log.New(io.Discard, "", 0) // a request that a reader has given up is no fault
	b.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(s3Delay)
		forward.ServeHTTP(w, r)
	}))
	return b, errors.Join(
		os.Setenv("AWS_ENDPOINT_URL_S3", b.proxy.URL), os.Setenv("AWS_REGION", region), os.Setenv("AWS_EC2_METADATA_DISABLED", "true"),
		os.Setenv("AWS_ACCESS_KEY_ID", key), os.Setenv("AWS_SECRET_ACCESS_KEY", secret), os.Unsetenv("AWS_SESSION_TOKEN"),
	)
}

func (b *slowBucket) close() {
	b.proxy.Close()
	err := b.direct.RemoveBucketWithOptions(context.Background(), b.name, minio.RemoveBucketOptions{ForceDelete: true})
	if err != nil {
		fmt.Fprintf(os.Stderr, "the bucket %s is left: %v\n", b.name, err)
	}
}

// remove deletes the objects whose keys have a prefix.
func (b *slowBucket) remove(prefix string) (err error) {
	ctx := context.Background()
	objects := b.direct.ListObjects(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true})
	for failure := range b.direct.RemoveObjects(ctx, b.name, objects, minio.RemoveObjectsOptions{}) {
		err = errors.Join(err, failure.Err)
	}
	return err
}

func (b *slowBucket) url(key string) string { return "s3://" + b.name + "/" + key }

func (t *trials) s3Trials(b *slowBucket) []trial {
	flat := t.input("flat.parquet")
	all := t.storeTrials(store{
		name: "s3", path: b.url("written"),
		write: "INSERT OVERWRITE DIRECTORY '" + b.url("written") + "' USING parquet " + allRows,
		clear: func() error { return b.remove("written/") },
	})

	upload := func(string) error {
		_, err := b.direct.FPutObject(context.Background(), b.name, "flat.csv", t.input("flat.csv"), minio.PutObjectOptions{})
		return err
	}
	partition := func(dir string) error {
		statement := "CREATE TABLE regions USING parquet PARTITIONED BY (region) LOCATION '" + b.url("regions") + "' AS " + allRows
		_, err := runCommand(dir, t.query(statement, "--table=t="+flat, "--warehouse=."), "")
		return err
	}
	totals := func(key string) attempt {
		return t.attemptOf(wholeCommand{args: t.query(actionTotals, "--table=t="+b.url(key), "--format=csv"), check: allRows})
	}
	return append(all,
		trial{name: "s3_csv_totals", want: over(actionTotals, flat), ours: after(upload, totals("flat.csv"))},
		trial{name: "s3_many_files", want: over(actionTotals, flat), ours: after(partition, totals("regions"))},
	)
}
