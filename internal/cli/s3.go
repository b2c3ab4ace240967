package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize/english"

	"approxima/internal/artifact"
	"approxima/internal/artifact/bucket"
)

const (
	s3Usage = "keep pictures and logs in a bucket, at a `URL` such as s3://BUCKET/PREFIX, with the key in AWS_* variables"
	// A command waits at its end for uploadTime, or until no upload has ended for stallTime.
	uploadTime, stallTime = time.Minute, 5 * time.Second
)

func (p *program) bucketAccess(address string) (artifact.BucketAccess, error) {
	access, err := bucket.FromEnvironment(address)
	p.redactor.Add("AWS_SECRET_ACCESS_KEY", access.SecretKey)
	p.redactor.Add("AWS_SESSION_TOKEN", access.SessionToken)
	return access, err
}

// joinBucket returns nil without an address.
func (p *program) joinBucket(ctx context.Context, folder, address string) (*bucket.Bucket, error) {
	if address == "" {
		if used := bucket.Used(artifactsPath(folder)); used != "" {
			p.warn(fmt.Sprintf("this data folder keeps pictures and logs in %s. Without --s3 those are out of reach, and new ones stay on disk", used))
		}
		return nil, nil
	}
	access, err := p.bucketAccess(address)
	if err != nil {
		return nil, err
	}
	return bucket.Join(ctx, artifactsPath(folder), access, p.warn)
}

// openDataWithBucket is for a command that writes, reads or removes artifacts.
func (p *program) openDataWithBucket(ctx context.Context, folder, address string) (dataFolder, error) {
	data, err := openData(ctx, folder)
	if err != nil {
		return dataFolder{}, err
	}
	if err := p.back(ctx, data, address); err != nil {
		return dataFolder{}, errors.Join(err, data.close())
	}
	return data, nil
}

func (p *program) back(ctx context.Context, data dataFolder, address string) error {
	remote, err := p.joinBucket(ctx, data.path, address)
	if remote == nil || err != nil {
		return err
	}
	return data.artifacts.Back(remote, artifact.Backing{Linger: true})
}

// awaitUploads says what is left once patience runs out, or the bucket takes nothing.
func (p *program) awaitUploads(artifacts *artifact.Folder, patience time.Duration) {
	for start, before := time.Now(), math.MaxInt; artifacts.HasBucket(); {
		ctx, cancel := context.WithTimeout(context.Background(), stallTime)
		left := artifacts.Await(ctx, "")
		cancel()
		fault := artifacts.UploadFault()
		if left == 0 {
			return
		}
		if left >= before || fault != nil && before == math.MaxInt || time.Since(start) > patience {
			message := english.Plural(left, "picture or log is", "pictures and logs are") + " still on disk, for the next run or serve with this --data and --s3 to upload"
			if fault != nil {
				message += ": " + fault.Error()
			}
			p.warn(message)
			return
		}
		before = left
	}
}

// searchBucket finds for a merge what the shards have uploaded. It is nil without an address.
func (p *program) searchBucket(ctx context.Context, address string) (*bucket.Search, error) {
	if address == "" {
		return nil, nil
	}
	access, err := p.bucketAccess(address)
	if err != nil {
		return nil, err
	}
	return bucket.NewSearch(ctx, access)
}
