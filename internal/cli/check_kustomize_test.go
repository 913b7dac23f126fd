package cli

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	patchHead   = "apiVersion: flink.apache.org/v1beta1\nkind: FlinkDeployment\nmetadata: {name: orders, namespace: shop}\nspec:\n"
	helmRelease = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: clicks}\n"
	onBase      = "resources: [../../base]\n"
	prodFile    = "overlays/prod/kustomization.yaml"
)

// overlays is a repository with a base that is not whole without them. Each name and text replaces a file.
func overlays(nameText ...string) files {
	f := files{
		".git/config":                     "token: hunter2",
		"base/kustomization.yaml":         "resources: [orders.yaml]",
		"base/orders.yaml":                edited(orders, "  flinkVersion: v1_20\n", ""),
		prodFile:                          onBase + "namespace: prod\npatches: [{path: patches/job.yaml}]\n",
		"overlays/prod/patches/job.yaml":  patchHead + "  flinkVersion: v1_20\n",
		"overlays/test/kustomization.yml": onBase + "namePrefix: test-\npatchesStrategicMerge: [job.yaml]\n",
		"overlays/test/job.yaml":          patchHead + "  flinkVersion: v1_20\n  job: {upgradeMode: stateless}\n",
	}
	for i := 0; i < len(nameText); i += 2 {
		f[nameText[i]] = nameText[i+1]
	}
	return f
}

func (f files) after(old files) files {
	both := maps.Clone(f)
	for name, text := range old {
		both[filepath.Join(".base", name)] = text
	}
	return both
}

func TestOverlaysAreJudgedAndNotTheirParts(t *testing.T) {
	for arguments, want := range map[string]string{
		".": "2 Flink resources: 2 admitted", "base overlays/prod": "1 Flink resource: 1 admitted", prodFile: "1 Flink resource: 1 admitted",
		"overlays/prod/patches/job.yaml": "1 Flink resource: 1 admitted", "overlays/prod/patches": "1 Flink resource: 1 admitted",
		"base": "flinkVersion: is missing",
	} {
		got := overlays().run(t, "check "+arguments)
		assert.Contains(t, got.stdout, want, arguments)
		assert.Empty(t, got.stderr, arguments)
	}
}

func TestAFindingPointsAtTheFileThatCausesIt(t *testing.T) {
	const tooSmall = "  taskManager:\n    resource: {memory: 100m}\n"
	prod := overlays()[prodFile]
	for want, input := range map[string]files{
		"overlays/prod/patches/job.yaml,line=7,": overlays("overlays/prod/patches/job.yaml", patchHead+"  flinkVersion: v1_20\n"+tooSmall),
		"base/orders.yaml,line=":                 overlays("base/orders.yaml", edited(orders, "memory: 4g", "memory: 100m")),
		prodFile + ",line=7,": overlays(prodFile, prod+"patchesJson6902:\n- target: {kind: FlinkDeployment, name: orders}\n  patch: |\n"+
			"    - {op: replace, path: /spec/taskManager/resource/memory, value: 100m}\n"),
	} {
		got := input.run(t, "check overlays/prod -o github")
		assert.Equal(t, 1, got.code, got.stderr)
		assert.Regexp(t, "::error file="+want+`.*title=memory-budget::FlinkDeployment "prod/orders" in prod`, got.stdout)
	}
}

func TestAChangeToAnOverlayIsComparedWithItsOldRendering(t *testing.T) {
	const compare = "check . --old .base -o json"
	old := overlays()
	assert.Contains(t, old.after(old).run(t, "check . --old .base").stdout, "0 of 2 Flink resources changed")

	stateless := overlays("overlays/prod/patches/job.yaml", old["overlays/test/job.yaml"])
	assert.Equal(t, []string{"stateless-downgrade"}, stateless.after(old).run(t, compare).rules(t, "deny"))

	whole := files{"kustomization.yaml": "resources: [orders.yaml]", "orders.yaml": orders}
	got := files{"kustomization.yaml": "resources: []", "orders.yaml": orders}.after(whole).run(t, compare)
	assert.True(t, got.results(t)[0].Removed, "a job that is taken off the list is deleted")
	assert.Contains(t, got.stderr, "orders.yaml: no kustomization lists this file")

	twin := overlays("overlays/dev/kustomization.yaml", old[prodFile], "overlays/dev/patches/job.yaml", old["overlays/test/job.yaml"])
	assert.Empty(t, twin.after(old).run(t, compare).rules(t, "deny"), "a new cluster's job of the same name has no past")
}

