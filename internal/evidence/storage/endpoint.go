package storage

import (
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
)

// CheckEndpoint compares the endpoint that a job has for a path, which is "" if it names none, with the one that
// is asked here. It fails if they are surely two stores, which can each have a bucket of that name.
// They are not surely the same if the caller's has another address, as it does behind a port-forward.
func (s *Storage) CheckEndpoint(ctx context.Context, path, jobs string) (same bool, err error) {
	scheme, _, _ := split(path)
	var callers, variable, cloud string
	switch kind, _ := storeOf(scheme); kind {
	case storeS3:
		client, err := s.s3.load(ctx)
		if err != nil {
			return false, reach.Unanswered(err)
		}
		callers, variable, cloud = aws.ToString(client.Options().BaseEndpoint), "AWS_ENDPOINT_URL_S3", ".amazonaws.com"
	case storeGCS:
		callers, variable, cloud = os.Getenv(gcsEmulator), gcsEmulator, ".googleapis.com"
	default:
		return true, nil
	}
	inCloud := func(endpoint string) bool {
		return endpoint == "" || strings.HasSuffix(addressOf(endpoint).Hostname(), cloud)
	}
	switch {
	case inCloud(callers) && !inCloud(jobs):
		return false, errors.New("the job uses its own endpoint, and only one that you name is contacted; set " + variable)
	case !inCloud(callers) && inCloud(jobs) && jobs != "":
		return false, errors.New("the job uses the public cloud, and you have named another endpoint; unset " + variable)
	}
	return inCloud(callers) || addressOf(callers).Host == addressOf(jobs).Host, nil
}

func addressOf(endpoint string) *url.URL {
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}
	if parsed, err := url.Parse(strings.ToLower(endpoint)); err == nil {
		return parsed
	}
	return &url.URL{}
}
