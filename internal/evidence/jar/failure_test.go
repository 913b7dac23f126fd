package jar

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/trial"
)

// test/flink meets the common causes on real Flink. These are for what depends on the Java, or on a job's own text.

func failureOf(job Job, touched touched, chain ...thrown) trial.Failure {
	return (&probe{Job: &job, dir: "/run"}).failure(trial.InMain, nil, finding{Thrown: chain, Touched: touched})
}

func TestOnlyWhatThisMachineCannotExplainIsCertain(t *testing.T) {
	for message, certain := range map[thrown]bool{
		{"java.lang.NoClassDefFoundError", "org/apache/kafka/common/Node"}:                         true,
		{"java.lang.NoClassDefFoundError", "Could not initialize class shop.Settings"}:             false,
		{"java.lang.ClassNotFoundException", "org.slf4j.impl.StaticLoggerBinder"}:                  false,
		{"java.lang.NoSuchMethodError", "'void shop.Lib.use(java.lang.String)'"}:                   true,
		{"java.lang.NoSuchMethodError", "'java.lang.String shop.Lib.name()'"}:                      true,
		{"java.lang.NoSuchMethodError", "shop.Lib.use(Ljava/lang/String;)V"}:                       true,
		{"java.lang.NoSuchMethodError", "'java.lang.Object java.util.List.getFirst()'"}:            false,
		{"java.lang.NoSuchMethodError", "java.nio.ByteBuffer.flip()Ljava/nio/ByteBuffer;"}:         false,
		{"java.lang.UnsupportedClassVersionError", "shop/Job has been compiled by a more recent"}:  false,
		{"java.lang.OutOfMemoryError", "Java heap space"}:                                          false,
		{"java.lang.RuntimeException", "No data for required key 'brokers'"}:                       true,
		{"org.apache.kafka.common.errors.TimeoutException", "Timed out waiting for a node to use"}: false,
	} {
		assert.Equal(t, certain, failureOf(Job{}, touched{}, message).Certain, message)
	}
}

func TestAJobThatCouldNotBeWatchedMayHaveMissedAnything(t *testing.T) {
	threw, has := thrown{"java.lang.IllegalStateException", ""}, func(string) bool { return true }
	assert.Empty(t, failureOf(Job{Lacks: Lacks{Variable: has, File: has}}, touched{}, threw).Doubt)
	assert.Empty(t, failureOf(Job{}, touched{Unseen: true}, threw).Doubt)
	assert.Contains(t, failureOf(Job{Lacks: Lacks{Variable: has}}, touched{Unseen: true}, threw).Doubt, "variable")
	assert.Contains(t, failureOf(Job{Lacks: Lacks{File: has}}, touched{Unseen: true}, threw).Doubt, "file")
	assert.Contains(t, failureOf(Job{InPod: true}, touched{Unseen: true}, thrown{"java.net.UnknownHostException", "db"}, threw).Doubt, "network")
}

func TestANameThatIsMadeOfASecretIsHidden(t *testing.T) {
	t.Setenv("PASSED", "hunter2")
	for _, job := range []Job{
		{PassEnv: []string{"PASSED"}},
		{InPod: true},
		{Config: map[string]string{"s3.secret-key": "hunter2"}},
		{Args: []string{"--db-password", "hunter2"}},
		{Args: []string{"--api-key=hunter2"}},
		{Env: map[string]string{"DB_PASSWORD": "hunter2"}},
	} {
		assert.Equal(t, "there is no column '***'", failureOf(job, touched{}, thrown{"SqlValidatorException", "Column 'hunter2' not found in any table"}).Cause)
	}
}

func TestAPlaceInAStatementIsFoundInItsScript(t *testing.T) {
	script := filepath.Join(t.TempDir(), "job.sql")
	unknown := thrown{"CalciteContextException", "From line 2, column 3 to line 2, column 6: Column 'oops' not found in any table"}
	for text, want := range map[string]string{
		"SELECT 1;\n\n-- next\nSELECT\n  oops FROM t;":              "line 5, column 3 of job.sql",
		"\uFEFFSELECT\r\n  t.`oops` FROM t;\r\n":                    "line 2, column 3 of job.sql",
		"SELECT\n  oops FROM a;\nSELECT\n  oops FROM b;":            "line 2, column 3 of the statement",
		"SELECT a,\n  b,\n  oops FROM a;\nSELECT\n  oops FROM b;\n": "line 5, column 3 of job.sql",
	} {
		require.NoError(t, os.WriteFile(script, []byte(text), 0o600))
		assert.Equal(t, want, failureOf(Job{Args: []string{"--file=" + script}}, touched{}, unknown).At, text)
	}
}
