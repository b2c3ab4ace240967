package bucket

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/minio/minio-go/v7/pkg/credentials"

	"approxima/internal/artifact"
)

// FromEnvironment completes an address with the AWS_* variables and the shared files that they name.
func FromEnvironment(address string) (artifact.BucketAccess, error) {
	if _, _, err := split(address); err != nil {
		return artifact.BucketAccess{}, err
	}
	// The provider for instance roles is left out: a missing key must not send anyone to a metadata service.
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	key, err := credentials.NewChainCredentials(providers).GetWithContext(&credentials.CredContext{Client: &http.Client{Timeout: answerTime}})
	if err != nil || key.AccessKeyID == "" || key.SecretAccessKey == "" {
		return artifact.BucketAccess{}, errors.New("--s3 needs a key. Set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or name in AWS_PROFILE a profile that has them")
	}
	access := artifact.BucketAccess{
		URL:      address,
		Endpoint: cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")),
		Region:   cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		KeyID:    key.AccessKeyID, SecretKey: key.SecretAccessKey, SessionToken: key.SessionToken,
	}
	// A value that came from a file often keeps its line's end. No request could be sent with it, which would pass for an outage.
	for _, value := range []*string{&access.Endpoint, &access.Region, &access.KeyID, &access.SecretKey, &access.SessionToken} {
		*value = strings.TrimSpace(*value)
	}
	if name := os.Getenv("AWS_CA_BUNDLE"); name != "" {
		authorities, err := os.ReadFile(name)
		if err != nil {
			return artifact.BucketAccess{}, fmt.Errorf("the file in AWS_CA_BUNDLE cannot be read: %w", err)
		}
		access.Authorities = string(authorities)
	}
	return access, nil
}
