package s3

import (
	"context"
	"os"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// portable are the variables that mean the same on another machine.
var portable = []string{
	"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_REGION", "AWS_DEFAULT_REGION",
	"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_MAX_ATTEMPTS", "AWS_EC2_METADATA_DISABLED",
}

// Environment returns the variables with which another machine reaches S3 as this process does. A named profile becomes
// its keys, or else that machine would use its own role. One that gives none goes by name, to fail there if it is needed.
func Environment(ctx context.Context) map[string]string {
	variables := map[string]string{}
	for _, name := range portable {
		if text, set := os.LookupEnv(name); set {
			variables[name] = text
		}
	}
	s, err := currentService(ctx)
	if err == nil {
		if endpoint := s.endpoint.String(); endpoint != defaultEndpoint {
			variables["AWS_ENDPOINT_URL_S3"] = endpoint
		}
		if s.options.Region != "" {
			variables["AWS_REGION"] = s.options.Region
		}
	}
	if namedProfile() == "" {
		return variables
	}
	var keys credentials.Value
	if err == nil {
		s.options.Creds.Expire() // a task cannot renew them, so they should last as long as they can
		keys, err = s.options.Creds.GetWithContext(&credentials.CredContext{Context: ctx})
	}
	if err != nil {
		variables["AWS_PROFILE"] = namedProfile()
	}
	variables["AWS_ACCESS_KEY_ID"] = keys.AccessKeyID
	variables["AWS_SECRET_ACCESS_KEY"] = keys.SecretAccessKey
	variables["AWS_SESSION_TOKEN"] = keys.SessionToken
	return variables
}
