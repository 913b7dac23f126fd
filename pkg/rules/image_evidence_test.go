package rules_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/internal/evidence/image"
	"github.com/flink-guard/flink-guard/pkg/flink/container"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
	"github.com/flink-guard/flink-guard/pkg/guard"
	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/images"
)

// oneImage is a registry that has only orders:1.
type oneImage struct{ reader *image.Reader }

func (o oneImage) Image(ctx context.Context, key container.ImageKey) (*dist.Image, error) {
	if key.Reference != "orders:1" {
		return nil, lookup.ErrAbsent
	}
	return o.reader.Read(ctx, key.Reference)
}

const jobInImage = `spec: {job: {jarURI: "local:///opt/flink/job/orders.jar"}, flinkConfiguration: {high-availability.storageDir: "s3://state/ha"}}`

// addedBy gives the findings that a source adds to those on the manifest alone.
func addedBy(t *testing.T, sources guard.Sources, request guard.Request) (added []string) {
	t.Helper()
	plain := review(t, request)
	request.Sources = sources
	for line := range strings.Lines(text(review(t, request))) {
		if !strings.Contains(text(plain), line) {
			added = append(added, strings.TrimSpace(line))
		}
	}
	return added
}

// assertAdded takes the one finding as "action rule-id: part of its text", or "" for none.
func assertAdded(t *testing.T, want string, added []string) {
	t.Helper()
	if want == "" {
		assert.Empty(t, added)
		return
	}
	require.Len(t, added, 1)
	head, says, _ := strings.Cut(want, ": ")
	action, id, _ := strings.Cut(head, " ")
	assert.Regexp(t, "^"+action+` .*\[`+id+`\]$`, added[0])
	assert.Contains(t, added[0], says)
}

func podSpec(fields string) string { return "spec: {podTemplate: {spec: {" + fields + "}}}" }

func mainWith(fields string) string {
	return "containers: [{name: flink-main-container, " + fields + "}]"
}

func TestTheNodesDecideWhichPlatformIsNeeded(t *testing.T) {
	reader := image.NewReader(image.Options{Local: map[string]string{"orders:1": images.Archive(t, images.Flink(t, "1.20.1"))}})
	defer reader.Close()
	nodeOf := func(architecture string, taints ...corev1.Taint) namespace.Node {
		n := &corev1.Node{Spec: corev1.NodeSpec{Taints: taints}}
		n.Labels = map[string]string{corev1.LabelArchStable: architecture}
		return namespace.Node{Node: n}
	}
	for want, nodes := range map[string][]namespace.Node{
		"deny image-platform: an arm64 node": {nodeOf("arm64")},
		"warn image-platform: an arm64 node": {nodeOf("arm64"), nodeOf("amd64")},
		"":                                   {nodeOf("arm64", corev1.Taint{Key: "arm", Effect: corev1.TaintEffectNoSchedule}), nodeOf("amd64")},
	} {
		added := addedBy(t, guard.Sources{Images: oneImage{reader}, Nodes: &liveCluster{nodes: nodes}}, guard.Request{Operation: rule.Create, Object: flinktest.File(t, flinktest.Application, jobInImage)})
		assertAdded(t, want, slices.DeleteFunc(added, func(line string) bool { return !strings.HasSuffix(line, "[image-platform]") }))
	}
}

