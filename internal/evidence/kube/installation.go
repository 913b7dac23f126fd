package kube

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// PolicyAnnotation names the policy's ConfigMap, as NAMESPACE/NAME. The chart writes it on the webhook configurations.
	PolicyAnnotation = "flink-guard.io/policy"
	// PolicyEntry is the policy file in that ConfigMap.
	PolicyEntry = "policy.yaml"
)

// Installation is flink-guard as its webhook configurations describe it. Only a cluster's administrator can write those.
type Installation struct {
	// Annotations is nil if it is not installed.
	Annotations map[string]string
	// ValidateOnly is true if it is known to fill nothing in.
	ValidateOnly bool
}

// FindInstallation asks for the mutating configurations first, as the validating ones hold the rehearsals' secret, and fewer may read them.
func FindInstallation(ctx context.Context, c *Client) (found Installation, err error) {
	for _, plural := range []string{"mutatingwebhookconfigurations", "validatingwebhookconfigurations"} {
		noneMutates := plural == "validatingwebhookconfigurations" && err == nil
		from := Collection{GroupVersionResource: schema.GroupVersionResource{Group: "admissionregistration.k8s.io", Version: "v1", Resource: plural}}
		_, err = c.List(ctx, from, func(object []byte) {
			configuration, _ := Decode[struct {
				Metadata struct {
					Annotations map[string]string `json:"annotations"`
				} `json:"metadata"`
			}](object)
			if annotations := configuration.Metadata.Annotations; found.Annotations == nil && annotations[PolicyAnnotation] != "" {
				found = Installation{Annotations: annotations, ValidateOnly: noneMutates}
			}
		})
		if found.Annotations != nil {
			return found, nil
		}
	}
	return found, err
}

// Policy reads the installed policy file.
func (i Installation) Policy(ctx context.Context, c *Client) ([]byte, error) {
	namespace, name, _ := strings.Cut(i.Annotations[PolicyAnnotation], "/")
	object, err := c.Get(ctx, Core("configmaps", namespace, ""), name)
	if err != nil {
		return nil, err
	}
	configMap, err := Decode[struct {
		Data map[string]string `json:"data"`
	}](object)
	text, found := configMap.Data[PolicyEntry]
	if !found {
		err = errors.Join(err, fmt.Errorf("it has no entry %s", PolicyEntry))
	}
	return []byte(text), err
}
