package history

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

func runRecipes(t *testing.T, cp *controlplane.ControlPlane) {
	page, err := os.ReadFile(controlplane.Path("docs", "recipes.md"))
	require.NoError(t, err)
	example, err := os.ReadFile(controlplane.Path("examples", "application.yaml"))
	require.NoError(t, err)
	kubectl, err := controlplane.Tool("kubectl")
	require.NoError(t, err)

	for _, recipe := range strings.Split(string(page), "\n## ")[1:] {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			namespace := cp.Namespace(t)
			orders := cp.Put(t.Context(), controlplane.Manifest(t, namespace, string(example))).Must(t)
			blocks := shellBlock.FindAllStringSubmatch(recipe, -1)
			require.NotEmpty(t, blocks)
			for _, block := range blocks {
				require.NoError(t, cp.MarkStable(t.Context(), orders))
				script := `kubectl() { "$0" --namespace ` + namespace + ` "$@"; }` + "\n" + block[1]
				cmd := exec.CommandContext(t.Context(), "bash", "-euc", script, kubectl)
				cmd.Dir, cmd.Env = t.TempDir(), cp.Environ()
				controlplane.Run(cmd).Must(t)
			}
		})
	}
}
