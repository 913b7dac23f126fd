package preflight

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// maxJar bounds a jar that is downloaded.
const maxJar = 2 << 30

// notOnServer is the HTTP status with which a server said that it has no such jar.
type notOnServer int

func (status notOnServer) Error() string {
	return fmt.Sprintf("the server does not have the jar: it answered HTTP %d", int(status))
}

// sendsHeaders reports whether the cluster signs in to fetch the jar. Many servers tell strangers that a private file does not exist.
func sendsHeaders(w *workload.Workload) bool {
	for v := range w.Config.All() {
		if strings.Contains(v.Key, "user.artifacts.http") && strings.Contains(v.Key, "header") {
			return true
		}
	}
	return false
}

// fetch copies a jar that is not in the image into dir.
func (g *graphs) fetch(ctx context.Context, w *workload.Workload, uri, dir string) (string, error) {
	name := filepath.Join(dir, "job.jar")
	if scheme := workload.ParseLocation(uri).Scheme; scheme == "http" || scheme == "https" {
		return name, reach.Retry(ctx, func() error { return download(ctx, uri, name) })
	}
	if g.noStorage {
		return "", errors.New("--no-storage is set")
	}
	if err := g.stores.reachable(ctx, w, uri); err != nil {
		return "", err
	}
	content, err := g.stores.storage.Open(ctx, uri)
	if err != nil {
		return "", err
	}
	defer content.Close()
	return name, save(name, content)
}

func save(name string, content io.Reader) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(content, maxJar+1))
	if _, onDisk := errors.AsType[*os.PathError](err); !onDisk {
		err = reach.Unanswered(err)
	}
	if size > maxJar {
		err = fmt.Errorf("it is larger than %d GiB", maxJar>>30)
	}
	return errors.Join(err, file.Close())
}

// download sends none of the caller's credentials.
func download(ctx context.Context, uri, name string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, uri, nil)
	if err != nil {
		return errors.New("jarURI is no URL")
	}
	response, err := (&http.Client{Transport: reach.Transport()}).Do(request)
	if err != nil {
		return reach.Unanswered(reach.Cause(err))
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return save(name, response.Body)
	case http.StatusNotFound, http.StatusGone:
		return notOnServer(response.StatusCode)
	}
	return reach.Unanswered(fmt.Errorf("the server answered HTTP %d", response.StatusCode))
}
