package option

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/value"
)

// The options whose items Flink parses only after it has split them.
const (
	ClassPaths      = "pipeline.classpaths"
	CachedFiles     = "pipeline.cached-files"
	KryoSerializers = "pipeline.default-kryo-serializers"
	VertexOverrides = "pipeline.jobvertex-parallelism-overrides"
)

// CheckItems gives nil if Flink can use each item of a value that has passed Check.
func CheckItems(o *Option, text string) *Mistake {
	switch o.Key {
	case ClassPaths:
		return checkURLs(value.List(text))
	case CachedFiles:
		return checkPairs(text, "a list such as name:rates,path:'file:///opt/rates.csv'", "name", "path")
	case KryoSerializers:
		return checkPairs(text, "a list such as class:org.example.Order,serializer:org.example.OrderSerializer", "class", "serializer")
	case VertexOverrides:
		return checkOverrides(text)
	}
	return nil
}

var vertexID = regexp.MustCompile(`^[0-9a-f]{32}$`)

// checkOverrides is sure only of an item that can name a vertex, as Flink parses no other.
func checkOverrides(text string) (mistake *Mistake) {
	overrides, _ := value.Map(text)
	for id, parallelism := range overrides {
		if _, err := value.Int(strings.TrimSpace(parallelism)); err != nil && (mistake == nil || mistake.Doubtful) {
			mistake = &Mistake{Want: "pairs of a vertex id and a whole number", Doubtful: !vertexID.MatchString(id)}
		}
	}
	return mistake
}

func checkURLs(items []string) *Mistake {
	for _, item := range items {
		scheme, _, found := strings.Cut(item, ":")
		if found && slices.Contains([]string{"file", "http", "https", "ftp", "jar", "jrt", "jmod", "url"}, strings.ToLower(scheme)) {
			continue
		}
		mistake := &Mistake{Want: "a list of URLs that Java can open, each with a scheme such as file://"}
		if path := strings.TrimPrefix(item, "local://"); len(items) == 1 && strings.HasPrefix(path, "/") {
			mistake.Meant = "file://" + path
		}
		return mistake
	}
	return nil
}

func checkPairs(text, want string, keys ...string) *Mistake {
	for _, item := range value.List(text) {
		if item == "" { // a YAML mapping, of which List keeps nothing
			continue
		}
		pairs, _ := value.Map(item)
		if slices.ContainsFunc(keys, func(key string) bool { _, has := pairs[key]; return !has }) {
			return &Mistake{Want: want}
		}
	}
	return nil
}
