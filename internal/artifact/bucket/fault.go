package bucket

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7"
)

// errNoAnswer may be an outage. Any other fault takes a person to mend.
var errNoAnswer = errors.New("does not answer")

// explain says what went wrong by its cause. Of a server's own words, which may echo a request, it keeps only the code.
func (b *Bucket) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	endpoint := b.access.Endpoint
	answer, answered := errors.AsType[minio.ErrorResponse](err)
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch code := answer.Code; {
	case untrusted:
		return fmt.Errorf("the certificate of %s is not trusted (%w). Name its authority's in AWS_CA_BUNDLE", endpoint, err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return fmt.Errorf("%s does not speak TLS. Begin AWS_ENDPOINT_URL with http://", endpoint)
	case !answered:
		return fmt.Errorf("the S3 server at %s %w (%s)", endpoint, errNoAnswer, b.withoutSecrets(err.Error()))
	case answer.StatusCode >= http.StatusInternalServerError, answer.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("the S3 server at %s %w (HTTP %d)", endpoint, errNoAnswer, answer.StatusCode)
	case code == minio.NoSuchKey && doing == "read from":
		return fmt.Errorf("read from the bucket: %w", fs.ErrNotExist)
	case code == minio.NoSuchBucket:
		return fmt.Errorf("%s has no bucket %q. Create it, or mend --s3 or AWS_ENDPOINT_URL", endpoint, b.name)
	case code == "InvalidAccessKeyId":
		return fmt.Errorf("%s does not know the access key. Mend AWS_ACCESS_KEY_ID", endpoint)
	case code == "SignatureDoesNotMatch":
		return fmt.Errorf("%s does not accept the secret key. Mend AWS_SECRET_ACCESS_KEY", endpoint)
	case code == "ExpiredToken", code == "InvalidToken":
		return fmt.Errorf("%s says that the session token is wrong or has expired. Renew AWS_SESSION_TOKEN", endpoint)
	case code == "RequestTimeTooSkewed":
		return fmt.Errorf("%s says that this machine's clock is wrong. Set it", endpoint)
	case code == "AuthorizationHeaderMalformed", code == "InvalidRegion", answer.StatusCode == http.StatusMovedPermanently:
		return fmt.Errorf("the bucket %q is not in the region %q. Mend AWS_REGION", b.name, b.access.Region)
	case answer.StatusCode == http.StatusForbidden:
		return fmt.Errorf("the access key may not %s the bucket %q. Let it list, read, write and delete there", doing, b.name)
	case answer.StatusCode == 0:
		// The library's own verdict on an answer that had no error status.
		return fmt.Errorf("%s does not answer as S3 does. Check that AWS_ENDPOINT_URL names an S3 server", endpoint)
	default:
		return fmt.Errorf("%s refused to %s the bucket %q (HTTP %d, %.60q). Check that AWS_ENDPOINT_URL names an S3 server",
			endpoint, doing, b.name, answer.StatusCode, b.withoutSecrets(code))
	}
}

func (b *Bucket) withoutSecrets(text string) string {
	for _, secret := range []string{b.access.SecretKey, b.access.SessionToken} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	return text
}
