package rules_test

import (
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/flink-guard/flink-guard/test/flinktest"
	"github.com/flink-guard/flink-guard/test/images"
)

const (
	ordersJar  = "opt/flink/job/orders.jar"
	presto     = "flink-s3-fs-presto-1.20.1.jar"
	prestoDir  = "/opt/flink/plugins/flink-s3-fs-presto-1.20.1"
	entrypoint = "docker-entrypoint.sh"
	scratch    = ", volumes: [{name: v, emptyDir: {}}]"
	onClaim    = ", volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]"
	asksForS3  = "env: [{name: ENABLE_BUILT_IN_PLUGINS, value: " + presto + "}]"
	readOnlyFS = "securityContext: {readOnlyRootFilesystem: true}"
)

// withoutPlugin is Flink's image with the job's jar, and withPlugin also has the plugin for S3 installed.
func withoutPlugin(t *testing.T, layers ...images.Files) v1.Image {
	return images.Add(t, images.Add(t, images.Flink(t, "1.20.1"), images.Files{ordersJar: images.JobJar(t, "Orders", 17)}), layers...)
}

func withPlugin(t *testing.T, layers ...images.Files) v1.Image {
	return images.Add(t, withoutPlugin(t, images.Files{"opt/flink/plugins/s3/s3.jar": "-> ../../opt/" + presto}), layers...)
}

func mountedAt(path string) string { return "volumeMounts: [{name: v, mountPath: " + path + "}]" }

func mainHas(fields ...string) string { return podSpec(mainWith(strings.Join(fields, ", "))) }

func TestAPluginIsEnabledOnlyIfTheEntrypointCanLinkIt(t *testing.T) {
	image := withoutPlugin(t)
	open := withoutPlugin(t, images.Files{"opt/flink/plugins/": images.Owned(9999, 0, 0o775, "")})
	runImageCases(t, map[string]imageCase{
		"a read-only root":       {image, mainHas(asksForS3, readOnlyFS), "deny image-plugin: Mount an emptyDir at " + prestoDir},
		"with that volume":       {image, podSpec(mainWith(asksForS3+", "+readOnlyFS+", "+mountedAt(prestoDir)) + scratch), ""},
		"with one over all":      {image, podSpec(mainWith(asksForS3+", "+readOnlyFS+", "+mountedAt("/opt/flink/plugins")) + scratch), ""},
		"a read-only volume":     {image, podSpec(mainWith(asksForS3+", "+mountedAt("/opt/flink/plugins, readOnly: true")) + scratch), `deny image-plugin: the volume "v" is read-only`},
		"installed as well":      {withPlugin(t), mainHas(asksForS3, readOnlyFS), ""},
		"another user":           {image, mainHas(asksForS3, "securityContext: {runAsUser: 1000}"), `deny image-plugin: the user 1000 may not write to "/opt/flink/plugins"`},
		"the image's own user":   {images.As(t, image, "1000:1000"), mainHas(asksForS3), "deny image-plugin: the user 1000"},
		"the owner":              {images.As(t, image, "flink"), mainHas(asksForS3), ""},
		"in the group that may":  {open, mainHas(asksForS3, "securityContext: {runAsUser: 1000}"), ""},
		"root with no rights":    {image, mainHas(asksForS3, "securityContext: {capabilities: {drop: [ALL]}}"), "deny image-plugin: the user 0"},
		"one that no path needs": {withPlugin(t), mainHas(strings.ReplaceAll(asksForS3, "presto", "hadoop"), "securityContext: {runAsUser: 1000}"), "warn image-plugin: is not enabled"},
		"plugins elsewhere":      {images.WithEnv(t, image, "FLINK_PLUGINS_DIR=/plugins"), mainHas(asksForS3), "deny image-plugin: Install it in a folder of its own under /plugins"},
		"a script that ignores":  {withoutPlugin(t, images.Files{entrypoint: images.PassThrough}), mainHas(asksForS3), "deny image-plugin: does not read the variable"},
		"a script that may not":  {withoutPlugin(t, images.Files{entrypoint: "#!/bin/sh\nexec /own.sh \"$@\"\n"}), mainHas(asksForS3), "warn not-checked: the plugin for s3://"},
	})
}

