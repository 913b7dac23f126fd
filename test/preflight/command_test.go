package preflight

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/cli"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/images"
)

// sound draws no warning from check. DIR stands for a directory of the test's own in the bucket.
const sound = `
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: orders, namespace: shop}
spec:
  image: registry.invalid/orders:1
  flinkVersion: v1_20
  serviceAccount: flink
  flinkConfiguration:
    state.backend.type: rocksdb
    state.checkpoints.dir: s3://state/DIR/checkpoints
    state.savepoints.dir: s3://state/DIR/savepoints
    execution.checkpointing.interval: 1min
    high-availability.type: kubernetes
    high-availability.storageDir: s3://state/DIR/ha
    pipeline.max-parallelism: "128"
  jobManager: {resource: {memory: 2g, cpu: 1}}
  taskManager: {resource: {memory: 4g, cpu: 1}}
  job: {jarURI: "local:///opt/flink/usrlib/orders.jar", parallelism: 2, upgradeMode: last-state}
`

func manifest(t *testing.T, patches ...string) string {
	t.Helper()
	text := flinktest.Compose(t, append([]string{sound}, patches...)...)
	return write(t, "job.json", string(bytes.ReplaceAll(text, []byte("DIR"), []byte(t.Name()))))
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o700))
	require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
	return file
}

func withImage(reference string) string { return "spec: {image: '" + reference + "'}" }

type result struct {
	exit   int
	stderr string
	// found has "action rule" for each warning and denial, and said their messages.
	found []string
	said  string
}

func run(t *testing.T, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	r := result{exit: cli.Run(t.Context(), append([]string{"preflight", "-o", "json"}, args...), nil, &stdout, &stderr), stderr: stderr.String()}
	var report struct {
		Results []struct {
			Findings []struct{ Rule, Action, Message, Fix string }
		}
	}
	if stdout.Len() > 0 {
		require.NoError(t, json.Unmarshal(stdout.Bytes(), &report))
	}
	for _, resource := range report.Results {
		for _, f := range resource.Findings {
			if f.Action != "note" {
				r.found, r.said = append(r.found, f.Action+" "+f.Rule), r.said+f.Message+". "+f.Fix+"\n"
			}
		}
	}
	return r
}

// is checks the findings, and the exit code that goes with them.
func (r result) is(t *testing.T, says string, found ...string) {
	t.Helper()
	exit := 0
	if strings.Contains(strings.Join(found, ""), "deny") {
		exit = 1
	}
	assert.ElementsMatch(t, found, r.found, r.said)
	assert.Equal(t, exit, r.exit, r.stderr)
	assert.Contains(t, r.said, says)
}

func jobImage(t *testing.T) v1.Image {
	t.Helper()
	return images.WithEnv(t, images.Add(t, images.Flink(t, "1.20.1"), images.Files{"opt/flink/usrlib/orders.jar": images.JobJar(t, "com.example.Orders", 17)}),
		"ENABLE_BUILT_IN_PLUGINS=flink-s3-fs-presto-1.20.1.jar")
}

func TestAnImageInARegistry(t *testing.T) {
	bucket(t)
	repository := registry(t) + "/shop/orders"
	images.Push(t, repository+":1", images.Index(t, jobImage(t), images.For(t, jobImage(t), "arm64")))
	images.Push(t, repository+":bare", images.Flink(t, "1.20.1"))

	run(t, manifest(t, withImage(repository+":1"))).is(t, "")
	run(t, manifest(t, withImage(repository+":2"))).is(t, "the registry has no image", "deny image-missing")
	run(t, manifest(t, withImage(repository+"s:1"))).is(t, "the registry has no image", "deny image-missing")
	run(t, manifest(t, withImage(repository+":bare"))).is(t, "orders.jar", "deny job-file", "deny image-plugin")
	run(t, manifest(t, withImage(repository+":2")), "--no-image").is(t, "")
	run(t, manifest(t, withImage(repository+":2"), "spec: {imagePullPolicy: Never}")).is(t, "--image", "warn not-checked")
	run(t, manifest(t, withImage(repository+":2")), "--image", repository+":2="+images.Archive(t, jobImage(t))).is(t, "")

	old := manifest(t, withImage(repository+":1"))
	run(t, manifest(t, withImage(repository+":2")), "--old", old, "--no-storage").is(t, "", "deny image-missing")
	run(t, manifest(t, withImage(repository+":bare")), "--old", old, "--no-storage").is(t, "", "deny job-file", "deny image-plugin")
	policy := write(t, "policy.yaml", "rules: {image-missing: warn}")
	run(t, manifest(t, withImage(repository+":2")), "--policy", policy).is(t, "", "warn image-missing")
}