func TestWhatCannotBeRenderedIsNamedAndNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("something was fetched") }))
	defer server.Close()
	prod, url := overlays()[prodFile], server.URL+"/org/repo/x.yaml"
	for _, c := range []struct {
		input files
		code  int
		says  string
	}{
		{overlays(prodFile, edited(prod, "base]", "base, '"+url+"']")), 0, prodFile + `:1: "` + url + `" is a remote resource`},
		{overlays(prodFile, prod+"helmCharts: [{name: jobs}]"), 0, prodFile + `:4: "jobs" is a Helm chart`},
		{overlays(prodFile, prod+"generators: [sops.yaml]", "overlays/prod/sops.yaml", "{apiVersion: viaduct.ai/v1, kind: ksops}"), 0, "is a generator plugin"},
		{overlays("clicks.yaml", helmRelease), 0, `clicks.yaml:1: HelmRelease "clicks" is rendered elsewhere`},
		{overlays("t.yaml", "{apiVersion: example.com/v1, kind: Template, objects: [{apiVersion: flink.apache.org/v1beta1, spec: {}}]}"), 0, "Template"},
		{overlays("ha/kustomization.yaml", "kind: Component\nnamespace: a"), 0, "this component is used by none"},
		{overlays("web/kustomization.yaml", "resources: [a.yaml]", "web/a.yaml", "kind: Service"), 0, "in which no Flink resource is to be seen"},
		{overlays(prodFile, prod+"components: ['"+url+"']"), 2, "nothing is fetched"},
		{overlays(prodFile, edited(prod, "patches/job.yaml", "'"+url+"'")), 2, "nothing is fetched"},
		{overlays(prodFile, prod+"configMapGenerator: [{name: a, files: ['"+url+"']}]"), 2, "nothing is fetched"},
		{overlays(prodFile, prod+"configMapGenerator: [{name: a, files: [../../.git/config]}]"), 2, "no file of the repository"},
		{overlays(prodFile, prod+"configMapGenerator: [{name: a, files: ["+filepath.Join(testdata, "orders.yaml")+"]}]"), 2, "no file of the repository"},
		{overlays(prodFile, "resources: [gone.yaml]"), 2, "gone.yaml"},
		{overlays(prodFile, ""), 2, "is empty"},
		{overlays(prodFile, "resorces: []"), 2, `unknown field "resorces"`},
		{overlays("overlays/prod/patches/job.yaml", "password: hunter2\nkind: A\n"), 2, "kustomize cannot render"},
		{overlays("base/orders.yaml", orders+"\tpassword: hunter2\n"), 2, "indented with a tab"},
		{files{"a/kustomization.yaml": "resources: [../b, j.yaml]", "a/j.yaml": orders, "b/kustomization.yaml": "resources: [../a]"}, 2, "cycle"},
	} {
		got := c.input.run(t, "check .")
		assert.Equal(t, c.code, got.code, got.stderr)
		assert.Contains(t, got.stderr, c.says)
		assert.NotContains(t, got.stderr, "hunter2")
		assert.NotContains(t, got.stdout, "is denied")
		if c.code == 0 {
			assert.Regexp(t, "2 admitted.*; 1 input not rendered", got.stdout)
		}
	}
	for _, format := range []string{"json", "markdown", "sarif"} {
		assert.Contains(t, files{"clicks.yaml": helmRelease}.run(t, "check . -o "+format).stdout, "is rendered elsewhere", format)
	}
}

func TestFixEditsOnlyAFileThatKustomizeNeitherChangesNorShares(t *testing.T) {
	shared := overlays("base/orders.yaml", orders)
	got := shared.run(t, "fix --new overlays/prod")
	assert.Equal(t, 2, got.code)
	assert.Contains(t, got.stderr, "base/orders.yaml:")
	assert.Contains(t, got.stderr, "kustomize changes or shares this resource")
	for name, text := range shared {
		assert.Equal(t, text, mustRead(name))
	}

	own := files{"kustomization.yaml": "resources: [orders.yaml]\nnamespace: prod\nlabels: [{pairs: {team: a}}]", "orders.yaml": orders}
	require.Equal(t, 0, own.run(t, "fix --new .").code)
	after := mustRead("orders.yaml")
	assert.Contains(t, after, "pipeline.max-parallelism")
	assert.Contains(t, after, "namespace: shop")
	assert.NotContains(t, after, "team")
	assert.Equal(t, own["kustomization.yaml"], mustRead("kustomization.yaml"))
	entries, _ := os.ReadDir(".")
	assert.Len(t, entries, 2)
}

func TestNoResourceIsLostInSilence(t *testing.T) {
	const other = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	for _, text := range []string{orders + other, other + orders, orders + strings.ReplaceAll(orders, "orders", "clicks")} {
		got := files{"-": text}.run(t, "check -")
		assert.Equal(t, 2, got.code)
		assert.Contains(t, got.stderr, "put --- between them")
	}
	for _, failed := range []string{"Error: chart not found\n", "something went wrong\n", "Warning: no luck\n", other + "---\nerror: stopped\n"} {
		got := files{"new.yaml": orders, "old.yaml": failed}.run(t, "check new.yaml --old old.yaml")
		assert.Equal(t, 2, got.code, failed)
		assert.Regexp(t, "old.yaml.*fail", got.stderr)
	}
	inFolder := files{"new.yaml": orders, "old/a.yaml": other, "old/b.yaml": "Error: chart not found\n"}
	assert.Equal(t, 2, inFolder.run(t, "check new.yaml --old old").code)
	assert.Equal(t, 0, files{"new.yaml": orders, "-": "{apiVersion: v1, kind: List, items: []}"}.run(t, "check new.yaml --old -").code)
}
