package dist

import (
	"cmp"
	"errors"
)

// ErrNotJar says that a file was read, and is no zip archive.
var ErrNotJar = errors.New("not a jar")

// Jar is a Java archive. It includes the jars in its own lib/ folder, which Flink unpacks for a job.
type Jar interface {
	// Attribute is a main attribute of the manifest, or "".
	Attribute(name string) string
	// Classes are binary names, such as "com.example.Job$Main".
	Classes() []string
	HasClass(class string) bool
	// JavaOf is the oldest Java that can load the class, or 0 if that is unknown.
	JavaOf(class string) int
	// Damaged reports whether the class's file cannot be unpacked, or is no class file.
	Damaged(class string) bool
	// Provides reports whether the jar registers an implementation of a service.
	Provides(service string) bool
}

// MainClass is the class that Flink starts when no entry class is given, or "".
func MainClass(jar Jar) string {
	return cmp.Or(jar.Attribute("program-class"), jar.Attribute("Main-Class"))
}
