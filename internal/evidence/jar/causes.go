package jar

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/lazy"
)

// explanation is a set of things that a run may lack.
type explanation int

const (
	variables explanation = 1 << iota
	files
	network
	classPath
	fileSystems
	// machine is this Java or Python, and how the probe sets it up.
	machine

	anything = variables | files | network | classPath
)

// cause is a failure that is known by its message. No message is shown, as it may hold a secret: only the names that a pattern picks out.
type cause struct {
	// pattern is matched against "class: message" of each exception.
	pattern func() *regexp.Regexp
	// text may use the pattern's groups.
	text, fix string
	// by is what, if the run lacks it, could bring the failure about.
	by explanation
}

const (
	sameVersions = "build the job and its connectors for the image's Flink, with one version of each library"
	correctSQL   = "correct the statement"
	// name is a SQL identifier or an option. It is short and has no spaces.
	name = `([\w.$*\x60-]{1,120})`
)

var (
	missingClass = lazy.Regexp(`^java\.lang\.(?:ClassNotFoundException|NoClassDefFoundError): ([\w$]+(?:[./][\w$]+)*)$`)
	linkageError = lazy.Regexp(`^java\.lang\.(NoSuchMethod|NoSuchField|AbstractMethod|IncompatibleClassChange)Error$`)
	parseError   = lazy.Regexp(`SqlParser(EOF)?Exception: `)
	// A name like this holds a variable that was not filled in.
	isUnfilled = lazy.Regexp(`(?i)(^|[\W_])null($|[\W_])|\$`)
	// ofThisMachine starts the classes that differ between this run and the pod's: Java's own, and the logging that is left out.
	ofThisMachine = lazy.Regexp(`(^|')([\w.$\[\]]+ )?(java|jdk|sun|com\.sun|javax\.(xml|activation|annotation)|org\.slf4j\.impl|org\.apache\.logging\.slf4j)\.[\w.$]*($|\()`)
	networkError  = lazy.Regexp(`(?i)^(java\.net\.(\w*(Socket|Connect|Host|Port|Bind)\w*Exception|http\..*)|javax\.net\..*|.*(timeout|connection|transport|sdkclient|gaierror|urlerror).*)$`)
	fileError     = lazy.Regexp(`(FileNotFound|NoSuchFile|AccessDenied|FileSystem|Permission)(Exception|Error)$`)
)

func known(pattern, text, fix string, by explanation) cause {
	return cause{lazy.Regexp(pattern), text, fix, by}
}

