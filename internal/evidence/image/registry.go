package image

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	dockerconfig "github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/credentials"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
)

func registryVariants(ctx context.Context, reference string) ([]variant, error) {
	parsed, err := name.ParseReference(reference)
	if err != nil {
		return nil, refuse("it is not an image reference")
	}
	found, err := remote.Get(parsed, remote.WithContext(ctx), remote.WithAuthFromKeychain(namedOnly{}),
		remote.WithTransport(reach.Transport()), remote.WithJobs(layersAtOnce), remote.WithUserAgent("flink-guard"),
		remote.WithRetryBackoff(remote.Backoff{Steps: 1})) // Read tries all of it again
	switch {
	case err != nil:
		return nil, registryError(parsed.Context().RegistryStr(), err)
	case found.MediaType.IsIndex():
		return new(indexWalk).index(inRegistry(found.ImageIndex()))
	}
	return singleVariant(found.Image())
}

type registryIndex struct{ v1.ImageIndex }

func inRegistry(index v1.ImageIndex, err error) (imageIndex, error) { return registryIndex{index}, err }

func (i registryIndex) child(digest v1.Hash) (imageIndex, error) {
	return inRegistry(i.ImageIndex.ImageIndex(digest))
}

// registryError tells an absence from a refusal. A 404 counts only with the registry's own code
// for it, since a proxy in the way answers 404 too. The body is left out: it can be a whole web page.
func registryError(registry string, err error) error {
	answer, ok := errors.AsType[*transport.Error](err)
	if !ok {
		return fmt.Errorf("cannot reach %s: %.200s", registry, reach.Cause(err).Error())
	}
	for _, detail := range answer.Errors {
		if answer.StatusCode == http.StatusNotFound && (detail.Code == transport.ManifestUnknownErrorCode || detail.Code == transport.NameUnknownErrorCode) {
			return lookup.ErrAbsent
		}
	}
	if answer.StatusCode == http.StatusUnauthorized || answer.StatusCode == http.StatusForbidden {
		return fmt.Errorf("%s refused access (HTTP %d); log in with `docker login`, or give the image with --image", registry, answer.StatusCode)
	}
	return fmt.Errorf("%s answered HTTP %d", registry, answer.StatusCode)
}

// withoutAnswer keeps a download's URL and the body of its answer out of an error. Either can hold a signature.
func withoutAnswer(err error) error {
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		return fmt.Errorf("the registry answered HTTP %d for a part of it", answer.StatusCode)
	}
	return reach.Cause(err)
}

// namedOnly is Docker's keychain, for the registries that the caller's own configuration names.
// A credsStore is asked about any host, and some helpers answer for any host with a cloud token,
// which would then go to whichever registry a manifest names.
type namedOnly struct{}

func (namedOnly) Resolve(target authn.Resource) (authn.Authenticator, error) {
	config, err := dockerconfig.Load(os.Getenv("DOCKER_CONFIG"))
	if err != nil {
		return nil, err
	}
	host := target.RegistryStr()
	named := config.CredentialsStore == "" || config.CredentialHelpers[host] != ""
	for address := range config.AuthConfigs {
		named = named || credentials.ConvertToHostname(address) == host
	}
	if !named {
		return authn.Anonymous, nil
	}
	return authn.DefaultKeychain.Resolve(target)
}
