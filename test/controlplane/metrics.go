package controlplane

import (
	"fmt"
	"strings"
	"testing"
)

// NoSeries is the value of a series that is not exported.
const NoSeries = -1

// Metric is the value of one series in a scrape. The series is spelled as there, labels included.
func Metric(scrape, series string) float64 {
	value := float64(NoSeries)
	_, rest, _ := strings.Cut(scrape, "\n"+series+" ")
	_, _ = fmt.Sscan(rest, &value) // Without the series there is nothing to scan.
	return value
}

// AwaitMetric waits until the process that serves metrics at address gives a series this value.
func AwaitMetric(tb testing.TB, address, series string, want float64) {
	tb.Helper()
	Eventually(tb, func() error {
		scrape, err := ReadURL(tb.Context(), "http://"+address+"/metrics")
		if err == nil && Metric(scrape, series) != want {
			err = fmt.Errorf("%s is not %v in:\n%s", series, want, scrape)
		}
		return err
	})
}
