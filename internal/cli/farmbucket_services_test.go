//go:build services && unix

package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const bucketSecret = "bucket-secret-66021"

// startBucket makes the bucket "pictures", and gives its key to the server only.
func (f *farm) startBucket() *minio.Client {
	port := f.unusedPort()
	f.variables = []string{"AWS_ACCESS_KEY_ID=tester", "AWS_SECRET_ACCESS_KEY=" + bucketSecret, "AWS_ENDPOINT_URL=http://127.0.0.1:" + port}
	arguments := []string{"server", "-dir=" + f.TempDir(), "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-volume.max=0", "-master.volumeSizeLimitMB=16",
		"-master.telemetry=false", "-s3", "-s3.port=" + port, "-s3.port.iceberg=0"}
	for _, name := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		arguments = append(arguments, "-"+name+"="+f.unusedPort())
	}
	f.service("weed", arguments...)
	client, err := minio.New("127.0.0.1:"+port, &minio.Options{Creds: credentials.NewStaticV4("tester", bucketSecret, ""), MaxRetries: 1})
	if err != nil {
		f.Fatal(err)
	}
	f.eventually("the bucket", func() bool { return client.MakeBucket(f.Context(), "pictures", minio.MakeBucketOptions{}) == nil })
	return client
}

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
	heard, bucket := f.overhear(), f.startBucket()
	f.startServer("--s3", "s3://pictures/ci")
	f.startWorker("uploader")
	result := f.ends(f.order("lamp"), "passed")

	f.uploaded(bucket, result.Get("network_log").Str)
	picture := f.uploaded(bucket, result.Get("steps.0.evidence.0.picture").Str)
	f.hasPictures(result)
	if reveals(heard(), string(picture[:300])) || reveals(f.contents("served"), string(picture[:300])) {
		t.Error("the picture went by way of the server")
	}
	if reveals(append(heard(), f.contents("jetstream")...), bucketSecret) {
		t.Error("the bucket's key can be read in NATS")
	}
}