func TestAnyOtherEntrypointMayBringFiles(t *testing.T) {
	cases := map[string]imageCase{
		"but not one that only starts Flink": {withoutPlugin(t, images.Files{entrypoint: images.PassThrough}), "", "deny image-plugin: Install flink-s3-fs-presto"},
	}
	for _, line := range []string{"ln -s /opt/flink/opt/s3.jar plugins/s3/", ". setup", `"/usr/local/bin/wrapper"`, "install -D a b"} {
		for name, script := range map[string]string{"before Flink's: ": images.Entrypoint, "before exec: ": images.PassThrough} {
			cases[name+line] = imageCase{withoutPlugin(t, images.Files{entrypoint: strings.Replace(script, "\n", "\n"+line+"\n", 1)}), "", "warn not-checked: the plugin for s3://"}
		}
	}
	runImageCases(t, cases)
}

func TestAMountFollowsTheImagesLinks(t *testing.T) {
	linked := images.WithEnv(t, images.New(t, images.Files{
		entrypoint: images.Entrypoint, "opt/flink": "-> flink-1.20.1", "opt/flink-1.20.1/bin/kubernetes-jobmanager.sh": "",
		"opt/flink-1.20.1/lib/flink-dist-1.20.1.jar": "", "opt/flink-1.20.1/job/orders.jar": images.JobJar(t, "Orders", 17),
		"opt/flink-1.20.1/opt/" + presto: "",
	}), "PATH=/opt/flink/bin")
	runImageCases(t, map[string]imageCase{
		"no volume":         {linked, "", "deny image-plugin: has no file system plugin"},
		"one plugin":        {linked, podSpec(mainWith(mountedAt("/opt/flink/plugins/s3")) + onClaim), `warn not-checked: the volume "v" may supply it`},
		"all plugins":       {linked, podSpec(mainWith(mountedAt("/opt/flink/plugins")) + onClaim), `warn not-checked: the volume "v" may supply it`},
		"room for the link": {linked, podSpec(mainWith(asksForS3+", "+readOnlyFS+", "+mountedAt("/opt/flink/plugins")) + scratch), ""},
		"by the real name":  {images.Add(t, linked, images.Files{"opt/flink/plugins/s3/" + presto: ""}), podSpec(mainWith(mountedAt("/opt/flink-1.20.1/job")) + scratch), "deny job-file: hides the jar"},
	})
}

