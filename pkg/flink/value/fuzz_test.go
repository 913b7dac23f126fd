package value_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

func seed(f *testing.F, texts ...string) {
	for _, text := range texts {
		f.Add(text)
	}
}

func FuzzMemory(f *testing.F) {
	seed(f, "2g", "1.5Gi", " 512 MB", "1e9", "9223372036854775807", "2\u212a")
	f.Fuzz(func(t *testing.T, text string) {
		if size, err := value.ResourceMemory(text); err == nil {
			again, err := value.Memory(value.FormatMemory(size))
			require.NoError(t, err)
			require.Equal(t, size, again)
		}
		if meant, ok := value.SuggestMemory(text); ok {
			_, err := value.Memory(meant)
			require.NoError(t, err, meant)
		}
	})
}

func FuzzDuration(f *testing.F) {
	seed(f, "10 min", "1h30m", "-P-1DT2H3M-4.5S", "9223372036854775808ns", "10µs")
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := value.Duration(text, flink21); err == nil {
			again, err := value.Duration(value.FormatDuration(d), flink120)
			require.NoError(t, err)
			require.Equal(t, d, again)
		}
		if meant, ok := value.SuggestDuration(text); ok {
			_, err := value.Duration(meant, flink120)
			require.NoError(t, err, meant)
		}
	})
}

func FuzzNumbers(f *testing.F) {
	seed(f, "128", "-2147483648", "１２", "0.4f", "0x1p-1", "-Infinity")
	f.Fuzz(func(t *testing.T, text string) {
		if small, err := value.Int(text); err == nil {
			large, err := value.Long(text)
			require.NoError(t, err)
			require.Equal(t, small, large)
		}
		_, floatErr := value.Float(text)
		_, doubleErr := value.Double(text)
		require.Equal(t, doubleErr, floatErr)
	})
}

func FuzzStructured(f *testing.F) {
	seed(f, "a;'b;c'", "[a, b]", "a:1,b:'2:3'", "{a: &x 1, b: *x}", "09:00-17:00 && * * * ? * 2-6")
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := value.Map(text)
		require.Equal(t, err != nil, entries == nil)
		for _, item := range value.List(text) {
			_ = value.ExcludedPeriod(item)
		}
	})
}
