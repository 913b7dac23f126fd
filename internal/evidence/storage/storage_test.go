package storage

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
)

func TestAPathChoosesOnlyABucketAndAKey(t *testing.T) {
	for path, want := range map[string]struct {
		where place
		key   string
	}{
		"S3A://b//x/../y/":                       {place{store: storeS3, bucket: "b"}, "y"},
		"s3p://b/a%20b?endpoint=http://host#c":   {place{store: storeS3, bucket: "b"}, "a%20b?endpoint=http:/host#c"},
		"gs://b/../../other":                     {place{store: storeGCS, bucket: "b"}, "other"},
		"abfss://c@acct.dfs.core.windows.net/sp": {place{storeAzure, "acct.dfs.core.windows.net", "c"}, "sp"},
		"file:/a/b":                              {key: "/a/b"},
		"file:///":                               {key: "/"},
		"relative/a:b":                           {key: "relative/a:b"},
		"//a/b":                                  {key: "/a/b"},
	} {
		where, key, err := parse(path)
		require.NoError(t, err, path)
		assert.Equal(t, want.where, where, path)
		assert.Equal(t, want.key, key, path)
	}
	for _, path := range []string{
		"s3://b?endpoint=host/x", "s3://id:hunter2@b/x", "s3://host:9000/x", "s3://arn:aws:s3:r:1:accesspoint/x", "s3:///x", "gs://../x", "hdfs://nn/x", "file://host/x",
	} {
		_, _, err := parse(path)
		require.Error(t, err, path)
		assert.NotErrorIs(t, err, fs.ErrNotExist)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestALocalPathIsAbsentOnlyIfTheFolderAboveIsThere(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "empty"), 0o700))
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "sp"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sp", Metadata), []byte("x"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sp", "renamed"), []byte("x"), 0o600))
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for path, want := range map[string]error{
		"sp": nil, "sp/": nil, "sp/_metadata": nil, "sp/renamed": nil,
		"empty": fs.ErrNotExist, "gone": fs.ErrNotExist, "gone/_metadata": fs.ErrNotExist, "volume/sp": ErrElsewhere,
	} {
		file, err := New().OpenSnapshot(t.Context(), "file://"+dir+"/"+path)
		if assert.ErrorIs(t, err, want, path) && err == nil {
			assert.Equal(t, "file://"+dir+"/sp", Dir(file.Path))
			assert.NoError(t, file.Close())
		}
	}
	_, err := New().OpenSnapshot(t.Context(), "file:///savepoint-on-a-volume")
	assert.ErrorIs(t, err, ErrElsewhere)
	_, err = New().OpenSnapshot(t.Context(), dir+"/pipe")
	assert.ErrorContains(t, err, "not a regular file")
}

// fakeAWS gives the caller credentials, and keeps the SDK from looking for others.
func fakeAWS(t *testing.T, endpoint string) {
	t.Helper()
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_EC2_METADATA_DISABLED": "true", "AWS_MAX_ATTEMPTS": "1", "AWS_PROFILE": "",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_ENDPOINT_URL": "", "AWS_ENDPOINT_URL_S3": endpoint, "AWS_REGION": "us-east-1",
	} {
		t.Setenv(name, value)
	}
}

func TestARefusalOrAProxysAnswerIsNoAbsence(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound, http.StatusFound, http.StatusTemporaryRedirect} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", elsewhere.URL)
			w.WriteHeader(status)
		}))
		fakeAWS(t, server.URL)
		t.Setenv(gcsEmulator, server.URL)
		t.Setenv("AZURE_STORAGE_CONNECTION_STRING", "AccountName=acct;AccountKey=a2V5;BlobEndpoint="+server.URL)
		for _, path := range []string{"s3://b/sp", "gs://b/sp", "wasbs://c@acct.blob.core.windows.net/sp"} {
			_, _, err := New().FindSnapshot(t.Context(), path)
			require.Error(t, err)
			assert.NotErrorIs(t, err, fs.ErrNotExist, "%s, %d", path, status)
			err = New().Reach(t.Context(), path)
			require.Error(t, err)
			assert.NotErrorIs(t, err, fs.ErrNotExist, "%s, %d", path, status)
		}
		server.Close()
	}
}

func TestABucketInAnotherRegionIsFound(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/") {
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
			w.WriteHeader(http.StatusMovedPermanently)
		}
	}))
	defer server.Close()
	fakeAWS(t, server.URL)
	_, err := New().Stat(t.Context(), "s3://b/file")
	assert.NoError(t, err)
}

