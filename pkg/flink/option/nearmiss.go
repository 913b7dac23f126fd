package option

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	longestKey = 128
	mostEdits  = 2
	// A slip changes at most six letter pairs: a swap takes three away and adds three.
	mostChangedPairs = 6 * mostEdits
	// Shorter first words, such as app, s3 or test, are too near to rest and web to tell.
	shortestMisspeltRoot = 5
)

// NearMiss gives the known key that an unknown one is probably a typo of. Keys
// that belong to plugins, connectors and jobs are no near misses.
func (t *Table) NearMiss(key string) (string, bool) {
	if len(key) > longestKey {
		return "", false
	}
	spelling := t.typos().nearest(key)
	if spelling == "" || t.options[key] != nil {
		return "", false
	}
	if _, otherVersionReadsIt := t.elsewhere[key]; otherVersionReadsIt {
		return "", false
	}
	// Flink 2 cannot hold a short spelling such as state.backend beside the keys below it.
	if o := t.options[spelling]; strings.HasPrefix(o.Key, spelling+".") {
		return o.Key, true
	}
	return spelling, true
}

// typoIndex narrows the known keys to the few worth comparing, with no allocation.
type typoIndex struct {
	byBare map[string]string      // without case and separators
	byRoot map[string][]candidate // by first word, shortest first
	byRest map[string][]string    // by what follows the first word
}

type candidate struct {
	key   string
	pairs uint64
}

func newTypoIndex(options map[string]*Option) *typoIndex {
	index := &typoIndex{make(map[string]string, len(options)), map[string][]candidate{}, make(map[string][]string, len(options))}
	byLength := func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return cmp.Compare(a, b)
	}
	for _, key := range slices.SortedFunc(maps.Keys(options), byLength) {
		var buffer [longestKey]byte
		if bare := string(appendBare(buffer[:0], key)); index.byBare[bare] == "" || options[key].Key == key {
			index.byBare[bare] = key
		}
		index.addWordForms(key)
		root, rest, _ := strings.Cut(key, ".")
		index.byRoot[root] = append(index.byRoot[root], candidate{key, letterPairs(key)})
		index.byRest[rest] = append(index.byRest[rest], key)
	}
	return index
}

// checkpointForms are all in Flink's keys, so one is easily written for another.
var checkpointForms = [...]string{".checkpoint.", ".checkpoints.", ".checkpointing."}

func (index *typoIndex) addWordForms(key string) {
	for _, right := range checkpointForms {
		before, after, found := strings.Cut(key, right)
		if !found {
			continue
		}
		for _, wrong := range checkpointForms {
			bare := string(appendBare(nil, before+wrong+after))
			index.byBare[bare] = cmp.Or(index.byBare[bare], key)
		}
	}
}

func (index *typoIndex) nearest(key string) string {
	var buffer [longestKey]byte
	if known, ok := index.byBare[string(appendBare(buffer[:0], key))]; ok {
		return known
	}
	root, rest, _ := strings.Cut(key, ".")
	if family, ok := index.byRoot[root]; ok {
		return nearestInFamily(key, family)
	}
	if len(root) >= shortestMisspeltRoot {
		for _, known := range index.byRest[rest] {
			if isSlip(key, known) {
				return known
			}
		}
	}
	return ""
}

func nearestInFamily(key string, family []candidate) (nearest string) {
	first, _ := slices.BinarySearchFunc(family, len(key)-mostEdits, func(c candidate, length int) int { return len(c.key) - length })
	pairs, fewest := letterPairs(key), mostChangedPairs+1
	for _, c := range family[first:] {
		if len(c.key) > len(key)+mostEdits {
			break
		}
		if changed := bits.OnesCount64(pairs ^ c.pairs); changed < fewest && isSlip(key, c.key) {
			nearest, fewest = c.key, changed
		}
	}
	return nearest
}

// letterPairs is a set of hashed neighbouring letters, which a slip hardly changes.
func letterPairs(key string) (set uint64) {
	for i := 1; i < len(key); i++ {
		set |= 1 << ((key[i-1]*13 + key[i]) % 64)
	}
	return set
}

// appendBare appends text in lower case and without separators.
func appendBare(bare []byte, text string) []byte {
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c:
			bare = append(bare, c)
		case 'A' <= c && c <= 'Z':
			bare = append(bare, c+'a'-'A')
		case !isSeparator(c):
			bare = append(bare, c)
		}
	}
	return bare
}

func isSeparator(c byte) bool { return c == '.' || c == '-' || c == '_' || c == ' ' }

// isSlip reports whether typed is more likely a slip of the finger than a word of its own.
func isSlip(typed, known string) bool {
	if max(len(typed), len(known))-min(len(typed), len(known)) > mostEdits {
		return false
	}
	start, tail := sharedEnds(typed, known)
	wrong, right := typed[start:len(typed)-tail], known[start:len(known)-tail]
	switch {
	case strings.ContainsAny(wrong, "0123456789"):
		return false // s3 and s4, level0 and level1
	case right == "" && tail == 0 && strings.HasPrefix(wrong, "."):
		return false // an entry below a known key
	case len(wrong) <= 1 && len(right) <= 1:
		return true
	case len(wrong) == 2 && len(right) == 2 && wrong[0] == right[1] && wrong[1] == right[0]:
		return true
	}
	// Two edits turn one short word into another: min and max, in and out.
	const shortestWord = 6
	for start > 0 && !isSeparator(known[start-1]) {
		start--
	}
	for tail > 0 && !isSeparator(known[len(known)-tail]) {
		tail--
	}
	return len(known)-tail-start >= shortestWord && levenshtein.ComputeDistance(wrong, right) <= mostEdits
}

// sharedEnds measures the common prefix, and the common suffix of what remains.
func sharedEnds(a, b string) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}
