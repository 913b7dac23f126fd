package certs

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"
)

const day = 24 * time.Hour

var (
	epoch       = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	testOptions = &Options{DNSNames: []string{"guard.flink.svc", "second.flink.svc"}, Validity: 90 * day, CAValidity: 365 * day, Overlap: time.Minute}
)

func advance(t *testing.T, k keyring, now time.Time, settled bool) keyring {
	t.Helper()
	next, err := k.advance(testOptions, now, settled)
	require.NoError(t, err)
	return next
}

// accepts reports whether an API server that holds one keyring's bundle accepts a replica that serves another's certificate.
func accepts(t *testing.T, apiServer, replica keyring, now time.Time) bool {
	t.Helper()
	serving, err := replica.serving()
	require.NoError(t, err)
	return apiServer.trusts(serving.Leaf, testOptions.DNSNames[1], now)
}

func authorities(t *testing.T, k keyring) int {
	t.Helper()
	all, err := cert.ParseCertsPEM(k[caCertKey])
	require.NoError(t, err)
	return len(all)
}

func TestWhoeverIsOneStepBehindStillConnectsThroughYearsOfRotation(t *testing.T) {
	k := advance(t, nil, epoch, false)
	cas, servings := map[string]bool{}, map[string]bool{}
	for now := epoch; now.Before(epoch.Add(3 * 365 * day)); now = now.Add(2 * day) {
		next := advance(t, k, now, true)
		require.True(t, accepts(t, k, next, now), "an API server that lags, at %s", now)
		require.True(t, accepts(t, next, k, now), "a replica that lags, at %s", now)
		require.LessOrEqual(t, authorities(t, next), 2)
		k = next
		cas[string(k[caKeyKey])], servings[string(k["tls.crt"])] = true, true
	}
	assert.Len(t, cas, 5)
	assert.Len(t, servings, 18, "one about every 60 days")
	assert.Equal(t, 1, authorities(t, k))
}

func TestEachStepOfACARotationWaitsForTheLastToSettle(t *testing.T) {
	first := advance(t, nil, epoch, false)

	both := advance(t, first.with(caKeyKey, nil), epoch, true)
	assert.Equal(t, 2, authorities(t, both))
	assert.Equal(t, first["tls.crt"], both["tls.crt"])
	assert.Equal(t, both, advance(t, both, epoch, false))

	switched := advance(t, both, epoch, true)
	assert.False(t, accepts(t, first, switched, epoch))
	assert.Equal(t, switched, advance(t, switched, epoch, false))

	done := advance(t, switched, epoch, true)
	assert.Equal(t, 1, authorities(t, done))
	assert.False(t, accepts(t, done, first, epoch))
	assert.Equal(t, done, advance(t, done, epoch, true))
}

func TestAnUnusableKeyringIsRepairedAtOnce(t *testing.T) {
	good := advance(t, nil, epoch, false)
	other := advance(t, nil, epoch, false)
	renamed, err := keyring{}.advance(&Options{DNSNames: []string{"guard.flink.svc"}, Validity: 90 * day, CAValidity: 365 * day}, epoch, false)
	require.NoError(t, err)

	tests := map[string]struct {
		keyring keyring
		age     time.Duration
	}{
		"no certificate":              {keyring: good.with("tls.crt", nil)},
		"a key that does not match":   {keyring: good.with("tls.key", other["tls.key"])},
		"a bundle that is not PEM":    {keyring: good.with(caCertKey, []byte("placeholder"))},
		"a certificate of another CA": {keyring: good.with("tls.crt", other["tls.crt"]).with("tls.key", other["tls.key"])},
		"another Service's name":      {keyring: renamed},
		"an expired certificate":      {keyring: good, age: 100 * day},
		"an expired CA":               {keyring: good, age: 400 * day},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			now := epoch.Add(test.age)
			repaired := advance(t, test.keyring, now, false)
			assert.True(t, accepts(t, repaired, repaired, now))
			assert.True(t, accepts(t, repaired, repaired, now.Add(-30*time.Minute)), "on a clock that is behind")
		})
	}
}
