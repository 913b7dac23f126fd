package image

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
)

// maxNested bounds the jars inside one jar, which are unpacked in memory.
const maxNested = 512 << 20

// jar implements dist.Jar. Its summary is cached, because opening Flink's own
// jars takes several times as long as all else that is done with a cached image.
type jar struct {
	summary
	// members has those of the nested jars too.
	members func() ([]*zip.File, error)
}

// summary answers nearly all that is asked of a jar.
type summary struct {
	manifest string
	// names has each member's name between newlines. A class for one Java version is listed like any other.
	names string
}

func (t *tree) Jar(file string) (dist.Jar, error) {
	found, _ := t.find(file)
	if found == nil {
		return nil, fmt.Errorf("%s: %w", file, fs.ErrNotExist)
	}
	if found.content == nil {
		return nil, dist.ErrNotJar
	}
	open, _ := t.jars.LoadOrStore(found, sync.OnceValues(func() (dist.Jar, error) {
		return openJar(found.content, func(summarize func() (summary, error)) (summary, error) { return t.cache.summary(found, summarize) })
	}))
	return open.(func() (dist.Jar, error))()
}

func openJar(content *io.SectionReader, cached func(func() (summary, error)) (summary, error)) (_ dist.Jar, err error) {
	j := &jar{members: sync.OnceValues(func() ([]*zip.File, error) { return membersOf(content) })}
	if j.summary, err = cached(j.summarize); err != nil {
		return nil, err
	}
	return j, nil
}

func membersOf(content *io.SectionReader) ([]*zip.File, error) {
	archive, err := zip.NewReader(content, content.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, dist.ErrNotJar
	} else if err != nil {
		return nil, err
	}
	members, room := archive.File, uint64(maxNested)
	for _, member := range archive.File {
		if !strings.HasPrefix(member.Name, "lib/") || path.Ext(member.Name) != ".jar" {
			continue
		}
		if member.UncompressedSize64 > room {
			return nil, fmt.Errorf("the jars in it are larger than %d MiB", maxNested>>20)
		}
		room -= member.UncompressedSize64
		data := head(member, int64(member.UncompressedSize64))
		if nested, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
			members = append(members, slices.DeleteFunc(nested.File, func(f *zip.File) bool { return f.Name == manifestName })...)
		}
	}
	return members, nil
}

const manifestName = "META-INF/MANIFEST.MF"

func (j *jar) summarize() (s summary, _ error) {
	members, err := j.members()
	var names strings.Builder
	for _, member := range members {
		name := member.Name
		if versioned, ok := strings.CutPrefix(name, "META-INF/versions/"); ok {
			_, name, _ = strings.Cut(versioned, "/")
		} else if name == manifestName && s.manifest == "" {
			s.manifest = string(head(member, smallFile))
		}
		names.WriteByte('\n')
		names.WriteString(name)
	}
	names.WriteByte('\n')
	s.names = names.String()
	return s, err
}

// head is the start of a member, or less if it is damaged.
func head(member *zip.File, size int64) []byte {
	content, err := member.Open()
	if err != nil {
		return nil
	}
	defer content.Close()
	data, _ := io.ReadAll(io.LimitReader(content, size))
	return data
}

func (j *jar) Attribute(name string) string {
	// A line that starts with a space continues the one before, and an empty line ends the main section.
	text := strings.ReplaceAll(strings.ReplaceAll(j.manifest, "\r\n", "\n"), "\n ", "")
	text, _, _ = strings.Cut(text, "\n\n")
	for line := range strings.Lines(text) {
		if key, value, ok := strings.Cut(line, ":"); ok && strings.EqualFold(key, name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (j *jar) has(name string) bool { return strings.Contains(j.names, "\n"+name+"\n") }

func classFile(class string) string { return strings.ReplaceAll(class, ".", "/") + ".class" }

// HasClass refuses a slash in a name, as Java does.
func (j *jar) HasClass(class string) bool {
	return !strings.Contains(class, "/") && j.has(classFile(class))
}

func (j *jar) Provides(service string) bool { return j.has("META-INF/services/" + service) }

func (j *jar) Classes() []string {
	var classes []string
	for line := range strings.Lines(j.names) {
		if name, ok := strings.CutSuffix(line, ".class\n"); ok {
			classes = append(classes, strings.ReplaceAll(name, "/", "."))
		}
	}
	return classes
}

const classMagic, classHeader = "\xca\xfe\xba\xbe", 8

// member is nil for a class that is there only for some Java versions.
func (j *jar) member(class string) *zip.File {
	members, _ := j.members()
	name := classFile(class)
	if i := slices.IndexFunc(members, func(member *zip.File) bool { return member.Name == name }); i >= 0 {
		return members[i]
	}
	return nil
}

func (j *jar) JavaOf(class string) int {
	const majorOfJava0 = 44
	if member := j.member(class); member != nil {
		if start := head(member, classHeader); isClass(start) {
			return max(0, int(binary.BigEndian.Uint16(start[6:]))-majorOfJava0)
		}
	}
	return 0
}

// Damaged passes over a wrong checksum, as Java does.
func (j *jar) Damaged(class string) bool {
	member := j.member(class)
	if member == nil {
		return false
	}
	data := head(member, smallFile)
	return !isClass(data) || uint64(len(data)) < min(member.UncompressedSize64, smallFile)
}

func isClass(data []byte) bool {
	return len(data) >= classHeader && bytes.HasPrefix(data, []byte(classMagic))
}
