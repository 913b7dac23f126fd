//go:build linux

package jar_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/internal/evidence/jar"
)

// These tests are of the process around the probe, with a script for java. test/flink runs the probe itself.

const answers = `echo '{"graph":{"batch":true}} {"done":true}' > "$answer"`

// javaScript does as java would until the probe is started, and then runs the rest.
const javaScript = `#!/bin/sh
PATH=%q
case "$*" in
-fullversion) echo 'openjdk full version "%s"' >&2; exit;;
*javac.Main*) exit;;
esac
for answer; do :; done
%s
`

func withJava(t *testing.T, script string) { withJavaOf(t, "17.0.15+6", script) }

func withJavaOf(t *testing.T, version, script string) {
	home := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(home, "bin"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(home, "bin", "java"), fmt.Appendf(nil, javaScript, os.Getenv("PATH"), version, script), 0o700))
	t.Setenv("JAVA_HOME", home)
}

func TestTheJobSeesOnlyWhatIsPassedToIt(t *testing.T) {
	withJava(t, `env; echo "$@"; echo "in $PWD"; `+answers)
	t.Setenv("CLOUD_KEY", "callers-secret")
	t.Setenv("WANTED", "passed")
	var log strings.Builder
	_, err := jar.Run(t.Context(), jar.Job{
		Jar: "job.jar", Args: []string{"argument-secret"}, Config: map[string]string{"s3.secret-key": "option-secret"},
		Env: map[string]string{"TOPIC": "orders", "JAVA_TOOL_OPTIONS": "-javaagent:image.jar"}, PassEnv: []string{"WANTED"}, Log: &log,
	})
	require.NoError(t, err)
	assert.Contains(t, log.String(), "WANTED=passed")
	assert.Contains(t, log.String(), "TOPIC=orders")
	assert.NotContains(t, log.String(), "secret", "neither in its environment nor on its command line")
	assert.NotContains(t, log.String(), "javaagent")
	_, dir, _ := strings.Cut(log.String(), "\nin ")
	require.NotEmpty(t, dir)
	assert.NoDirExists(t, strings.TrimSpace(dir))
}

func TestNothingThatTheJobStartedOutlivesIt(t *testing.T) {
	for name, c := range map[string]struct {
		then    string
		timeout time.Duration
	}{"when it ends": {then: answers}, "when it has answered": {then: answers + "; wait"}, "when its time is up": {then: "wait", timeout: 3 * time.Second}} {
		t.Run(name, func(t *testing.T) {
			withJava(t, "sleep 600 & echo $!; "+c.then)
			var log strings.Builder
			_, err := jar.Run(t.Context(), jar.Job{Jar: "job.jar", Timeout: c.timeout, Log: &log})
			if c.timeout > 0 {
				require.ErrorContains(t, err, "did not reach execute(): its 3s were up")
			} else {
				require.NoError(t, err)
			}
			require.NotEmpty(t, log.String())
			assert.Eventually(t, func() bool {
				status, err := os.ReadFile("/proc/" + strings.TrimSpace(log.String()) + "/status")
				return err != nil || strings.Contains(string(status), "zombie")
			}, time.Minute, 10*time.Millisecond)
		})
	}
}

func TestOutputIsBoundedAndStaysOutOfErrors(t *testing.T) {
	withJava(t, "yes secret | head -c 5000000; exit 3")
	var log strings.Builder
	_, err := jar.Run(t.Context(), jar.Job{Jar: "job.jar", Log: &log})
	require.EqualError(t, err, "the job's main method did not reach execute(): java ended (exit status 3)")
	assert.Equal(t, 1<<20, log.Len())
}

func TestAMalformedAnswerIsAnError(t *testing.T) {
	for _, answer := range []string{"", "{}", `{"graph":{}}`, `{"graph":{"chains":[{}]}}`, `{"graph":{"chains":[{"id":"secret"}]}}`} {
		withJava(t, "echo '"+answer+`' > "$answer"`)
		_, err := jar.Run(t.Context(), jar.Job{Jar: "job.jar"})
		require.Error(t, err, answer)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestATrialThatBreaksOffKeepsTheGraphAndSaysSo(t *testing.T) {
	withJava(t, `printf '{"graph":{"batch":true}}\n{"finding":{"ki' > "$answer"; exit 134`)
	result, err := jar.Run(t.Context(), jar.Job{Jar: "job.jar"})
	require.NoError(t, err)
	assert.NotNil(t, result.Graph)
	require.Len(t, result.Gaps, 1)
	assert.Equal(t, "the trial stopped early: java ended (exit status 134)", result.Gaps[0].Why)
}

func TestOnlyAJavaThatNeedsItIsAllowedASecurityManager(t *testing.T) {
	for version, want := range map[string]bool{"1.8.0_472-b08": false, "11.0.2+9": false, "17.0.15+6": false, "21+35": true, "25.0.1+8-LTS": false} {
		withJavaOf(t, version, `echo "$@"; `+answers)
		var log strings.Builder
		_, err := jar.Run(t.Context(), jar.Job{Jar: "job.jar", Log: &log})
		require.NoError(t, err)
		assert.Equal(t, want, strings.Contains(log.String(), "security.manager=allow"), version)
	}
}

func TestInThePodTheJobHasThePodsVariablesAndFolder(t *testing.T) {
	withJava(t, `env; echo "$@"; echo "in $PWD"; `+answers)
	t.Setenv("FROM_A_SECRET", "there")
	t.Setenv("JAVA_TOOL_OPTIONS", "-javaagent:metrics.jar --add-opens java.base/sun.security.ssl=ALL-UNNAMED")
	here, err := os.Getwd()
	require.NoError(t, err)
	var log strings.Builder
	_, err = jar.Run(t.Context(), jar.Job{Jar: "job.jar", InPod: true, Log: &log})
	require.NoError(t, err)
	assert.Contains(t, log.String(), "FROM_A_SECRET=there")
	assert.Contains(t, log.String(), "in "+here)
	assert.Contains(t, log.String(), "--add-opens=java.base/sun.security.ssl=ALL-UNNAMED")
	assert.NotContains(t, log.String(), "javaagent")
}

func TestWithoutJavaTheErrorSaysWhatToInstall(t *testing.T) {
	t.Setenv("JAVA_HOME", t.TempDir())
	_, err := jar.Run(t.Context(), jar.Job{Jar: "job.jar"})
	assert.ErrorContains(t, err, "there is no java")
}