func TestRulesOnTheImage(t *testing.T) {
	const jar, claim = "opt/flink/job/orders.jar", ", volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]"
	orders := images.JobJar(t, "com.example.Orders", 17)
	stock := images.Add(t, images.Flink(t, "1.20.1"), images.Files{jar: orders})
	sound := images.Add(t, stock, images.Files{"opt/flink/plugins/s3/s3.jar": "-> ../../opt/flink-s3-fs-presto-1.20.1.jar"})
	with := func(files images.Files) v1.Image { return images.Add(t, sound, files) }
	noJar, arm := with(images.Files{"opt/flink/job/.wh.orders.jar": "", "opt/flink/job/orders-2.jar": orders}), images.For(t, sound, "arm64")
	flink := func(release string) v1.Image {
		return with(images.Files{"opt/flink/lib/.wh..wh..opq": "", "opt/flink/lib/flink-dist_2.12-" + release + ".jar": ""})
	}
	elsewhere := images.WithEnv(t, images.New(t, images.Files{
		"srv/flink/lib/flink-dist-1.20.1.jar": "", "srv/flink/plugins/s3/flink-s3-fs-hadoop.jar": "", jar: orders, "docker-entrypoint.sh": images.Entrypoint,
	}), "FLINK_HOME=/srv/flink")
	mount := func(path string) string { return mainWith("volumeMounts: [{name: v, mountPath: " + path + "}]") }
	enable := func(value string) string {
		return podSpec(mainWith("env: [{name: ENABLE_BUILT_IN_PLUGINS, value: '" + value + "'}]"))
	}
	anyOf := func(values string) string {
		return podSpec("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" +
			"{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [" + values + "]}]}]}}}")
	}
	python := flinktest.Job("entryClass: org.apache.flink.client.python.PythonDriver, jarURI: 'local:///any.jar', args: [-py, /opt/job.py]")

	runImageCases(t, map[string]imageCase{
		"sound":         {sound, "", ""},
		"no such tag":   {sound, "spec: {image: 'orders:2'}", `deny image-missing: no image "orders:2"`},
		"but suspended": {sound, "spec: {image: 'orders:2', job: {state: suspended}}", "warn image-missing: no image"},
		"a placeholder": {sound, "spec: {image: 'orders:${TAG}'}", "warn not-checked: placeholder"},
		"none named":    {sound, "spec: {image: null}", "warn not-checked: names none"},

		"arm, any node":      {arm, "", "warn image-platform: only for linux/arm64"},
		"arm on arm":         {arm, podSpec("nodeSelector: {kubernetes.io/arch: arm64}"), ""},
		"amd on arm":         {sound, flinktest.Config("kubernetes.taskmanager.node-selector: 'kubernetes.io/arch:arm64'"), "deny image-platform: the TaskManager can land on an arm64"},
		"amd on either":      {sound, anyOf("amd64, arm64"), "warn image-platform: Build it for linux/arm64"},
		"arm with no choice": {arm, anyOf("amd64"), "deny image-platform: amd64"},

		"no Flink":        {images.New(t, images.Files{jar: orders}), "", "deny image-flink: no flink-dist jar"},
		"another major":   {flink("2.1.0"), "", "deny image-flink: set flinkVersion: v2_1"},
		"another minor":   {flink("1.19.3"), "", "warn image-flink: has Flink 1.19.3, but flinkVersion says 1.20"},
		"another home":    {elsewhere, "", `deny image-flink: Set this to "/srv/flink/conf"`},
		"mounted there":   {elsewhere, flinktest.Config("kubernetes.flink.conf.dir: /srv/flink/conf"), ""},
		"a link to there": {images.Add(t, elsewhere, images.Files{"opt/flink/conf": "-> /srv/flink/conf"}), "", ""},

		"no jar":               {noJar, "", "deny job-file: that directory has orders-2.jar"},
		"not a jar":            {with(images.Files{jar: "<html>404</html>"}), "", "deny job-file: is not a jar"},
		"a directory":          {sound, flinktest.Job("jarURI: 'local:///opt/flink/job'"), "deny job-file: is a directory"},
		"a claim":              {noJar, podSpec(mount("/opt/flink/job") + claim), `warn not-checked: the volume "v" may supply it`},
		"an init container":    {noJar, podSpec(mount("/opt/flink/job") + ", volumes: [{name: v, emptyDir: {}}], initContainers: [{name: i, image: i, volumeMounts: [{name: v, mountPath: /v}]}]"), "warn not-checked: may supply it"},
		"an entrypoint":        {images.Add(t, noJar, images.Files{"docker-entrypoint.sh": "/usr/bin/curl -O $JAR"}), "", "warn not-checked: which is not Flink's own, may supply"},
		"hidden":               {sound, podSpec(mount("/opt/flink/job") + ", volumes: [{name: v, emptyDir: {}}]"), ""}, // hidden-files has it already
		"hidden behind a link": {with(images.Files{jar: "-> /data/a.jar", "data/a.jar": orders}), podSpec(mount("/data") + ", volumes: [{name: v, emptyDir: {}}]"), "deny job-file: hides the jar"},
		"standalone, in lib":   {images.Add(t, noJar, images.Files{"opt/flink/lib/o.jar": orders}), "spec: {mode: standalone, job: {entryClass: com.example.Orders}}", "warn job-file: has no file"},
		"over https":           {sound, flinktest.Job("jarURI: 'https://repo.example/o.jar'"), "warn not-checked: neither in the image nor in a bucket"},
		"no script":            {sound, python, `deny job-file: no file "/opt/job.py"`},
		"a module":             {sound, flinktest.Job("args: [-pym, orders]"), "warn not-checked: the Python program"},
		"a script":             {with(images.Files{"opt/job.py": ""}), python, ""},

		"a mistyped class":  {sound, flinktest.Job("entryClass: com.example.Order"), `deny entry-class: The jar has "com.example.Orders"`},
		"a moved class":     {sound, flinktest.Job("entryClass: org.shop.Orders"), `deny entry-class: The jar has "com.example.Orders"`},
		"a class in usrlib": {with(images.Files{"opt/flink/usrlib/a/b.jar": images.JobJar(t, "B", 8)}), flinktest.Job("entryClass: B"), ""},
		"a mount in lib":    {sound, "spec: {job: {entryClass: B}, podTemplate: {spec: {" + mount("/opt/flink/lib/more") + claim + "}}}", `warn not-checked: the class "B"`},
		"no Main-Class":     {with(images.Files{jar: images.Jar(t, images.Files{"A.class": ""})}), "", "deny entry-class: names no Main-Class"},
		"a newer Java":      {with(images.Files{jar: images.JobJar(t, "A", 21)}), "", "deny entry-class: compiled for Java 21, but the image has Java 17"},

		"no plugin":           {stock, "", "deny image-plugin: Add flink-s3-fs-presto-1.20.1.jar to the variable"},
		"enabled":             {stock, enable("flink-s3-fs-hadoop-1.20.1.jar;flink-s3-fs-presto-1.20.1.jar"), ""},
		"enabled by image":    {images.WithEnv(t, stock, "ENABLE_BUILT_IN_PLUGINS=flink-s3-fs-hadoop-1.20.1.jar"), "", ""},
		"of another release":  {stock, enable("flink-s3-fs-presto-1.20.0.jar"), "deny image-plugin: Name flink-s3-fs-presto-1.20.1.jar instead"},
		"for one role":        {stock, flinktest.Config("containerized.master.env.ENABLE_BUILT_IN_PLUGINS: flink-s3-fs-presto-1.20.1.jar"), "deny image-plugin: the TaskManager has no"},
		"in no folder":        {images.Add(t, stock, images.Files{"opt/flink/plugins/flink-s3-fs-presto.jar": ""}), "", "deny image-plugin: a folder of its own"},
		"the other S3 plugin": {sound, flinktest.Config("state.savepoints.dir: 's3a://state/savepoints'"), "deny image-plugin: Add flink-s3-fs-hadoop-1.20.1.jar"},
		"from a ConfigMap":    {stock, podSpec(mainWith("envFrom: [{configMapRef: {name: c}}]")), "warn not-checked: the plugin for s3://"},
		"on a volume":         {stock, podSpec(mount("/opt/flink/plugins/s3") + claim), "warn not-checked: the plugin for s3://"},
		"no Hadoop":           {sound, flinktest.Job("initialSavepointPath: 'hdfs://nn/sp'"), "deny image-plugin: Hadoop"},
		"Hadoop":              {with(images.Files{"opt/flink/lib/h.jar": images.JobJar(t, "org.apache.hadoop.fs.FileSystem", 8)}), flinktest.Job("initialSavepointPath: 'hdfs://nn/sp'"), ""},
	})
}

type imageCase struct {
	image       v1.Image
	patch, want string
}

func runImageCases(t *testing.T, cases map[string]imageCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			reader := image.NewReader(image.Options{Local: map[string]string{"orders:1": images.Archive(t, c.image)}})
			defer reader.Close()
			object := flinktest.File(t, flinktest.Application, jobInImage, c.patch)
			assertAdded(t, c.want, addedBy(t, guard.Sources{Images: oneImage{reader}}, guard.Request{Operation: rule.Create, Object: object}))
		})
	}
}
