//go:build services && unix

package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
)

// uploaded waits for an artifact, which lies in a folder of the server's under the prefix.
func (f *farm) uploaded(bucket *minio.Client, key string) (content []byte) {
	f.Helper()
	f.eventually(key+" in the bucket", func() bool {
		for listed := range bucket.ListObjectsIter(f.Context(), "pictures", minio.ListObjectsOptions{Prefix: "ci/", Recursive: true}) {
			if !strings.HasSuffix(listed.Key, "/"+key) {
				continue
			}
			if object, err := bucket.GetObject(f.Context(), "pictures", listed.Key, minio.GetObjectOptions{}); err == nil {
				content, _ = io.ReadAll(object)
				_ = object.Close()
			}
		}
		return len(content) > 0
	})
	return content
}

func TestServiceWorkersUploadToTheBucketThemselves(t *testing.T) {
	f := newFarm(t)
	heard, s3 := f.overhear(), newSeaweed(f.machine)
	f.variables = s3.key()
	f.startServer("--s3", "s3://pictures/ci")
	f.startWorker("uploader")
	result := f.ends(f.order("lamp"), "passed")

	f.uploaded(s3.client, result.Get("network_log").Str)
	picture := f.uploaded(s3.client, result.Get("steps.0.evidence.0.picture").Str)
	f.hasPictures(result)
	if reveals(heard(), string(picture[:300])) || reveals(f.contents("served"), string(picture[:300])) {
		t.Error("the picture went by way of the server")
	}
	if reveals(append(heard(), f.contents("jetstream")...), seaweedSecret) {
		t.Error("the bucket's key can be read in NATS")
	}
}
