package s3

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	defaultEndpoint = "https://s3.amazonaws.com"
	defaultAttempts = 5
	roleTimeout     = 3 * time.Second
)

// settings is what the environment says about S3. Each value of it has its own client.
type settings struct {
	endpoint, region string
	attempts         int
	// identity changes when the choice of credentials does.
	identity [4]string
	// role says whether to ask for the credentials of the machine's role when there are no others.
	role bool
}

func currentSettings() settings {
	env := os.Getenv
	attempts, _ := strconv.Atoi(env("AWS_MAX_ATTEMPTS"))
	assigned := cmp.Or(env("AWS_WEB_IDENTITY_TOKEN_FILE"),
		env("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), env("AWS_CONTAINER_CREDENTIALS_FULL_URI"))
	return settings{
		endpoint: cmp.Or(env("AWS_ENDPOINT_URL_S3"), env("AWS_ENDPOINT_URL"), defaultEndpoint),
		region:   cmp.Or(env("AWS_REGION"), env("AWS_DEFAULT_REGION")),
		attempts: cmp.Or(max(attempts, 0), defaultAttempts),
		identity: [...]string{env("AWS_ACCESS_KEY_ID"), env("AWS_SECRET_ACCESS_KEY"), env("AWS_SESSION_TOKEN"), env("AWS_PROFILE")},
		role:     assigned != "" || !strings.EqualFold(env("AWS_EC2_METADATA_DISABLED"), "true"),
	}
}

// providers returns where to look for credentials, in order.
func (s settings) providers() []credentials.Provider {
	chain := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	if s.role {
		chain = append(chain, &credentials.IAM{Client: &http.Client{Timeout: roleTimeout}})
	}
	return chain
}

func (s settings) connect() (*minio.Core, error) {
	endpoint, err := url.Parse(s.endpoint)
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" ||
		endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" {
		return nil, errors.New("AWS_ENDPOINT_URL must be http://HOST[:PORT] or https://HOST[:PORT]")
	}
	keys := credentials.NewChainCredentials(s.providers())
	if found, err := keys.GetWithContext(nil); err != nil || found.AccessKeyID == "" {
		keys = credentials.NewStaticV4("", "", "") // a public bucket needs none, and the search is not repeated
	}
	options := minio.Options{Creds: keys, Secure: endpoint.Scheme == "https", Region: s.region, MaxRetries: s.attempts}
	return minio.NewCore(endpoint.Host, &options)
}

var latest struct {
	sync.Mutex
	settings settings
	client   *minio.Core
}

// client returns the client for the environment as it is now.
func client() (_ *minio.Core, err error) {
	latest.Lock()
	defer latest.Unlock()
	if now := currentSettings(); latest.client == nil || now != latest.settings {
		latest.settings = now
		latest.client, err = now.connect()
	}
	return latest.client, err
}
