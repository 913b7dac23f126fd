// Package container is what a pod's main container would find when it starts: its image, with the
// pod's mounts and variables laid over it. Of the project it imports dist, namespace, pod and what lies below those.
package container

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/dist"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// ImageKey names an image.
type ImageKey struct {
	Reference string
	// Architecture is the one to read if the image has several. It may be empty.
	Architecture string
	// NeverPulled says that the nodes must have the image already, so a registry has no say.
	NeverPulled bool
}

// Images reads images. The answer may be shared, and must not be changed.
type Images interface {
	Image(ctx context.Context, key ImageKey) (*dist.Image, error)
}

// ImageSource is where a request has its Images.
const ImageSource = lookup.Source[Images](lookup.Images)

var askImage = lookup.Define(ImageSource, Images.Image, func(key ImageKey) string { return "the image " + redact.Quote(key.Reference) })

// Container is one role's main container.
type Container struct {
	// Image is nil unless it was found.
	*dist.Image
	Reference string
	// Field is the place that names the image.
	Field api.Field
	Role  *workload.Role
	Pod   *pod.Pod
	// Flink has no Home if the image has no Flink.
	Flink dist.Flink
	// Entrypoint is zero if the image does not show it.
	Entrypoint dist.Entrypoint

	w *workload.Workload
}

// Of looks up the role's image. For a session job it is that of its cluster.
// The container is nil only if the outcome is Unknown.
func Of(w *workload.Workload, role *workload.Role) (*Container, lookup.Outcome) {
	if !w.Evidence.Has(lookup.Images) {
		return nil, lookup.Unknown
	}
	host := w.Host()
	if host == nil {
		return nil, unchecked(w, "its session cluster is not in sight", "add the cluster's manifest, or pass --cluster")
	}
	c := &Container{Role: role, Pod: pod.Of(w, role), w: host}
	switch c.Reference, c.Field = pod.Image(host, role); {
	case c.Reference == "":
		return nil, unchecked(w, "the resource names none", "set spec.image, or pass --operator-config if the operator's defaults name it")
	case host.Resource.Unresolved(c.Reference):
		return nil, unchecked(w, "its name holds a placeholder", "render the manifest first")
	}
	key := ImageKey{Reference: strings.TrimSpace(c.Reference), NeverPulled: c.Pod.Main().ImagePullPolicy == corev1.PullNever}
	if allowed := c.Architectures(); len(allowed) > 0 {
		key.Architecture = allowed[0]
	}
	image, outcome := askImage.Ask(w.Evidence, key)
	if outcome == lookup.Found {
		c.Image = image
		c.Flink, _ = image.Flink()
		c.Entrypoint = c.readEntrypoint()
	}
	return c, outcome
}

func unchecked(w *workload.Workload, why, fix string) lookup.Outcome {
	w.Evidence.Note(lookup.Failure{What: "the image", Err: errors.New(why), Fix: fix})
	return lookup.Unknown
}

// Command is the program that Flink has the container run, whatever the image's own ENTRYPOINT is.
func (c *Container) Command() string { return strings.Join(c.Pod.Main().Command, " ") }

func (c *Container) readEntrypoint() dist.Entrypoint {
	switch command := c.Command(); {
	case !path.IsAbs(command) || c.Mounted(command) || c.w.Resource.Unresolved(command):
		return dist.Entrypoint{}
	case c.Kind(command) != dist.File: // which is a fault of its own, so the rest is judged as if Flink's were there
		return dist.Entrypoint{Known: true, LinksPlugins: true}
	default:
		script, _ := c.Text(command)
		return dist.ReadEntrypoint(script)
	}
}

// Variable is a variable's value in the container. It is not known if it comes from elsewhere in the cluster.
// Variables that envFrom may bring are left to the caller to allow for.
func (c *Container) Variable(name string) (value string, known bool) {
	variable, set := c.Pod.Variable(name)
	if !set || c.showsVariable(variable) {
		return c.Env[name], true
	}
	return variable.Value, variable.ValueFrom == nil && !strings.Contains(variable.Value, "$(") && !c.w.Resource.Unresolved(variable.Value)
}

// Dir is where Flink looks for "lib", "plugins" or "conf". A variable such as FLINK_LIB_DIR can move each.
func (c *Container) Dir(name string) string {
	moved, _ := c.Variable("FLINK_" + strings.ToUpper(name) + "_DIR")
	return path.Clean(cmp.Or(moved, path.Join(cmp.Or(c.Flink.Home, dist.DefaultHome), name)))
}

// UserLibDir lies beside lib, and its jars are on the job's class path.
func (c *Container) UserLibDir() string { return path.Join(path.Dir(c.Dir("lib")), "usrlib") }
