package bucket

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"approxima/internal/artifact"
)

func TestAWebPageIsNotTakenForABucket(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<title>Console</title>") }))
	defer site.Close()
	access := artifact.BucketAccess{URL: "s3://pictures", Endpoint: site.URL, Region: "eu-west-1", KeyID: "ann", SecretKey: "a/b+c"}
	_, err := Join(t.Context(), t.TempDir(), access, func(string) {})
	if !strings.Contains(fmt.Sprint(err), "does not answer as S3 does") {
		t.Errorf("got %v", err)
	}
}