func TestWhatKeepsAnImageFromStarting(t *testing.T) {
	orders := images.JobJar(t, "Orders", 17)
	with := func(path, content string) v1.Image { return withPlugin(t, images.Files{path: content}) }
	private, forGroup := with(ordersJar, images.Owned(0, 0, 0o600, orders)), with(ordersJar, images.Owned(0, 2000, 0o640, orders))
	class := func(content string) v1.Image {
		return with(ordersJar, images.Jar(t, images.Files{"META-INF/MANIFEST.MF": "Main-Class: Orders\n", "Orders.class": content}))
	}
	python := flinktest.Job("entryClass: org.apache.flink.client.python.PythonDriver, args: [-py, /job.py]")
	runImageCases(t, map[string]imageCase{
		"root's jar":              {private, "", `deny entry-class: the user 9999 may not read "/opt/flink/job/orders.jar" (owner 0:0, mode 0600)`},
		"and Flink stays root":    {images.Add(t, private, images.Files{entrypoint: images.PassThrough}), "", ""},
		"Flink's jar":             {with(ordersJar, images.Owned(9999, 9999, 0o600, orders)), "", ""},
		"but another user":        {with(ordersJar, images.Owned(9999, 9999, 0o600, orders)), mainHas("securityContext: {runAsUser: 1000}"), "deny entry-class: the user 1000"},
		"a closed directory":      {with("opt/flink/job/", images.Owned(0, 0, 0o644, "")), "", `deny entry-class: may not enter "/opt/flink/job"`},
		"in the jar's group":      {forGroup, podSpec("securityContext: {runAsUser: 1000, fsGroup: 2000}"), ""},
		"which gosu leaves":       {forGroup, podSpec("securityContext: {fsGroup: 2000}"), "deny entry-class: the user 9999"},
		"OpenShift's user could":  {with(ordersJar, images.Owned(0, 0, 0o640, orders)), "", "warn entry-class: may not read"},
		"a jar in usrlib":         {with("opt/flink/usrlib/b.jar", images.Owned(0, 0, 0o600, images.JobJar(t, "B", 8))), flinktest.Job("entryClass: B"), "deny entry-class: b.jar"},
		"a script":                {with("job.py", images.Owned(0, 0, 0o600, "")), python, "deny entry-class: cannot open the script"},
		"Flink itself":            {with("opt/flink/lib/", images.Owned(0, 0, 0o700, "")), "", "deny image-flink: cannot open its own jar"},
		"a plugin's folder":       {with("opt/flink/plugins/metrics-jmx/", images.Owned(0, 0, 0o700, "")), "", "deny image-plugin: metrics-jmx"},
		"a plugin":                {with("opt/flink/opt/"+presto, images.Owned(0, 0, 0o600, "")), "", "deny image-plugin: cannot open the plugin for s3://"},
		"non-root by name":        {images.As(t, withPlugin(t), "flink"), podSpec("securityContext: {runAsNonRoot: true}"), "warn image-flink: Set runAsUser"},
		"non-root by number":      {images.As(t, withPlugin(t), "9999"), podSpec("securityContext: {runAsNonRoot: true}"), ""},
		"no entrypoint":           {with(".wh."+entrypoint, ""), "", "deny image-flink: which the image does not have"},
		"but another":             {withPlugin(t, images.Files{".wh." + entrypoint: "", "own.sh": ""}), flinktest.Config("kubernetes.entry.path: /own.sh"), ""},
		"but one on a volume":     {with(".wh."+entrypoint, ""), podSpec(mainWith(mountedAt("/"+entrypoint+", subPath: e")) + onClaim), ""},
		"not executable":          {with(entrypoint, images.Owned(0, 0, 0o644, images.Entrypoint)), "", "deny image-flink: is not executable"},
		"saved on Windows":        {with(entrypoint, strings.ReplaceAll(images.Entrypoint, "\n", "\r\n")), "", "deny image-flink: LF line ends"},
		"two Flinks":              {with("opt/flink/lib/flink-dist-1.20.0.jar", ""), "", "deny image-flink: has both"},
		"an empty plugin folder":  {with("opt/flink/plugins/gs/", ""), "", `deny image-plugin: "/opt/flink/plugins/gs" has no jar`},
		"a jar too deep":          {with("opt/flink/plugins/gs/lib/gs.jar", ""), "", "deny image-plugin: has no jar directly in it"},
		"a link that leads off":   {with("opt/flink/plugins/gs/gs.jar", "-> ../../opt/gone.jar"), "", "deny image-plugin: has no jar"},
		"an empty volume as one":  {withPlugin(t), podSpec(mainWith(mountedAt("/opt/flink/plugins/gs")) + scratch), "deny image-plugin: has no jar"},
		"a claim fills it":        {with("opt/flink/plugins/gs/", ""), podSpec(mainWith(mountedAt("/opt/flink/plugins/gs")) + onClaim), ""},
		"the entrypoint fills it": {withoutPlugin(t, images.Files{prestoDir + "/": ""}), mainHas(asksForS3), ""},
		"a filtered class":        {class("\xef\xbf\xbd\xef\xbf\xbd\x00\x00\x00="), "", "deny entry-class: is damaged"},
		"an empty class":          {class(""), "", "deny entry-class: is damaged"},
	})
}
