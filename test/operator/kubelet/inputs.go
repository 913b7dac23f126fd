package kubelet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// volumeDir is where a volume's files are. Any kind that the bed does not know is an empty folder.
func (p *pod) volumeDir(volume corev1.Volume) string {
	switch {
	case volume.PersistentVolumeClaim != nil:
		return p.kubelet.Dir.Claim(p.Namespace, volume.PersistentVolumeClaim.ClaimName)
	case volume.HostPath != nil:
		return volume.HostPath.Path
	}
	return filepath.Join(p.dir, "volumes", volume.Name)
}

func (p *pod) fillVolumes(ctx context.Context) error {
	for _, volume := range p.Spec.Volumes {
		var files map[string]string
		var err error
		if from := volume.ConfigMap; from != nil {
			files, err = p.data(ctx, "configmap", from.Name, from.Optional)
		} else if from := volume.Secret; from != nil {
			files, err = p.data(ctx, "secret", from.SecretName, from.Optional)
		}
		err = errors.Join(err, os.MkdirAll(p.volumeDir(volume), 0o750))
		for name, text := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(p.volumeDir(volume), name), []byte(text), 0o600))
		}
		if err != nil {
			return fmt.Errorf("MountVolume.SetUp failed for volume %q : %w", volume.Name, err)
		}
	}
	return nil
}

// data reads a "configmap" or a "secret".
func (p *pod) data(ctx context.Context, kind, name string, optional *bool) (data map[string]string, err error) {
	if kind == "configmap" {
		var configMap *corev1.ConfigMap
		configMap, err = p.core().ConfigMaps(p.Namespace).Get(ctx, name, metav1.GetOptions{})
		data = configMap.Data
	} else {
		var secret *corev1.Secret
		secret, err = p.core().Secrets(p.Namespace).Get(ctx, name, metav1.GetOptions{})
		data = map[string]string{}
		for key, value := range secret.Data {
			data[key] = string(value)
		}
	}
	switch {
	case !apierrors.IsNotFound(err):
		return data, err
	case optional != nil && *optional:
		return nil, nil
	}
	return nil, fmt.Errorf("%s %q not found", kind, name)
}

// variables are those of the container's spec.
func (c *container) variables(ctx context.Context) (env []string, _ error) {
	for _, from := range c.spec.EnvFrom {
		if from.SecretRef == nil {
			continue
		}
		data, err := c.data(ctx, "secret", from.SecretRef.Name, from.SecretRef.Optional)
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			env = append(env, from.Prefix+key+"="+value)
		}
	}
	for _, variable := range c.spec.Env {
		value := variable.Value
		switch from := variable.ValueFrom; {
		case from == nil:
		case from.FieldRef != nil:
			value = map[string]string{
				"status.podIP": c.ip, "spec.nodeName": "loopback", "metadata.name": c.Name, "metadata.namespace": c.Namespace,
			}[from.FieldRef.FieldPath]
		case from.SecretKeyRef != nil:
			data, err := c.data(ctx, "secret", from.SecretKeyRef.Name, from.SecretKeyRef.Optional)
			if err != nil {
				return nil, err
			}
			value = data[from.SecretKeyRef.Key]
		}
		env = append(env, variable.Name+"="+value)
	}
	return env, nil
}
