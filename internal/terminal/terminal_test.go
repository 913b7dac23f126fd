package terminal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLinesCannotStartACommand(t *testing.T) {
	assert.Equal(t, "a\n  \\x3a:error::b", Lines("a\n::error::b\n"))
}

func TestOnlyATerminalIsPainted(t *testing.T) {
	assert.Equal(t, "a", PaletteFor(&strings.Builder{}).Paint(Red, "a"))
	assert.Equal(t, "\x1b[1;31ma\\x1b\x1b[0m", Palette(true).Paint(Red, "a\x1b"))
}
