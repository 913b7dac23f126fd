package kubelet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/shlex"

	"github.com/flink-guard/flink-guard/test/operator/image"
)

// patient are Flink settings for a machine with little CPU: nothing times out early, and little polls.
// Before Flink 1.20, some take only milliseconds.
const patient = `heartbeat.interval=30000 heartbeat.timeout=300000 pekko.ask.timeout=2min pekko.tcp.timeout=2min
	pekko.lookup.timeout=2min cluster.registration.initial-timeout=5000 cluster.registration.error-delay=2000
	pekko.fork-join-executor.parallelism-min=2 pekko.fork-join-executor.parallelism-max=4
	pekko.remote-fork-join-executor.parallelism-min=2 pekko.remote-fork-join-executor.parallelism-max=2
	high-availability.kubernetes.leader-election.lease-duration=20min high-availability.kubernetes.leader-election.renew-deadline=19min
	high-availability.kubernetes.leader-election.retry-period=20s web.refresh-interval=100 metrics.fetcher.update-interval=600000`

// standaloneMemory is what the image's start script would work out for a standalone TaskManager.
const standaloneMemory = `cpu.cores=1 memory.network.min=32m memory.network.max=32m memory.managed.size=128m
	memory.framework.heap.size=128m memory.framework.off-heap.size=128m memory.task.heap.size=128m memory.task.off-heap.size=0b
	memory.jvm-metaspace.size=256m memory.jvm-overhead.min=192m memory.jvm-overhead.max=192m`

// enter makes the mounts of an fstab, and runs a program in a root folder. It is
// niced, so that many starting JVMs cannot starve the control plane.
const enter = `mount --all --fstab "$0" && exec nice unshare --wd /opt/flink --root "$@"`

type process struct {
	*exec.Cmd
	log     *os.File
	sharing image.Sharing
}

// ranJob reports whether the process got far enough for its classes to be those of a working one.
func (p process) ranJob() bool {
	log, _ := os.ReadFile(p.log.Name())
	return bytes.Contains(log, []byte("from INITIALIZING to RUNNING"))
}

// command runs Flink's own scripts as one JVM, and anything else as it is written.
func (c *container) command(ctx context.Context, env []string) (p process, err error) {
	k := c.kubelet
	java, err := exec.LookPath("java")
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		return p, err
	}
	home, unshare := filepath.Dir(filepath.Dir(java)), []string{"--user", "--map-root-user", "--mount"}
	var program []string
	if c == c.main && len(c.spec.Args) > 0 {
		program, p.sharing, err = c.jvm(ctx, home)
		unshare = append(unshare, "sh", "-c", enter)
	} else {
		// Such a program reaches no address but its own, and its children end with it.
		program, err = slices.Concat(c.spec.Command, c.spec.Args), c.layOut(ctx, home)
		unshare = append(unshare, "--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", "ip link set lo up && "+enter)
	}
	logFile := k.Dir.Log(c.Namespace, c.Name)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(logFile), 0o750)); err != nil {
		return p, err
	}
	p.Cmd = exec.CommandContext(c.active, "unshare", slices.Concat(unshare, []string{c.fstab(), c.root("/")}, program)...)
	if p.sharing.Images != nil {
		p.Cancel, p.WaitDelay = func() error { return p.Process.Signal(syscall.SIGTERM) }, grace
	}
	p.Env = append([]string{
		"PATH=/opt/flink/bin:" + home + "/bin:" + os.Getenv("PATH") + ":/usr/sbin", "HOME=/tmp", "MALLOC_ARENA_MAX=2",
		// An S3 client asks no cloud for credentials or buckets. The pod's own address has no such server.
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=http://" + c.ip + ":1",
		"JAVA_HOME=" + home, "JAVA_TOOL_OPTIONS=" + strings.Join(k.Images.Properties(c.hosts(), k.Dir.Buckets()), " "),
		"KUBECONFIG=/opt/flink/kubeconfig", "FLINK_HOME=/opt/flink",
		"FLINK_CONF_DIR=/opt/flink/conf", "FLINK_LIB_DIR=/opt/flink/lib", "FLINK_PLUGINS_DIR=/opt/flink/plugins",
	}, env...)
	p.log, err = os.OpenFile(logFile, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	p.Stdout, p.Stderr = p.log, p.log
	return p, err
}

