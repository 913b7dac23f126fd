package image

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

// Properties are the options that no JVM on the test bed can do without. Names resolve through the
// hosts file alone, so no process can reach a host by a name that the bed did not give it.
func (i *Images) Properties(hostsFile, buckets string) []string {
	return []string{"-Djava.net.preferIPv4Stack=true", "-Djdk.net.hosts.file=" + hostsFile, "-Dbuckets=" + buckets}
}

// Options are all those of the JVMs that the test bed starts itself.
func (i *Images) Options(hostsFile, buckets string) []string {
	options := strings.Fields(`-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=1000
		-XX:Tier3MinInvocationThreshold=500 -XX:Tier3CompileThreshold=10000 -XX:-UsePerfData -Xss512k -Xms160m -Xmn48m -Xmx512m
		-XX:MaxDirectMemorySize=1g -XX:MetaspaceSize=256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Xlog:disable
		-XX:+UseTransparentHugePages
		-Dlog4j2.disableJmx=true -Dpekko.scheduler.tick-duration=100ms
		--add-exports=java.base/sun.net.util=ALL-UNNAMED --add-exports=java.rmi/sun.rmi.registry=ALL-UNNAMED`)
	for name := range strings.FieldsSeq(`java.lang java.lang.reflect java.net java.io java.nio sun.nio.ch java.text java.time
		java.util java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks`) {
		options = append(options, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
	}
	return append(append(options, i.Properties(hostsFile, buckets)...),
		"-Djava.security.properties="+filepath.Join(i.dir, "java", "java.security"),
		"-Dlog4j.configurationFile="+filepath.Join(i.dir, "java", "log4j2.properties"))
}

// Sharing is class data sharing for one main class of one release. Until there is an archive,
// processes list the classes that they load, and the first that runs well has its list archived.
type Sharing struct {
	Images    *Images
	Name      string
	ClassPath []string
	ListFile  string // where this process may list its classes
}

func (s Sharing) archive() string { return filepath.Join(s.Images.dir, s.Name+".jsa") }

// Option is the JVM's option.
func (s Sharing) Option() string {
	if _, err := os.Stat(s.archive()); err == nil {
		return "-XX:SharedArchiveFile=" + s.archive()
	}
	return "-XX:DumpLoadedClassList=" + s.ListFile
}

// Archive is called once a process that ran well has ended.
func (s Sharing) Archive(ctx context.Context) error {
	if _, err := os.Stat(s.ListFile); err != nil {
		return nil // The process used an archive, and listed nothing.
	}
	if _, begun := s.Images.archives.LoadOrStore(s.Name, true); begun {
		return nil
	}
	partial := s.archive() + ".partial"
	dump := exec.CommandContext(ctx, "java", "-Xshare:dump", "-XX:+UseSerialGC", "-Xmx512m", "-Xlog:disable",
		"-XX:SharedClassListFile="+s.ListFile, "-XX:SharedArchiveFile="+partial, "-cp", strings.Join(s.ClassPath, ":"))
	if err := controlplane.Run(dump).Err(); err != nil {
		return err
	}
	return os.Rename(partial, s.archive())
}
