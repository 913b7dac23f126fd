package cli_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/images"
)

func TestAClosedTerminalOrPipeLeavesNoTemporaryFile(t *testing.T) {
	binary, err := controlplane.Binary("flink-guard")
	require.NoError(t, err)
	image := images.Flink(t, "1.20.1")
	layers, err := image.Layers()
	require.NoError(t, err)
	digest, err := layers[0].Digest()
	require.NoError(t, err)

	for name, hangUp := range map[string]bool{"terminal": true, "pipe": false} {
		t.Run(name, func(t *testing.T) {
			downloading, inner := make(chan struct{}, 8), registry.New(registry.Logger(log.New(io.Discard, "", 0)))
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if hangUp && r.Method == http.MethodGet && strings.HasSuffix(r.URL.Path, digest.Hex) {
					downloading <- struct{}{}
					<-r.Context().Done()
					return
				}
				inner.ServeHTTP(w, r)
			}))
			defer server.Close()
			reference, temporary := images.Push(t, server.Listener.Addr().String()+"/orders:1", image), t.TempDir()

			cmd := exec.CommandContext(t.Context(), binary, "preflight", "--no-storage", "-")
			cmd.Env = []string{"TMPDIR=" + temporary, "DOCKER_CONFIG=" + t.TempDir()} // with no home, layers are temporary files
			cmd.Stdin = strings.NewReader(orders(t, "shop", "image: ", "image: "+reference+" # "))
			out, err := cmd.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, out.Close())
			require.NoError(t, cmd.Start())
			if hangUp {
				<-downloading
				require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
			}
			require.EqualError(t, cmd.Wait(), "exit status 2")
			left, err := os.ReadDir(temporary)
			require.NoError(t, err)
			assert.Empty(t, left)
		})
	}
}
