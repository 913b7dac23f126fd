package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
)

// gcsEmulator is the variable by which Google's own clients go to another server, without credentials.
const gcsEmulator = "STORAGE_EMULATOR_HOST"

// gcsAccount is the caller's application default credentials. The three requests are made by hand,
// because Google's client library adds milliseconds to the start of every command.
type gcsAccount struct {
	once     sync.Once
	client   *http.Client
	endpoint string
	err      error
}

func (a *gcsAccount) bucket(ctx context.Context, name string) (bucket, error) {
	a.once.Do(func() {
		a.client, a.endpoint = newClient(nil), os.Getenv(gcsEmulator)
		if a.endpoint != "" {
			if !strings.Contains(a.endpoint, "://") {
				a.endpoint = "http://" + a.endpoint
			}
			return
		}
		ctx := context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Timeout: credentialsTimeout})
		tokens, err := google.DefaultTokenSource(ctx, "https://www.googleapis.com/auth/devstorage.read_only")
		if err == nil {
			_, err = tokens.Token()
		}
		if err != nil {
			a.err = reach.Unanswered(errors.New("no working Google credentials were found; `gcloud auth application-default print-access-token` says why"))
		}
		a.client.Transport, a.endpoint = &oauth2.Transport{Source: tokens, Base: a.client.Transport}, "https://storage.googleapis.com"
	})
	return gcsBucket{client: a.client, objects: strings.TrimRight(a.endpoint, "/") + "/storage/v1/b/" + name + "/o"}, a.err
}

type gcsBucket struct {
	client  *http.Client
	objects string
}

type gcsObject struct {
	Name    string    `json:"name"`
	Size    int64     `json:"size,string"`
	Updated time.Time `json:"updated"`
}

// get gives notFound for a 404 that has the API's own body.
func (b gcsBucket) get(ctx context.Context, rest string, offset int64, notFound error) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, b.objects+rest, nil)
	if err != nil {
		return nil, err
	}
	expected := http.StatusOK
	if offset > 0 {
		expected = http.StatusPartialContent
		request.Header.Set("Range", rangeFrom(offset))
	}
	response, err := b.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach GCS: %w", reach.Cause(err))
	}
	if response.StatusCode == expected {
		return response.Body, nil
	}
	var failure struct {
		Error struct {
			Code int `json:"code"`
		} `json:"error"`
	}
	if _ = decode(response.Body, &failure); failure.Error.Code == http.StatusNotFound {
		return nil, notFound
	}
	return nil, answered("GCS", response.StatusCode, http.StatusText(response.StatusCode))
}

func decode(body io.ReadCloser, into any) error {
	defer body.Close()
	return json.NewDecoder(io.LimitReader(body, 16<<20)).Decode(into)
}

func (b gcsBucket) stat(ctx context.Context, key string) (Entry, error) {
	body, err := b.get(ctx, "/"+url.PathEscape(key), 0, errNoFile)
	if err != nil {
		return Entry{}, err
	}
	var file gcsObject
	err = decode(body, &file)
	return Entry{Name: path.Base(key), Size: file.Size, Modified: file.Updated}, err
}

func (b gcsBucket) open(ctx context.Context, key string, size int64) (io.ReadSeekCloser, error) {
	return &object{ctx: ctx, size: size, from: func(offset int64) (io.ReadCloser, error) {
		return b.get(ctx, "/"+url.PathEscape(key)+"?alt=media", offset, errNoFile)
	}}, nil
}

func (b gcsBucket) list(ctx context.Context, dir string, yield func(Entry) bool) error {
	prefix := prefixOf(dir)
	query := url.Values{"prefix": {prefix}, "delimiter": {"/"}}
	for {
		body, err := b.get(ctx, "?"+query.Encode(), 0, ErrNoBucket)
		if err != nil {
			return err
		}
		var page struct {
			Prefixes []string    `json:"prefixes"`
			Items    []gcsObject `json:"items"`
			Next     string      `json:"nextPageToken"`
		}
		if err := decode(body, &page); err != nil {
			return err
		}
		for _, below := range page.Prefixes {
			if entry, ok := listed(prefix, below); ok && !yield(entry) {
				return nil
			}
		}
		for _, file := range page.Items {
			entry, ok := listed(prefix, file.Name)
			if entry.Size, entry.Modified = file.Size, file.Updated; ok && !yield(entry) {
				return nil
			}
		}
		if page.Next == "" {
			return nil
		}
		query.Set("pageToken", page.Next)
	}
}
