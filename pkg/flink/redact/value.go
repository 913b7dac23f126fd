package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// Value is what may be shown of the value of a configuration key, or of a field given by its path.
// No list of names can find every credential, so it shows only what is known to be harmless: an option that
// is a number, a size or a choice, a name, or a URI without its user and query. The rest is Hidden.
func Value(key, text string) string {
	if strings.TrimSpace(text) == "" || isBoolean(text) {
		return text
	}
	if !isHarmless(key) {
		return Hidden
	}
	return withoutCredentials(text)
}

// QuoteValue is Value for a message.
func QuoteValue(key, text string) string {
	if shown := Value(key, text); shown != Hidden {
		return Quote(shown)
	}
	return Hidden
}

// harmlessEndings end the declared options of free text that hold a name or a place.
var harmlessEndings = []string{
	"dir", "dirs", "path", "root", "type", "storage", "backend", "highavailability", "recoverymode", "strategy", "quorum",
	"image", "imageref", "serviceaccount", "jobid", "clusterid", "namespace", "namespaces", "port", "ports", "interval", "periods",
	"parallelismoverrides", "templatefile", "filedefault", "filejobmanager", "filetaskmanager", "scheme", "schemes", "pipelinename",
	"resolveorder", "predefinedoptions", "loglevel", "framesize", "timeout", "jars", "classpaths",
}

// harmlessFields are the last parts of the paths of fields that hold a number, a choice, a name or a place.
var harmlessFields = []string{
	"apiVersion", "kind", "name", "namespace", "flinkVersion", "image", "imagePullPolicy", "serviceAccount", "mode", "restartNonce",
	"deploymentName", "replicas", "cpu", "memory", "ephemeralStorage", "jarURI", "entryClass", "parallelism", "state", "upgradeMode",
	"initialSavepointPath", "savepointTriggerNonce", "checkpointTriggerNonce", "savepointRedeployNonce", "template", "path",
	"mountPath", "claimName", "containerPort", "storageDir",
}

// Endpoints are not Flink's own options, but say which object store a bucket is in.
var Endpoints = []string{"s3.endpoint", "fs.s3a.endpoint"}

func isHarmless(key string) bool {
	o := Declared(key)
	switch {
	case o == nil:
		isField := strings.HasPrefix(key, "spec.") || strings.HasPrefix(key, "metadata.")
		return slices.Contains(Endpoints, key) ||
			(isField && !strings.Contains(key, "flinkConfiguration") && slices.Contains(harmlessFields, key[strings.LastIndexByte(key, '.')+1:]))
	case o.Enum != nil || !slices.Contains([]option.Type{option.String, option.List, option.Map, option.MapList}, o.Type):
		return true
	}
	_, ends := cutEnding(key, harmlessEndings)
	return ends
}

// Declared finds a key among the options of any Flink version and of the operator, or gives nil.
func Declared(key string) *option.Option {
	table := option.For(release.InOperator)
	if o := table.Lookup(key); o != nil {
		return o
	}
	if elsewhere, found := table.Elsewhere(key); found {
		return option.For(cmp.Or(elsewhere.Since, elsewhere.Until)).Lookup(key)
	}
	return nil
}

// Line is a line of a user's file, or a value that flink-guard made, without what looks like a credential.
func Line(text string) string { return withoutCredentials(text) }
