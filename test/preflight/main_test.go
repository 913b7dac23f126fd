// Package preflight tests `flink-guard preflight` against a real registry and a real S3 server on loopback.
package preflight

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

var (
	scratch string
	servers []*exec.Cmd
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "preflight"); err != nil {
		panic(err)
	}
	// Nothing may find the credentials of whoever runs the tests, or go looking for any.
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "",
		"AWS_ACCESS_KEY_ID": "reader", "AWS_SECRET_ACCESS_KEY": "reader-secret", "AWS_SESSION_TOKEN": "", "AWS_ENDPOINT_URL": "",
		"DOCKER_CONFIG": scratch, "FLINK_GUARD_CACHE": filepath.Join(scratch, "cache"),
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
	for _, server := range servers {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	_ = os.RemoveAll(scratch)
}

// start runs a tool until the tests end, and waits for it to be ready.
func start(ready func() error, tool string, args ...string) error {
	path, err := controlplane.Tool(tool)
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(scratch, tool+".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = scratch, log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	servers = append(servers, cmd)
	if err := controlplane.Until(context.Background(), ready); err != nil {
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not start: %w\n%s", tool, err, output)
	}
	return nil
}

func answers(address string) func() error {
	return func() error {
		response, err := http.Get("http://" + address)
		if err == nil {
			err = response.Body.Close()
		}
		return err
	}
}

var startRegistry = sync.OnceValues(func() (string, error) {
	ports, err := controlplane.FreePorts(1)
	if err != nil {
		return "", err
	}
	address, config := "127.0.0.1:"+ports[0], filepath.Join(scratch, "registry.yaml")
	text := fmt.Sprintf("{version: 0.1, http: {addr: '%s'}, storage: {filesystem: {rootdirectory: '%s/registry'}}}", address, scratch)
	if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
		return "", err
	}
	return address, start(answers(address), "docker-registry", "serve", config)
})

// registry is the address of the CNCF's Distribution registry.
func registry(t *testing.T) string {
	t.Helper()
	address, err := startRegistry()
	require.NoError(t, err)
	return address
}

// The product runs as reader, who cannot write.
const identities = `{"identities": [
	{"name": "admin", "credentials": [{"accessKey": "admin", "secretKey": "admin-secret"}], "actions": ["Admin", "Read", "List", "Write"]},
	{"name": "reader", "credentials": [{"accessKey": "reader", "secretKey": "reader-secret"}], "actions": ["Read", "List"]},
	{"name": "stranger", "credentials": [{"accessKey": "stranger", "secretKey": "reader-secret"}], "actions": ["Read:other"]}]}`

var startS3 = sync.OnceValues(func() (*s3.Client, error) {
	ports, err := controlplane.FreePorts(8)
	if err != nil {
		return nil, err
	}
	config := filepath.Join(scratch, "s3.json")
	if err := os.WriteFile(config, []byte(identities), 0o600); err != nil {
		return nil, err
	}
	args := []string{
		"server", "-s3", "-s3.config=" + config, "-dir=" + scratch, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-s3.port.iceberg=0", "-master.volumeSizeLimitMB=64", "-volume.max=50", "-volume.minFreeSpace=0",
		"-filer.localSocket=" + scratch + "/filer.sock", "-s3.localSocket=" + scratch + "/s3.sock",
	}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+part+".port="+ports[2*i], "-"+part+".port.grpc="+ports[2*i+1])
	}
	admin := s3.New(s3.Options{
		BaseEndpoint: new("http://127.0.0.1:" + ports[0]), UsePathStyle: true, Region: "us-east-1", RetryMaxAttempts: 1,
		Credentials: credentials.NewStaticCredentialsProvider("admin", "admin-secret", ""),
	})
	return admin, start(func() error {
		_, _ = admin.CreateBucket(context.Background(), &s3.CreateBucketInput{Bucket: new("state")})
		return putS3(admin, "state", "ready", "x")
	}, "weed", args...)
})

func putS3(admin *s3.Client, bucket, key, content string) error {
	_, err := admin.PutObject(context.Background(), &s3.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(content)})
	return err
}

// bucket points the product at SeaweedFS, and gives a way to write to its bucket "state".
func bucket(t *testing.T) (put func(key, content string)) {
	t.Helper()
	admin, err := startS3()
	require.NoError(t, err)
	t.Setenv("AWS_ENDPOINT_URL_S3", aws.ToString(admin.Options().BaseEndpoint))
	return func(key, content string) { require.NoError(t, putS3(admin, "state", key, content)) }
}