// causes are tried in order.
var causes = []cause{
	known(`^java\.lang\.UnsupportedClassVersionError`, "it needs a newer Java", "use a Java as new as the one that the job is built for", machine),
	known(`^java\.lang\.(OutOfMemory|StackOverflow)Error`, "it ran into ${1}Error", seeTheLog, machine),
	known(`^java\.lang\.(reflect\.InaccessibleObjectException|SecurityException|UnsatisfiedLinkError)`, "it threw java.lang.$1", seeTheLog, machine),
	known(`^java\.lang\.NoSuch(Method|Field)Error: (?:Class [\w.$]+ does not have member field )?([^\n]{1,300})$`, "it met NoSuch${1}Error for $2", sameVersions, classPath),
	known(`^java\.lang\.(AbstractMethod|IncompatibleClassChange)Error: ([^\n]{1,400})$`, "it met ${1}Error: $2", sameVersions, classPath),
	known(`^java\.io\.NotSerializableException: ([\w.$/]+)$`, "a function cannot be serialized, as it holds a $1", "make that field transient, and fill it in open()", 0),
	known(`InvalidProgramException: .* is not serializable`, "a function cannot be serialized", "make it a static class that holds only serializable fields", 0),

	known(`Could not find any (?:format )?factory for identifier '`+name+`' (?:that implements '[\w.]*Catalog\w*')`, "there is no factory for the catalog type '$1'", "correct the type, or add the catalog's jar", classPath),
	known(`Could not find any (?:format factory for identifier '`+name+`'|factory for identifier '`+name+`' that implements '[\w.]*Format\w*')`,
		"there is no factory for the format '$1$2'", "correct the name, or add the format's jar", classPath),
	known(`Could not find any factory for identifier '`+name+`' that implements '[\w.]*DynamicTable\w*'`,
		"there is no factory for the connector '$1'", "correct the name, or add the connector's jar. In a fat jar, merge the files in META-INF/services", classPath),
	known(`Could not find any factor(?:y for identifier '[\w-]+' that implements|ies that implement) '([\w.]+)'`, "there is no $1", "add the jar that has it", classPath),
	known(`Multiple factories for identifier '`+name+`'`, "several jars have a factory for '$1'", "keep one of them", classPath),
	known(`Connector '`+name+`' can only be used as a (source|sink)`, "the connector '$1' can only be a $2", correctSQL, classPath),
	known(`UnsupportedFileSystemSchemeException: Could not find a file system implementation for scheme '(\w+)'`, "there is no file system for $1://", "enable its plugin", classPath|fileSystems),
	known(`(?s)Unsupported options found for '`+name+`'.*?Unsupported options:\s+`+name+`\n`, "'$1' has no option '$2'", "correct or remove the option", 0),
	known(`Missing required options are:\s+`+name, "the option '$1' is missing", "set it", variables|files),
	known(`(?s)Invalid value for option '`+name+`'|Could not parse value .* for key '`+name+`'\.$`, "the option '$1$2' has an invalid value", "correct it", variables|files),

	{parseError, "a SQL statement does not parse", correctSQL, variables | files},
	known(`(?:Column '`+name+`' not found|Unknown identifier '`+name+`'|Unknown target column '`+name+`')`, "there is no column '$1$2$3'", correctSQL, 0),
	known(`Column '`+name+`' is ambiguous`, "the column '$1' is ambiguous", correctSQL, 0),
	known(`Expression '`+name+`' is not being grouped`, "'$1' is neither grouped nor aggregated", correctSQL, 0),
	known(`(?:(?:Object|Table) '`+name+`' not found|Cannot find table '`+name+`'|Sink `+name+` does not exist)`, "there is no table '$1$2$3'", correctSQL, variables|files|network),
	known(`No match found for function signature `+name+`\(`, "there is no function $1 for such arguments", correctSQL, variables|files|network|classPath),
	known(`Cannot apply '([\w<>=+*/| -]{1,40})' to arguments of type`, "'$1' does not take arguments of these types", correctSQL, variables|files),
	known(`(?s)Column types of query result and sink for '`+name+`' do not match.*Incompatible types for sink column '`+name+`'`, "the query does not fit the column '$2' of '$1'", correctSQL, 0),
	known(`Column types of query result and sink for (?:registered table )?'`+name+`' do not match`, "the query's columns do not fit those of '$1'", correctSQL, 0),
	known(`Table sink '`+name+`' doesn't support consuming (update|delete)`, "the query makes $2 changes, which '$1' does not take", "use a sink that takes updates", 0),
	known(`(CalciteContextException|SqlValidatorException): `, "a SQL statement is not valid", correctSQL, variables|files|network),

	known(`Hash collision on user-specified ID "`+name+`"`, "two operators have the UID '$1'", "give each its own", variables|files),
	known(`InvalidTypesException: `, "Flink cannot tell the type that a function returns", "name it with returns()", 0),
	known(`No data for required key '`+name+`'`, "the argument '$1' is missing", "add it to job.args", variables|files),
	known(`^java\.(?:io\.FileNotFound|nio\.file\.NoSuchFile)Exception: (?:[^:\s]*/)?([\w.-]+)(?: \(No such file or directory\))?$`,
		"the file $1 is missing", "correct the path, or copy the file into the image", variables|files),
	known(`^ModuleNotFoundError: No module named '([\w.]+)'`, "there is no Python module $1", "install it", machine),
	known(`^(Syntax|Indentation|Import)Error: `, "Python met ${1}Error", "correct the script", machine),
}

// recognize finds the innermost exception that is a known cause.
func recognize(chain []thrown) (found cause, ok bool) {
	if len(chain) > 0 {
		root := chain[len(chain)-1]
		if class := missingClass().FindStringSubmatch(root.Class + ": " + root.Message); class != nil {
			name := strings.ReplaceAll(class[1], "/", ".")
			return cause{text: "the class " + name + " is missing", fix: fixForClass(name), by: explanationOfClass(name)}, true
		}
	}
	for _, c := range causes {
		for _, t := range slices.Backward(chain) {
			text := t.Class + ": " + t.Message
			groups := c.pattern().FindStringSubmatchIndex(text)
			if groups == nil {
				continue
			}
			c.text = string(c.pattern().ExpandString(nil, c.text, text, groups))
			if linkageError().MatchString(t.Class) {
				c.by = explanationOfClass(t.Message)
			} else if isUnfilled().MatchString(c.text) && !strings.HasPrefix(t.Class, "java.") {
				c.by |= variables | files
			}
			return c, true
		}
	}
	return cause{}, false
}

func explanationOfClass(name string) explanation {
	if ofThisMachine().MatchString(name) {
		return machine
	}
	if strings.HasPrefix(name, "org.apache.hadoop.") {
		return classPath | fileSystems
	}
	return classPath
}

var partOfFlink = lazy.Regexp(`^org\.apache\.flink\.(api|core|configuration|runtime|shaded|streaming\.(api|runtime)|table|util)\.`)

func fixForClass(name string) string {
	if partOfFlink().MatchString(name) {
		return sameVersions
	}
	return "add the jar that has it to the job's jar or to the image"
}
