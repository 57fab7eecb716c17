package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	lookupTimeout = 90 * time.Second
	// Credentials are renewed this long before they expire.
	renewalMargin = 5 * time.Minute
	// An answer with no expiry is kept for this many times as long as it took to find. So a file's new keys are used
	// almost at once, and a machine with no role seldom waits to be told so.
	keepFactor = 20
)

func namedProfile() string { return cmp.Or(os.Getenv("AWS_PROFILE"), os.Getenv("AWS_DEFAULT_PROFILE")) }

// configuration is what AWS's variables and files say.
type configuration struct {
	aws.Config
	variables config.EnvConfig
	profile   config.SharedConfig
}

// loadConfiguration touches no network.
func loadConfiguration(ctx context.Context) (c configuration, err error) {
	if c.variables, err = config.NewEnvConfig(); err != nil {
		return c, err
	}
	options := []func(*config.LoadOptions) error{
		config.WithDefaultRegion("us-east-1"), // for assuming a role
		config.WithRetryer(newRetryer),
	}
	if !c.variables.Credentials.HasKeys() {
		if os.Getenv("AWS_ACCESS_KEY_ID") != "" || os.Getenv("AWS_SECRET_ACCESS_KEY") != "" {
			return c, errors.New("AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY must be set together")
		}
		options = append(options, config.WithSharedConfigProfile(namedProfile())) // which puts it before a pod's role
	}
	if c.Config, err = config.LoadDefaultConfig(ctx, options...); err != nil {
		return c, noCredentials(err)
	}
	for _, source := range c.ConfigSources {
		if profile, ok := source.(config.SharedConfig); ok {
			c.profile = profile
		}
	}
	return c, nil
}

// newRetryer asks again only of a service that is there, so that a machine with no metadata service soon finds out.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.Retryables = []retry.IsErrorRetryable{
			retry.RetryableHTTPStatusCode{Codes: retry.DefaultRetryableHTTPStatusCodes},
			retry.RetryableErrorCode{Codes: retry.DefaultThrottleErrorCodes},
		}
	})
}

// findCredentials returns none, for anonymous requests, only if nothing at all is configured.
func findCredentials(ctx context.Context) (aws.Credentials, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	c, err := loadConfiguration(ctx)
	switch {
	case err != nil:
		return aws.Credentials{}, err
	case c.variables.Credentials.HasKeys():
		return c.variables.Credentials, nil
	case c.profile.Credentials.HasKeys() && c.profile.RoleARN == "":
		return c.profile.Credentials, nil
	}
	var sources []aws.CredentialSource
	if described, ok := c.Credentials.(aws.CredentialProviderSource); ok {
		sources = described.ProviderSources()
	}
	ofInstance := slices.Equal(sources, []aws.CredentialSource{aws.CredentialSourceIMDS})
	ofMachine := len(sources) > 0 && (sources[0] == aws.CredentialSourceIMDS || sources[0] == aws.CredentialSourceHTTP)
	if ofMachine && namedProfile() != "" {
		return aws.Credentials{}, noCredentials(errors.New("it names no keys, and no source of them"))
	}
	found, err := c.Credentials.Retrieve(ctx)
	switch {
	case err == nil:
		return found, nil
	case ofInstance && c.profile.RoleARN == "" && ctx.Err() == nil && !mayPass(err):
		return aws.Credentials{}, nil
	default:
		return aws.Credentials{}, noCredentials(err)
	}
}

// mayPass reports whether the instance's metadata service is in trouble, and not absent or without a role.
func mayPass(err error) bool {
	var response interface{ HTTPStatusCode() int }
	if !errors.As(err, &response) {
		return false
	}
	return response.HTTPStatusCode() >= http.StatusInternalServerError || response.HTTPStatusCode() == http.StatusTooManyRequests
}

// noCredentials does not wrap the cause, which must not pass for an object's being missing.
func noCredentials(cause error) error {
	_, ofProcess := errors.AsType[*processcreds.ProviderError](cause)
	if _, exited := errors.AsType[*exec.ExitError](cause); ofProcess && !exited {
		cause = errors.New("its credential_process printed no valid credentials") // AWS's words quote what it printed
	}
	if profile := namedProfile(); profile != "" {
		return fmt.Errorf("the AWS profile %q gives no credentials: %s", profile, cause.Error())
	}
	return fmt.Errorf("cannot get AWS credentials: %s", cause.Error())
}

// provider gives the client its credentials. A lookup that fails leaves it expired, so the next request tries again.
type provider struct{ credentials.Expiry }

func (p *provider) Retrieve() (credentials.Value, error) {
	return p.RetrieveWithCredContext(&credentials.CredContext{})
}

func (p *provider) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	start := time.Now()
	found, err := findCredentials(cmp.Or(cc.Context, context.Background()))
	if err != nil {
		return credentials.Value{}, err
	}
	switch {
	case found.CanExpire:
		p.SetExpiration(found.Expires, max(min(renewalMargin, time.Until(found.Expires)/2), 0))
	case found.Source == processcreds.ProviderName: // which may ask the user for a password each time
		p.SetExpiration(start.AddDate(1, 0, 0), 0)
	default:
		p.SetExpiration(time.Now().Add(keepFactor*time.Since(start)), 0)
	}
	if !found.HasKeys() {
		return credentials.Value{SignerType: credentials.SignatureAnonymous}, nil
	}
	return credentials.Value{
		AccessKeyID: found.AccessKeyID, SecretAccessKey: found.SecretAccessKey, SessionToken: found.SessionToken,
		SignerType: credentials.SignatureV4,
	}, nil
}

// denialWatcher has credentials looked for again as soon as going without them is refused.
type denialWatcher struct {
	http.RoundTripper
	keys *credentials.Credentials
}

func (w denialWatcher) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.RoundTripper.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusForbidden && request.Header.Get("Authorization") == "" {
		w.keys.Expire()
	}
	return response, err
}
