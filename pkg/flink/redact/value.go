package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
)

// Value is what may be shown of the value of a configuration key, or of a field given by its path.
// No list of names can find every credential, so it shows only what is known to be harmless: an option that
// is a number, a size or a choice, a name, or a URI without its user and query, and any value that is
// plainly the port, class or host that its key says. The rest is Hidden.
func Value(key, text string) string {
	if strings.TrimSpace(text) == "" || isBoolean(text) {
		return text
	}
	if !isHarmless(key) && !fitsItsName(key, text) {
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

// shapes are for the keys that Flink does not declare, such as a metrics reporter's or a plugin's. Each
// pairs the endings of keys with the form that their values have.
var shapes = sync.OnceValue(func() map[*regexp.Regexp][]string {
	const class, host = `([a-z_]\w*\.)+[A-Z][\w$]*`, `(\w+://)?[\w.-]+(:\d+)?/?`
	listOf := func(item string) *regexp.Regexp { return regexp.MustCompile(`^` + item + `(\s*[,;]\s*` + item + `)*$`) }
	return map[*regexp.Regexp][]string{
		listOf(`\d{1,5}(-\d{1,5})?`):  {"port", "ports"},
		listOf(class):                 {"class", "factory", "provider", "impl"},
		listOf(host):                  {"host", "hostname", "hosturl", "address", "endpoint", "servers"},
		listOf(`\d+ ?[A-Za-z]{0,12}`): {"interval", "timeout", "size", "maximum", "retries", "threads"},
		listOf(`[A-Za-z<][\w.*<>-]*`): {"region", "protocol", "scheme", "datacenter", "jobname", "reporters", "excludes", "includes"},
	}
})

func fitsItsName(key, text string) bool {
	for shape, endings := range shapes() {
		if before, ends := cutEnding(key, endings); ends && startsWord(key, len(before)) {
			return shape.MatchString(strings.TrimSpace(text))
		}
	}
	return false
}

// startsWord tells the port in "prom.port" or "promPort" from that in "passport".
func startsWord(key string, at int) bool {
	return at > 0 && (isSeparator(key[at-1]) || (unicode.IsUpper(rune(key[at])) && unicode.IsLower(rune(key[at-1]))))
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
