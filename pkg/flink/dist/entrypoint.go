package dist

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

// OwnEntrypoints are the SHA-256 sums of each docker-entrypoint.sh that the apache/flink-docker repository
// has had for Flink 1.15 and later. One that is missing here only turns denials into "not checked".
var OwnEntrypoints = []string{
	"a1954bae9a8746a168661991df2e3e421608e47aef522c6622480ff56fa33e62", // 1.15.0
	"8a03ac22d7ad9fed3f2925a90a5395137f163918f71bc5ed0be749ce7383b205", // 1.15 to 1.18
	"84bf95b35527e375d450c8103a613fa6d8f459d8ecac3b5c0fe8fd09a6433230", // 1.19.0
	"3fa9e14f328682bb062a9a5a58c583950dc9cd28c45be10225516a46d4de0bf9", // 1.19 to 2.1
	"e41a02a436235993c8c6c078459bd48d008916a7dbc372b14c19450364509bad", // 1.19 to 2.0, with the SQL gateway
	"c06bdbbdd4ed1149ef1a09b3c7b20116cec94bcaabfdd61b28b7fcc978dab858", // 1.20, with the SQL gateway
	"4c539bc22adf0b3486b052020fe26d6bcf153483709d81deea53ac03e631f7ef", // 2.2.0
	"39597e7ae9dfd49b0770479f1f0933d2b8aa47e279bcc779872effc0e357c519", // 1.20 to 2.1, later patches
	"2f0f4b5180b31ac7d3b80b2c19c95f19cb137491416d04a296ada364ceb07caa", // 2.2.1
}

// Entrypoint is what a container's first script does before it starts Flink.
type Entrypoint struct {
	// Known says that it does nothing else: it is Flink's own, or only runs its arguments.
	// Any other script may bring files, or change the user.
	Known bool
	// LinksPlugins says that it reads PluginsVariable.
	LinksPlugins bool
	// DropsRoot says that root starts Flink as the user flink.
	DropsRoot bool
}

var passesThrough = lazy.Regexp(`^#!.*sh\n(\s*(#.*|set [-a-z ]+)\n)*\s*exec "\$@"\s*$`)

// ReadEntrypoint recognises a script.
func ReadEntrypoint(script string) Entrypoint {
	if passesThrough().MatchString(script) {
		return Entrypoint{Known: true}
	}
	own := slices.Contains(OwnEntrypoints, fmt.Sprintf("%x", sha256.Sum256([]byte(script))))
	return Entrypoint{Known: own, LinksPlugins: strings.Contains(script, PluginsVariable), DropsRoot: own && strings.Contains(script, "gosu flink")}
}
