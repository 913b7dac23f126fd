//go:build !linux

package image

import "github.com/flink-guard/flink-guard/pkg/flink/dist"

// ownerOf bars nothing, since Flink's pods run only on Linux.
func ownerOf(string) dist.Owner { return dist.Owner{Mode: 0o777} }
