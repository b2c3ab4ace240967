package bucket

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approxima/internal/artifact"
)

// withOnly hides the AWS_* variables and files of the machine, and sets others.
func withOnly(t *testing.T, profiles string, variables map[string]string) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	file := filepath.Join(t.TempDir(), "credentials")
	if err := os.WriteFile(file, []byte(profiles), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
	t.Setenv("AWS_CONFIG_FILE", file+".absent")
	for name, value := range variables {
		t.Setenv(name, value)
	}
}

func TestAMissingKeyIsNotAskedOfAMetadataService(t *testing.T) {
	roles := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was asked for", r.URL) }))
	defer roles.Close()
	// The library's provider for roles would ask this address in place of the cloud's.
	withOnly(t, "[default]\nregion = eu-west-1\n", map[string]string{"AWS_CONTAINER_CREDENTIALS_FULL_URI": roles.URL, "AWS_ENDPOINT_URL": roles.URL})
	if _, err := FromEnvironment("s3://pictures"); err == nil || !strings.Contains(err.Error(), "needs a key") {
		t.Errorf("got %v", err)
	}
}

func TestAKeyIsReadAsPeopleSaveIt(t *testing.T) {
	want := artifact.BucketAccess{URL: "s3://pictures", Endpoint: "http://127.0.0.1:9000", KeyID: "ann", SecretKey: "a/b+c"}
	const profiles = "\ufeff[qa]\r\naws_access_key_id = ann\r\naws_secret_access_key = a/b+c\r\n"
	for _, variables := range []map[string]string{
		{"AWS_ENDPOINT_URL": want.Endpoint + "\r", "AWS_ACCESS_KEY_ID": "ann\n", "AWS_SECRET_ACCESS_KEY": "a/b+c\r\n"},
		{"AWS_ENDPOINT_URL": want.Endpoint, "AWS_PROFILE": "qa"},
	} {
		withOnly(t, profiles, variables)
		if got, err := FromEnvironment(want.URL); err != nil || got != want {
			t.Errorf("%q gave %+v, %v", variables, got, err)
		}
	}
}
