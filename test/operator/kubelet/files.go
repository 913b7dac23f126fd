package kubelet

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/image"
)

// host is where a container sees the machine's own files. Links lead there from its root folder.
const host = "/.host"

func (c *container) root(path string) string { return filepath.Join(c.dir, c.spec.Name+".root", path) }

// fstab lists the container's mounts.
func (c *container) fstab() string { return filepath.Join(c.dir, c.spec.Name+".fstab") }

// layOut makes the container's root folder anew: the image's files, its volumes, and the machine's programs.
func (c *container) layOut(ctx context.Context, shared ...string) error {
	out := c.kubelet.Dir.Out(c.Namespace)
	err := os.RemoveAll(c.root("/"))
	for _, dir := range []string{c.root(host), c.root("/tmp"), c.root("/opt/flink/plugins"), out} {
		err = errors.Join(err, os.MkdirAll(dir, 0o750))
	}
	mounts := fmt.Sprintf("/ %s none rbind\n", c.root(host))
	bind := func(from, to string, readOnly bool) {
		if info, _ := os.Stat(from); info == nil || info.IsDir() {
			err = errors.Join(err, os.MkdirAll(from, 0o750), os.MkdirAll(c.root(to), 0o750))
		} else {
			err = errors.Join(err, c.touch(to))
		}
		mounts += fmt.Sprintf("%s %s none bind,X-mount.mkdir,%s\n", from, c.root(to), map[bool]string{true: "ro", false: "rw"}[readOnly])
	}
	files, imageErr := c.imageFiles(ctx)
	for path, from := range files {
		bind(from, path, true)
	}
	// As in a real container, a volume hides what lies under it.
	for _, mount := range slices.SortedFunc(slices.Values(c.spec.VolumeMounts), func(a, b corev1.VolumeMount) int { return strings.Compare(a.MountPath, b.MountPath) }) {
		volume := c.Spec.Volumes[slices.IndexFunc(c.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		bind(filepath.Join(c.volumeDir(volume), mount.SubPath), mount.MountPath, mount.ReadOnly || volume.ConfigMap != nil || volume.Secret != nil)
	}
	err = errors.Join(err, imageErr, os.WriteFile(c.fstab(), []byte(mounts), 0o600),
		os.Symlink(host+out, c.root("/opt/flink/out")), c.touch(c.spec.TerminationMessagePath))

	entries, readErr := os.ReadDir("/")
	for _, entry := range entries {
		if name := entry.Name(); name != "tmp" && name != "opt" {
			shared = append(shared, "/"+name)
		}
	}
	for _, path := range append(shared, string(c.kubelet.Dir), filepath.Dir(c.kubelet.Images.JobJar())) {
		err = errors.Join(err, c.share(path))
	}
	return errors.Join(err, readErr)
}

func (c *container) touch(path string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(c.root(path)), 0o750), os.WriteFile(c.root(path), nil, 0o600))
}

// imageFiles says where on the machine each file of the container's image is.
func (c *container) imageFiles(ctx context.Context) (map[string]string, error) {
	if c.spec.Image == controlplane.GuardImage {
		return map[string]string{"/usr/local/bin/flink-guard": c.kubelet.Guard}, nil
	}
	return c.kubelet.Images.Files(ctx, c.flinkVersion(), c.jobJars(), c.tagged(image.NoPlugin))
}

var (
	localJar     = regexp.MustCompile(`(?:local|file):/*(/[^\s'";,\]\\]+\.jar)`)
	flinkVersion = regexp.MustCompile(`(?:version: '?|"flinkVersion":")(v\d_\d+)`)
)

// flinkVersion is the release that the spec says the image holds.
func (p *pod) flinkVersion() string {
	if match := flinkVersion.FindStringSubmatch(p.description()); match != nil {
		return match[1]
	}
	return "v1_20"
}

// jobJars are where the image has the test job: at each local path that the spec names, or else, in standalone mode, in usrlib.
func (c *container) jobJars() (paths []string) {
	if c.tagged(image.NoJar) {
		return nil
	}
	description := c.description()
	for _, match := range localJar.FindAllStringSubmatch(description, -1) {
		paths = append(paths, match[1])
	}
	if len(paths) == 0 && (c.Labels["type"] == "flink-standalone-kubernetes" || strings.Contains(description, `"mode":"standalone"`)) {
		return []string{"/opt/flink/usrlib/job.jar"}
	}
	return paths
}

// description is the pod's Flink configuration or, for a rehearsal, the resources that it is told of.
func (p *pod) description() string {
	for _, variable := range p.main.spec.Env {
		if variable.Name != "FLINK_GUARD_REHEARSAL" {
			continue
		}
		if unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(variable.Value))); err == nil {
			text, _ := io.ReadAll(unpacked)
			return string(text)
		}
	}
	dir := p.volumeDir(corev1.Volume{Name: "flink-config-volume"})
	flat, _ := os.ReadFile(dir + "/flink-conf.yaml") // One of the two is there.
	nested, _ := os.ReadFile(dir + "/config.yaml")
	return string(flat) + string(nested)
}

// share shows the container a path of the machine, around whatever the container has there already.
func (c *container) share(path string) error {
	for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Readlink(c.root(dir)); err == nil {
			return nil
		}
	}
	own, err := os.Lstat(c.root(path))
	if err != nil {
		return errors.Join(os.MkdirAll(filepath.Dir(c.root(path)), 0o750), os.Symlink(host+path, c.root(path)))
	}
	if !own.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(path) // What cannot be read is not shared.
	for _, entry := range entries {
		err = errors.Join(err, c.share(filepath.Join(path, entry.Name())))
	}
	return err
}