func TestWhatGivesNoAnswerIsListedAndIsNoPass(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer server.Close()
	t.Setenv("AWS_ENDPOINT_URL_S3", server.URL)
	job := manifest(t, withImage(server.Listener.Addr().String()+"/orders:1"), flinktest.Job("initialSavepointPath: 's3://state/sp'"))
	r := run(t, job)
	assert.Equal(t, []string{"warn not-checked", "warn not-checked", "warn not-checked"}, r.found)
	assert.Contains(t, r.said, "refused access")
	for _, what := range []string{"the image", "the bucket", "the snapshot"} {
		assert.Contains(t, r.said, "could not check "+what)
	}
	for _, flags := range [][]string{{}, {"--no-image"}, {"--no-storage"}, {"--policy", write(t, "policy.yaml", "rules: {not-checked: ignore}")}} {
		assert.Equal(t, 2, run(t, append(flags, job)...).exit, flags)
	}
	assert.Equal(t, 1, run(t, manifest(t, "spec: {taskManager: {resource: {memory: 512m}}}"), "--no-image").exit, "a denial says more")
}

// cutting stands before a server, and breaks off the first few downloads whose path has some text.
func cutting(t *testing.T, server, text string, times int64) (address string) {
	target, err := url.Parse(server)
	require.NoError(t, err)
	var cuts atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.Request.Method == http.MethodGet && strings.Contains(r.Request.URL.Path, text) && cuts.Add(1) <= times {
			r.Body = io.NopCloser(io.MultiReader(io.LimitReader(r.Body, 20), iotest.ErrReader(io.ErrUnexpectedEOF)))
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return front.Listener.Addr().String()
}

func TestADownloadThatBreaksOffIsTriedAgain(t *testing.T) {
	images.Push(t, registry(t)+"/shop/cut:1", jobImage(t))
	for times, exit := range map[int64]int{1: 0, 1000: 2} {
		t.Setenv("FLINK_GUARD_CACHE", t.TempDir())
		r := run(t, manifest(t, withImage(cutting(t, "http://"+registry(t), "/blobs/", times)+"/shop/cut:1")), "--no-storage")
		assert.Equal(t, exit, r.exit, r.said)
	}
}

func TestARestartIsDeniedOnceTheTagIsPruned(t *testing.T) {
	pruned := withImage(registry(t) + "/shop/pruned:1")
	after := func(change string) result {
		return run(t, manifest(t, pruned, change), "--old", manifest(t, pruned), "--no-storage")
	}
	after("spec: {restartNonce: 1}").is(t, "the registry has no image", "deny image-missing")
	after(flinktest.Job("state: suspended")).is(t, "", "warn image-missing")
	after(flinktest.Job("upgradeMode: savepoint")).is(t, "not new", "warn image-missing")
}

func TestAManifestCannotRedirectCredentials(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the manifest's endpoint was contacted") }))
	defer server.Close()
	bucket(t)
	for _, key := range []string{"s3.endpoint", "fs.s3a.bucket.state.endpoint", "containerized.master.env.AWS_ENDPOINT_URL"} {
		run(t, manifest(t, flinktest.Config(key+": '"+server.URL+"'")), "--no-image").is(t, "")
	}
	run(t, manifest(t, flinktest.Job("initialSavepointPath: 's3://state/sp?endpoint="+server.URL+"'")), "--no-image").is(t, "", "deny restore-path")
	run(t, manifest(t, flinktest.Job("initialSavepointPath: 'wasb://c@"+server.Listener.Addr().String()+"/sp'")), "--no-image").is(t, "gets no credentials", "warn not-checked")

	// Without the caller's endpoint, the bucket must not be looked for at AWS either.
	t.Setenv("AWS_ENDPOINT_URL_S3", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	run(t, manifest(t, flinktest.Config("s3.endpoint: '"+server.URL+"'")), "--no-image").is(t, "set AWS_ENDPOINT_URL_S3", "warn not-checked")
}

func TestAnInterruptedRunDoesNotPass(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	}))
	defer server.Close()
	var output bytes.Buffer
	job := manifest(t, withImage(server.Listener.Addr().String()+"/orders:1"))
	assert.Equal(t, 2, cli.Run(ctx, []string{"preflight", "--no-storage", job}, nil, &output, &output))
	assert.Contains(t, output.String(), "interrupted")
}

