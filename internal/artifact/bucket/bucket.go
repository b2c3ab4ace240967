// Package bucket keeps artifacts in an S3-compatible bucket.
package bucket

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"approxima/internal/artifact"
)

const (
	amazon = "https://s3.amazonaws.com"
	// answerTime is how long a bucket may take to connect, and to begin its answer.
	answerTime = 5 * time.Second
	pageSize   = 1000
)

// Bucket is an artifact.Remote for the objects under one prefix.
type Bucket struct {
	client       *minio.Client
	access       artifact.BucketAccess
	name, prefix string
}

// Open sends no request, so that a worker can begin a run during an outage.
func Open(_ context.Context, access artifact.BucketAccess) (*Bucket, error) {
	name, prefix, err := split(access.URL)
	if err != nil {
		return nil, err
	}
	access.Endpoint = cmp.Or(access.Endpoint, amazon)
	endpoint, err := url.Parse(access.Endpoint)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" ||
		endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" || endpoint.RawQuery != "" {
		return nil, errors.New("the endpoint in AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL is not the address of a server. Write it like https://s3.example.com:9000, with no path or password")
	}
	transport, err := newTransport(access.Authorities)
	if err != nil {
		return nil, err
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(access.KeyID, access.SecretKey, access.SessionToken),
		Secure: endpoint.Scheme == "https", Region: access.Region, Transport: transport, MaxRetries: 2,
	})
	if err != nil {
		return nil, fmt.Errorf("the endpoint %s cannot be used: %w", access.Endpoint, err)
	}
	return &Bucket{client: client, access: access, name: name, prefix: prefix}, nil
}

// OpenFolder opens a worker's spool at directory, which uploads to the bucket.
func OpenFolder(ctx context.Context, directory string, access artifact.BucketAccess, warn func(string)) (*artifact.Folder, error) {
	remote, err := Open(ctx, access)
	if err != nil {
		return nil, err
	}
	folder, err := artifact.Open(directory)
	if err != nil {
		return nil, err
	}
	if err := folder.Back(remote, artifact.Backing{Warn: warn}); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

// split does not repeat the address, in which someone may have put a key. A prefix ends in a slash.
func split(address string) (name, prefix string, err error) {
	rest, isS3 := strings.CutPrefix(address, "s3://")
	name, prefix, _ = strings.Cut(strings.TrimRight(rest, "/"), "/")
	if !isS3 || s3utils.CheckValidBucketName(name) != nil || strings.Contains(name, ":") || strings.ContainsAny(rest, "@?#") ||
		prefix != "" && (!fs.ValidPath(prefix) || prefix == ".") {
		return "", "", errors.New("--s3 is not the address of a bucket. Write it like s3://BUCKET/PREFIX, with the server in AWS_ENDPOINT_URL and the key in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	if prefix != "" {
		prefix += "/"
	}
	return name, prefix, nil
}

func newTransport(authorities string) (*http.Transport, error) {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: answerTime}).DialContext,
		TLSHandshakeTimeout: answerTime, ResponseHeaderTimeout: answerTime,
		MaxIdleConnsPerHost: 32, IdleConnTimeout: 15 * time.Second, DisableCompression: true,
	}
	if authorities == "" {
		return transport, nil
	}
	trusted, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("read the system's certificates: %w", err)
	}
	if !trusted.AppendCertsFromPEM([]byte(authorities)) {
		return nil, errors.New("the file in AWS_CA_BUNDLE holds no certificate. Name one in PEM")
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: trusted, MinVersion: tls.VersionTLS12}
	return transport, nil
}

// Put stores content under key.
func (b *Bucket) Put(ctx context.Context, key string, content []byte) error {
	_, err := b.client.PutObject(ctx, b.name, b.prefix+key, bytes.NewReader(content), int64(len(content)), minio.PutObjectOptions{
		ContentType:      map[string]string{".jpg": "image/jpeg", ".jsonl": "application/jsonl"}[path.Ext(key)],
		DisableMultipart: true, SendContentMd5: true,
		// Some servers store the signatures of a streamed upload as if they were content.
		DisableContentSha256: true,
	})
	return b.explain("write to", err)
}

// Get returns what is stored under key.
func (b *Bucket) Get(ctx context.Context, key string) ([]byte, error) {
	body, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.prefix+key, minio.GetObjectOptions{})
	if err != nil {
		return nil, b.explain("read from", err)
	}
	defer func() { _ = body.Close() }()
	content, err := io.ReadAll(body)
	if err != nil {
		return nil, b.explain("read from", err)
	}
	return content, nil
}

// List gives a page of objects.
func (b *Bucket) List(ctx context.Context, prefix, after string) (objects []artifact.Object, more bool, err error) {
	options := minio.ListObjectsOptions{Prefix: b.prefix + prefix, Recursive: true, MaxKeys: pageSize}
	if after != "" {
		options.StartAfter = b.prefix + after
	}
	for found := range b.client.ListObjectsIter(ctx, b.name, options) {
		if found.Err != nil {
			return nil, false, b.explain("list", found.Err)
		}
		objects = append(objects, artifact.Object{Key: strings.TrimPrefix(found.Key, b.prefix), Bytes: found.Size, Written: found.LastModified})
		if len(objects) == pageSize {
			return objects, true, nil
		}
	}
	// A listing that is interrupted just ends, and must not pass for whole.
	return objects, false, b.explain("list", ctx.Err())
}

// Remove deletes objects, which need not be there.
func (b *Bucket) Remove(ctx context.Context, keys []string) error {
	objects := make(chan minio.ObjectInfo, len(keys))
	for _, key := range keys {
		objects <- minio.ObjectInfo{Key: b.prefix + key}
	}
	close(objects)
	var err error
	for failure := range b.client.RemoveObjects(ctx, b.name, objects, minio.RemoveObjectsOptions{}) {
		err = failure.Err
	}
	return b.explain("remove from", cmp.Or(err, ctx.Err()))
}
