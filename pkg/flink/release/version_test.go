package release_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

func TestParseReadsEverySpellingOfARelease(t *testing.T) {
	for _, text := range []string{"v1_20", "1.20", "v1.20", "1.20.1", "1.20-java17", "1.20.5-scala_2.12"} {
		got, ok := release.Parse(text)
		assert.True(t, ok, text)
		assert.Equal(t, release.V(1, 20), got, text)
	}
	for _, text := range []string{"", "latest", "1", "1.", "v1_x", "1.20x", "java17"} {
		_, ok := release.Parse(text)
		assert.False(t, ok, text)
	}
}

func TestReleasesCompareByNumberNotText(t *testing.T) {
	assert.True(t, release.V(1, 10).AtLeast(1, 9))
	assert.True(t, release.V(2, 0).AtLeast(1, 20))
	assert.False(t, release.V(1, 19).AtLeast(1, 20))
}