func TestBadFlagsAreRefused(t *testing.T) {
	job, other := manifest(t), manifest(t, "metadata: {name: clicks}")
	state := metadataFile("1.20.1-canonical-hashmap")
	for says, args := range map[string][]string{
		"write REF=PATH":         {"--image", "orders.tar"},
		"no such file":           {"--image", "orders:1=nowhere.tar"},
		"cannot go with":         {"--no-image", "--run-job"},
		"without --run-job":      {"--run-job-env", "HOME"},
		"only a variable's name": {"--run-job", "--run-job-env", "TOKEN=hunter2"},
		"no job called clicks":   {"--state", "clicks=" + state},
		"it could be for 2 jobs": {"--state", state, other},
		"two snapshots":          {"--state", state, "--state", "shop/orders=" + state},
		"no _metadata file":      {"--state", t.TempDir()},
		"--state: " + job + ": ": {"--state", job},
	} {
		r := run(t, append(args, job)...)
		assert.Equal(t, 2, r.exit, args)
		assert.Contains(t, r.stderr, says)
		assert.NotContains(t, r.stderr, "hunter2")
	}
	assert.Contains(t, run(t, manifest(t, "spec: {imagePullPolicy: Never}"), "--no-storage", "--image", "typo:1="+job).stderr, "--image typo:1 was not used")
}

func TestTheWebhookLinksNoneOfThis(t *testing.T) {
	linked := func(program string) string {
		return controlplane.Run(exec.Command("go", "list", "-deps", controlplane.Path("cmd", program))).Must(t)
	}
	webhook, command := linked("webhook"), linked("flink-guard")
	assert.Contains(t, webhook, "/internal/evidence/job\n")
	for _, part := range []string{
		"internal/preflight", "evidence/image", "evidence/storage", "evidence/jar", "go-containerregistry", "docker/cli", "aws-sdk-go", "azure-sdk-for-go", "oauth2/google",
	} {
		assert.Contains(t, command, part)
		assert.NotContains(t, webhook, part)
	}
}

func TestACleanRunSaysWhatItOpened(t *testing.T) {
	putSnapshot(t, "sp", small)
	reference := images.Push(t, registry(t)+"/opened:1", jobImage(t))
	job := manifest(t, withImage(reference), from("s3://state/DIR/sp"))

	exit, said := command(t, "preflight", job)
	assert.Zero(t, exit, said)
	assert.Regexp(t, `Images read: `+reference+` \(sha256:\w{12}\)\nBuckets found: s3://state\nSnapshots read: s3://state/`+t.Name()+`/sp\nJobs run: none`, said)

	_, unchanged := command(t, "preflight", job, "--old", job)
	assert.Contains(t, unchanged, "Images read: none\n")
}
