//go:build emulators

package preflight

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/storage"
	"github.com/flink-guard/flink-guard/test/controlplane"
)

func TestGCS(t *testing.T) {
	ports, err := controlplane.FreePorts(1)
	require.NoError(t, err)
	address := "127.0.0.1:" + ports[0]
	require.NoError(t, start(answers(address), "fake-gcs-server", "-scheme=http", "-host=127.0.0.1", "-port="+ports[0], "-backend=memory"))
	t.Setenv("STORAGE_EMULATOR_HOST", address)
	post := func(path, content string) {
		response, err := http.Post("http://"+address+path, "application/json", strings.NewReader(content))
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusOK, response.StatusCode)
	}
	post("/storage/v1/b", `{"name": "state"}`)
	testStore(t, "gs://state", "gs://nowhere", func(key, content string) {
		post("/upload/storage/v1/b/state/o?uploadType=media&name="+url.QueryEscape(key), content)
	})
}

func TestAzure(t *testing.T) {
	ports, err := controlplane.FreePorts(1)
	require.NoError(t, err)
	port, key := ports[0], base64.StdEncoding.EncodeToString([]byte("key"))
	t.Setenv("AZURITE_ACCOUNTS", "acct:"+key)
	require.NoError(t, start(answers("127.0.0.1:"+port), "azurite-blob",
		"--blobHost", "127.0.0.1", "--blobPort", port, "--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent"))
	connection := "AccountName=acct;AccountKey=" + key + ";BlobEndpoint=http://127.0.0.1:" + port + "/acct"
	t.Setenv("AZURE_STORAGE_CONNECTION_STRING", connection)
	client, err := azblob.NewClientFromConnectionString(connection, nil)
	require.NoError(t, err)
	_, err = client.CreateContainer(t.Context(), "state", nil)
	require.NoError(t, err)
	testStore(t, "abfss://state@acct.dfs.core.windows.net", "wasbs://nowhere@acct.blob.core.windows.net", func(key, content string) {
		_, err := client.UploadBuffer(t.Context(), "state", key, []byte(content), nil)
		require.NoError(t, err)
	})

	_, err = client.ServiceClient().NewContainerClient("state").NewBlobClient("store/many/7").SetTier(t.Context(), blob.AccessTierArchive, nil)
	require.NoError(t, err)
	_, err = storage.New().Open(t.Context(), "abfss://state@acct.dfs.core.windows.net/store/many/7")
	require.ErrorIs(t, err, storage.ErrArchived)
}
