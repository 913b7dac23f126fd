package storage

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// credentialsTimeout bounds the search for credentials, whose last step asks the machine's metadata service.
const credentialsTimeout = 20 * time.Second

// s3Account is the caller's own AWS configuration.
type s3Account struct {
	once   sync.Once
	client *s3.Client
	err    error

	signIn    sync.Once
	signInErr error
}

func (a *s3Account) load(ctx context.Context) (*s3.Client, error) {
	a.once.Do(func() {
		var loaded aws.Config
		if loaded, a.err = config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithLogger(logging.Nop{})); a.err != nil {
			return
		}
		a.client = s3.NewFromConfig(loaded, func(o *s3.Options) {
			// With a path-style address, a bucket's name is no part of the caller's host name.
			o.UsePathStyle = o.BaseEndpoint != nil
			o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
			var trust *tls.Config // that of AWS_CA_BUNDLE
			if own, ok := o.HTTPClient.(*awshttp.BuildableClient); ok {
				trust = own.GetTransport().TLSClientConfig
			}
			o.HTTPClient = newClient(trust)
		})
	})
	return a.client, a.err
}

func (a *s3Account) bucket(ctx context.Context, name string) (bucket, error) {
	client, err := a.load(ctx)
	if err != nil {
		return nil, reach.Unanswered(err)
	}
	a.signIn.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, credentialsTimeout)
		defer cancel()
		if _, err := client.Options().Credentials.Retrieve(ctx); err != nil {
			a.signInErr = reach.Unanswered(errors.New("no working AWS credentials were found; `aws sts get-caller-identity` says why"))
		}
	})
	return &s3Bucket{client: client, name: name}, a.signInErr
}

type s3Bucket struct {
	client *s3.Client
	name   string
	// region is set once AWS has said that the bucket is in another than the caller's.
	region atomic.Pointer[string]
}

// call makes a request, and once more if the answer names the bucket's region.
func call[In, Out any](ctx context.Context, b *s3Bucket, request func(context.Context, In, ...func(*s3.Options)) (Out, error), in In) (Out, error) {
	inRegion := func(o *s3.Options) {
		if region := b.region.Load(); region != nil {
			o.Region = *region
		}
	}
	out, err := request(ctx, in, inRegion)
	if answer, ok := errors.AsType[*awshttp.ResponseError](err); ok && (answer.HTTPStatusCode() == http.StatusMovedPermanently || answer.HTTPStatusCode() == http.StatusBadRequest) {
		if region := answer.Response.Header.Get("X-Amz-Bucket-Region"); region != "" {
			b.region.Store(&region)
			out, err = request(ctx, in, inRegion)
		}
	}
	return out, s3Error(err)
}

func s3Error(err error) error {
	if err == nil {
		return nil
	}
	answer, responded := errors.AsType[*awshttp.ResponseError](err)
	api, coded := errors.AsType[smithy.APIError](err)
	switch {
	case !responded || !coded:
		return fmt.Errorf("cannot reach S3: %w", reach.Cause(err))
	case api.ErrorCode() == "NoSuchBucket":
		return ErrNoBucket
	// The answer to HEAD has no body. Its request id shows that it is S3's, and not that of a proxy in the way.
	case api.ErrorCode() == "NoSuchKey" || (api.ErrorCode() == "NotFound" && answer.ServiceRequestID() != ""):
		return errNoFile
	}
	return answered("S3", answer.HTTPStatusCode(), api.ErrorCode())
}

func (b *s3Bucket) stat(ctx context.Context, key string) (Entry, error) {
	out, err := call(ctx, b, b.client.HeadObject, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Name: path.Base(key), Size: aws.ToInt64(out.ContentLength), Modified: aws.ToTime(out.LastModified)}
	// A restored copy can be read, while the object keeps its class.
	restored := strings.Contains(aws.ToString(out.Restore), `ongoing-request="false"`)
	entry.Archived = truth.Of((isArchiveClass(out.StorageClass) || out.ArchiveStatus != "") && !restored)
	return entry, nil
}

// isArchiveClass leaves out Glacier Instant Retrieval, which is read like any other class.
func isArchiveClass(class types.StorageClass) bool {
	return class == types.StorageClassGlacier || class == types.StorageClassDeepArchive
}

func (b *s3Bucket) open(ctx context.Context, key string, size int64) (io.ReadSeekCloser, error) {
	return &object{ctx: ctx, size: size, from: func(offset int64) (io.ReadCloser, error) {
		out, err := call(ctx, b, b.client.GetObject, &s3.GetObjectInput{Bucket: &b.name, Key: &key, Range: new(rangeFrom(offset))})
		if err != nil {
			return nil, err
		}
		return out.Body, nil
	}}, nil
}

func (b *s3Bucket) list(ctx context.Context, dir string, yield func(Entry) bool) error {
	prefix := prefixOf(dir)
	in := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix, Delimiter: new("/")}
	for {
		page, err := call(ctx, b, b.client.ListObjectsV2, in)
		if err != nil {
			return err
		}
		for _, below := range page.CommonPrefixes {
			if entry, ok := listed(prefix, aws.ToString(below.Prefix)); ok && !yield(entry) {
				return nil
			}
		}
		for _, file := range page.Contents {
			entry, ok := listed(prefix, aws.ToString(file.Key))
			if class := types.StorageClass(file.StorageClass); isArchiveClass(class) || class == types.StorageClassIntelligentTiering {
				entry.Archived = truth.Maybe
			}
			if entry.Size, entry.Modified = aws.ToInt64(file.Size), aws.ToTime(file.LastModified); ok && !yield(entry) {
				return nil
			}
		}
		if in.ContinuationToken = page.NextContinuationToken; !aws.ToBool(page.IsTruncated) || in.ContinuationToken == nil {
			return nil
		}
	}
}