// jvm takes Flink's jars from outside the container, as class data sharing needs the same paths each time.
func (c *container) jvm(ctx context.Context, javaHome string) (program []string, sharing image.Sharing, err error) {
	k, version := c.kubelet, c.flinkVersion()
	classPath, err := k.Images.ClassPath(ctx, version)
	if err != nil {
		return nil, sharing, err
	}
	account, err := k.Client.ServiceAccount(ctx, c.Namespace, c.Spec.ServiceAccountName)
	if err != nil {
		return nil, sharing, err
	}
	if err := errors.Join(c.layOut(ctx, append(slices.Clip(classPath), javaHome)...), os.Rename(account.Kubeconfig, c.root("/opt/flink/kubeconfig"))); err != nil {
		return nil, sharing, err
	}
	main, err := c.entryPoint()
	sharing = image.Sharing{Images: k.Images, Name: version + "-" + c.Labels["component"], ClassPath: classPath, ListFile: c.dir + "/classes"}
	lib := slices.DeleteFunc(c.jobJars(), func(jar string) bool { return filepath.Dir(jar) != "/opt/flink/lib" })
	return slices.Concat([]string{javaHome + "/bin/java"}, k.Images.Options(c.hosts(), k.Dir.Buckets()),
		[]string{sharing.Option(), "-cp", strings.Join(slices.Concat(classPath, lib), ":")}, main), sharing, err
}

// entryPoint is the main class and arguments that the image's scripts would run, bound to the pod's address.
func (c *container) entryPoint() (_ []string, err error) {
	var args []string
	for _, arg := range c.spec.Args {
		args = append(args, strings.ReplaceAll(arg, "$(_POD_IP_ADDRESS)", c.ip))
	}
	if len(args) == 3 && args[0] == "bash" {
		if args, err = shlex.Split(args[2]); err != nil {
			return nil, err
		}
	}
	settings := defines("", patient+fmt.Sprintf(" jobmanager.bind-host=%s rest.bind-address=%[1]s taskmanager.bind-host=%[1]s", c.ip))
	taskManager := slices.Concat(settings, defines("taskmanager.", "host="+c.ip))
	run := func(class string, args ...[]string) ([]string, error) {
		return append([]string{"org.apache.flink." + class}, slices.Concat(args...)...), nil
	}
	configDir := []string{"--configDir", "/opt/flink/conf"}
	switch script, rest := args[0], args[1:]; {
	case script == "kubernetes-jobmanager.sh" && rest[0] == "kubernetes-application":
		return run("kubernetes.entrypoint.KubernetesApplicationClusterEntrypoint", settings, rest[1:])
	case script == "kubernetes-jobmanager.sh":
		return run("kubernetes.entrypoint.KubernetesSessionClusterEntrypoint", settings, rest[1:])
	case script == "kubernetes-taskmanager.sh":
		return run("kubernetes.taskmanager.KubernetesTaskExecutorRunner", configDir, rest, taskManager)
	case script == "standalone-job":
		return run("container.entrypoint.StandaloneApplicationClusterEntryPoint", configDir, settings, rest)
	case script == "jobmanager" && len(rest) > 0:
		return run("runtime.entrypoint.StandaloneSessionClusterEntrypoint", configDir, settings, []string{"--host"}, rest)
	case script == "jobmanager":
		return run("runtime.entrypoint.StandaloneSessionClusterEntrypoint", configDir, settings)
	case script == "taskmanager":
		return run("runtime.taskexecutor.TaskManagerRunner", configDir, taskManager, defines("taskmanager.", standaloneMemory))
	case script == "zookeeper":
		config := "dataDir=/tmp/zookeeper\nclientPort=2181\nadmin.enableServer=false\ntickTime=10000\nclientPortAddress=" + c.ip
		if err := os.WriteFile(c.root("/tmp/zoo.cfg"), []byte(config), 0o600); err != nil {
			return nil, err
		}
		return run("shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain", []string{"/tmp/zoo.cfg"})
	}
	return nil, fmt.Errorf("the test bed runs only Flink and ZooKeeper, not %q", args[0])
}

func defines(prefix, settings string) []string {
	var flags []string
	for setting := range strings.FieldsSeq(settings) {
		flags = append(flags, "-D"+prefix+setting)
	}
	return flags
}
