package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

// azureHost matches only the hosts that Microsoft runs. A token for one account is good for all of the caller's.
var azureHost = lazy.Regexp(`^[a-z0-9]{3,24}\.(blob|dfs)\.core\.windows\.net$`)

// azureAccount is the caller's own Azure sign-in.
type azureAccount struct {
	once   sync.Once
	signIn azcore.TokenCredential
	err    error
}

// bucket uses a connection string, key or SAS token only for the account that it belongs to.
func (a *azureAccount) bucket(ctx context.Context, host, name string) (bucket, error) {
	account, _, _ := strings.Cut(host, ".")
	options := &container.ClientOptions{ClientOptions: azcore.ClientOptions{Transport: newClient(nil), Retry: policy.RetryOptions{MaxRetries: 2}}}
	address := "https://" + account + ".blob.core.windows.net/" + name
	connection, key, sas := os.Getenv("AZURE_STORAGE_CONNECTION_STRING"), os.Getenv("AZURE_STORAGE_KEY"), os.Getenv("AZURE_STORAGE_SAS_TOKEN")
	named := account == os.Getenv("AZURE_STORAGE_ACCOUNT")

	var client *container.Client
	var err error
	switch {
	case connectsTo(connection, account):
		client, err = container.NewClientFromConnectionString(connection, name, options)
	case !azureHost().MatchString(host):
		return nil, errors.New("the path's host is not an account under core.windows.net, and gets no credentials; name it in AZURE_STORAGE_CONNECTION_STRING")
	case named && key != "":
		client, err = container.NewClientFromConnectionString("AccountName="+account+";AccountKey="+key, name, options)
	case named && sas != "":
		client, err = container.NewClientWithNoCredential(address+"?"+strings.TrimPrefix(sas, "?"), options)
	default:
		if a.once.Do(func() { a.signIn, a.err = azureSignIn(ctx) }); a.err != nil {
			return nil, a.err
		}
		client, err = container.NewClient(address, a.signIn, options)
	}
	if err != nil {
		return nil, reach.Unanswered(errors.New("the Azure connection string or key is malformed"))
	}
	return azureContainer{client}, nil
}

func connectsTo(connection, account string) bool {
	for part := range strings.SplitSeq(connection, ";") {
		if part == "AccountName="+account || strings.HasPrefix(part, "BlobEndpoint=https://"+account+".") {
			return account != ""
		}
	}
	return false
}

func azureSignIn(ctx context.Context) (azcore.TokenCredential, error) {
	ctx, cancel := context.WithTimeout(ctx, credentialsTimeout)
	defer cancel()
	signIn, err := azidentity.NewDefaultAzureCredential(nil)
	if err == nil {
		_, err = signIn.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{"https://storage.azure.com/.default"}})
	}
	if err != nil {
		return nil, reach.Unanswered(errors.New("no working Azure credentials were found; run `az login`, or set AZURE_STORAGE_ACCOUNT and AZURE_STORAGE_KEY"))
	}
	return signIn, nil
}

type azureContainer struct{ client *container.Client }

func azureError(err error) error {
	switch answer, responded := errors.AsType[*azcore.ResponseError](err); {
	case !responded:
		return fmt.Errorf("cannot reach Azure: %w", reach.Cause(err))
	case bloberror.HasCode(err, bloberror.ContainerNotFound):
		return ErrNoBucket
	case bloberror.HasCode(err, bloberror.BlobNotFound):
		return errNoFile
	default:
		return answered("Azure", answer.StatusCode, answer.ErrorCode)
	}
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func (c azureContainer) stat(ctx context.Context, key string) (Entry, error) {
	out, err := c.client.NewBlobClient(key).GetProperties(ctx, nil)
	if err != nil {
		return Entry{}, azureError(err)
	}
	archived := truth.Of(blob.AccessTier(valueOf(out.AccessTier)) == blob.AccessTierArchive)
	return Entry{Name: path.Base(key), Size: valueOf(out.ContentLength), Modified: valueOf(out.LastModified), Archived: archived}, nil
}

func (c azureContainer) open(ctx context.Context, key string, size int64) (io.ReadSeekCloser, error) {
	return &object{ctx: ctx, size: size, from: func(offset int64) (io.ReadCloser, error) {
		out, err := c.client.NewBlobClient(key).DownloadStream(ctx, &blob.DownloadStreamOptions{Range: blob.HTTPRange{Offset: offset}})
		if err != nil {
			return nil, azureError(err)
		}
		return out.Body, nil
	}}, nil
}

func (c azureContainer) list(ctx context.Context, dir string, yield func(Entry) bool) error {
	prefix := prefixOf(dir)
	for pages := c.client.NewListBlobsHierarchyPager("/", &container.ListBlobsHierarchyOptions{Prefix: &prefix}); pages.More(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return azureError(err)
		}
		segment := valueOf(page.Segment)
		for _, below := range segment.BlobPrefixes {
			if entry, ok := listed(prefix, valueOf(below.Name)); ok && !yield(entry) {
				return nil
			}
		}
		for _, file := range segment.BlobItems {
			entry, ok := listed(prefix, valueOf(file.Name))
			properties := valueOf(file.Properties)
			entry.Archived = truth.Of(valueOf(properties.AccessTier) == blob.AccessTierArchive)
			if entry.Size, entry.Modified = valueOf(properties.ContentLength), valueOf(properties.LastModified); ok && !yield(entry) {
				return nil
			}
		}
	}
	return nil
}