func TestTheCallersEndpointIsHeldAgainstTheJobs(t *testing.T) {
	const aws, local = "s3.eu-west-1.amazonaws.com", "http://127.0.0.1:9000"
	t.Setenv(gcsEmulator, "")
	for _, c := range []struct {
		callers, jobs string
		same          bool
		fails         string
	}{
		{"", "", true, ""},
		{"", aws, true, ""},
		{"https://" + aws, "", true, ""},
		{local, "127.0.0.1:9000", true, ""},
		{local, "http://minio:9000", false, ""},
		{local, "", false, ""},
		{local, aws, false, "unset AWS_ENDPOINT_URL_S3"},
		{"https://" + aws, "http://minio:9000", false, "; set AWS_ENDPOINT_URL_S3"},
		{"", "s3.amazonaws.com.example", false, "; set AWS_ENDPOINT_URL_S3"},
		{"", "https://example/.amazonaws.com", false, "; set AWS_ENDPOINT_URL_S3"},
		{"", "${ENDPOINT}", false, "; set AWS_ENDPOINT_URL_S3"},
	} {
		fakeAWS(t, c.callers)
		same, err := New().CheckEndpoint(t.Context(), "s3://b/x", c.jobs)
		if assert.Equal(t, c.same, same, c); c.fails == "" {
			assert.NoError(t, err, c)
		} else {
			assert.ErrorContains(t, err, c.fails, c)
		}
	}
	_, err := New().CheckEndpoint(t.Context(), "gs://b/x", "http://gcs:4443")
	assert.ErrorContains(t, err, gcsEmulator)
}

// No S3 server that runs on one machine can restore from an archive, so these are AWS's documented headers.
func TestAnArchivedFileCannotBeReadUntilItIsRestored(t *testing.T) {
	const class, restore = "X-Amz-Storage-Class", "X-Amz-Restore"
	for _, c := range []struct {
		headers map[string]string
		want    truth.Value
	}{
		{nil, truth.No},
		{map[string]string{class: "GLACIER_IR"}, truth.No},
		{map[string]string{class: "INTELLIGENT_TIERING"}, truth.No},
		{map[string]string{class: "INTELLIGENT_TIERING", "X-Amz-Archive-Status": "ARCHIVE_ACCESS"}, truth.Yes},
		{map[string]string{class: "DEEP_ARCHIVE"}, truth.Yes},
		{map[string]string{class: "GLACIER", restore: `ongoing-request="true"`}, truth.Yes},
		{map[string]string{class: "GLACIER", restore: `ongoing-request="false", expiry-date="Fri, 21 Dec 2040 00:00:00 GMT"`}, truth.No},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for name, value := range c.headers {
				w.Header().Set(name, value)
			}
		}))
		fakeAWS(t, server.URL)
		entry, err := New().Stat(t.Context(), "s3://b/file")
		require.NoError(t, err)
		assert.Equal(t, c.want, entry.Archived, c.headers)
		server.Close()
	}
}

func TestAzureCredentialsStayWithTheirAccount(t *testing.T) {
	t.Setenv("AZURE_STORAGE_CONNECTION_STRING", "")
	t.Setenv("AZURE_STORAGE_KEY", "")
	t.Setenv("AZURE_STORAGE_ACCOUNT", "mine")
	t.Setenv("AZURE_STORAGE_SAS_TOKEN", "?sig=secret")
	account := &azureAccount{}
	account.once.Do(func() { account.err = assert.AnError }) // keeps the SDK from looking for a sign-in

	mine, err := account.bucket(t.Context(), "mine.dfs.core.windows.net", "c")
	require.NoError(t, err)
	assert.Equal(t, "https://mine.blob.core.windows.net/c?sig=secret", mine.(azureContainer).client.URL())
	_, err = account.bucket(t.Context(), "theirs.blob.core.windows.net", "c")
	assert.ErrorIs(t, err, assert.AnError)
	for _, host := range []string{"mine.example", "mine.blob.core.windows.net.example", "mine.blob.core.windows.net:1@example", "example#.blob.core.windows.net", ""} {
		_, err = account.bucket(t.Context(), host, "c")
		assert.ErrorContains(t, err, "gets no credentials", host)
	}
}

func TestSeekingFarSkipsTheDownload(t *testing.T) {
	content := strings.Repeat("0123456789", worthSkipping/5)
	var requests []int64
	file := &object{ctx: t.Context(), size: int64(len(content)) + 1, from: func(offset int64) (io.ReadCloser, error) {
		requests = append(requests, offset)
		return io.NopCloser(strings.NewReader(content[offset:])), nil
	}}
	for _, at := range []int64{0, 1003, worthSkipping + 2000, 7} {
		_, err := file.Seek(at, io.SeekStart)
		require.NoError(t, err)
		got := make([]byte, 4)
		_, err = io.ReadFull(file, got)
		require.NoError(t, err)
		assert.Equal(t, content[at:at+4], string(got))
	}
	assert.Equal(t, []int64{0, worthSkipping + 2000, 7}, requests)
	_, err := io.Copy(io.Discard, file)
	assert.ErrorIs(t, err, errBrokeOff)
}

func TestADownloadThatBreaksOffIsTakenUpAgain(t *testing.T) {
	const content = "0123456789"
	brokenAfter := func(n int64) io.Reader {
		return &object{ctx: t.Context(), size: int64(len(content)), from: func(offset int64) (io.ReadCloser, error) {
			return io.NopCloser(io.LimitReader(strings.NewReader(content[offset:]), n)), nil
		}}
	}
	read, err := io.ReadAll(brokenAfter(3))
	require.NoError(t, err)
	assert.Equal(t, content, string(read))

	_, err = io.ReadAll(brokenAfter(0))
	assert.True(t, reach.IsUnanswered(err), err)
	assert.NotErrorIs(t, err, io.ErrUnexpectedEOF, "that would pass for a damaged file")
}
