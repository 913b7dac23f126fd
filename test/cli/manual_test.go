package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	headingLine = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	prose := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return codeBlock.ReplaceAllString(string(text), "")
	}
	top, _ := filepath.Glob(controlplane.Path("*.md"))
	docs, _ := filepath.Glob(controlplane.Path("docs", "*.md"))
	require.NotEmpty(t, docs)
	for _, page := range append(top, docs...) {
		for _, match := range link.FindAllStringSubmatch(prose(page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); !assert.NoError(t, err, page) || match[2] == "" {
				continue
			}
			found := false
			for _, heading := range headingLine.FindAllStringSubmatch(prose(target), -1) {
				found = found || strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == match[2]
			}
			assert.True(t, found, "%s: %s", filepath.Base(page), match[0])
		}
	}
}
