package policyfile

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// mount updates dir as the kubelet does a ConfigMap's: policy.yaml stays a link
// through ..data, and only that link is replaced.
func mount(t *testing.T, dir, text string) (path string) {
	t.Helper()
	version, err := os.MkdirTemp(dir, "..version")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(version, "policy.yaml"), []byte(text), 0o600))
	require.NoError(t, os.Symlink(version, filepath.Join(dir, "..data_tmp")))
	require.NoError(t, os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
	path = filepath.Join(dir, "policy.yaml")
	if _, err := os.Lstat(path); err != nil {
		require.NoError(t, os.Symlink("..data/policy.yaml", path))
	}
	return path
}

func TestAChangedPolicyIsTakenAndABrokenOneLeavesTheLastGoodOneInForce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		core, logs := observer.New(zap.ErrorLevel)
		f, err := Load(mount(t, dir, "profile: minimal"), prometheus.NewRegistry(), zap.New(core))
		require.NoError(t, err)
		engines := make(chan *guard.Guard, 10)
		inForce := f.Engine()
		go f.Watch(t.Context(), func(e *guard.Guard) { engines <- e })
		expect := func(profile rule.Profile, valid, successes, failures float64) {
			t.Helper()
			time.Sleep(5 * reloadInterval)
			synctest.Wait()
			for len(engines) > 0 {
				inForce = <-engines
			}
			assert.Equal(t, profile, inForce.Policy().For("any", nil).Profile)
			assert.Equal(t, []float64{valid, successes, failures},
				[]float64{testutil.ToFloat64(f.valid), testutil.ToFloat64(f.successes), testutil.ToFloat64(f.failures)})
			assert.EqualValues(t, failures, logs.Len(), "each failure is told once")
		}

		expect(rule.Minimal, 1, 0, 0)
		mount(t, dir, "profile: strict")
		expect(rule.Strict, 1, 1, 0)
		mount(t, dir, "profile: strictest")
		expect(rule.Strict, 0, 1, 1)
		mount(t, dir, "profile: strict")
		expect(rule.Strict, 1, 2, 1)
		require.NoError(t, os.Remove(filepath.Join(dir, "..data")))
		expect(rule.Strict, 0, 2, 2)
		mount(t, dir, "profile: strict")
		expect(rule.Strict, 1, 3, 2)
	})
}

func TestAPolicyThatCannotBeUsedAtStartIsAnError(t *testing.T) {
	dir := t.TempDir()
	_, err := Load(filepath.Join(dir, "policy.yaml"), prometheus.NewRegistry(), zap.NewNop())
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = Load(mount(t, dir, "profil: strict"), prometheus.NewRegistry(), zap.NewNop())
	assert.ErrorContains(t, err, "profil")
}
