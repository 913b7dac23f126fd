// Package kube reads from the API server as JSON, and mirrors collections through watches.
// Of the project it may import only the packages under pkg/flink.
package kube

import (
	"context"
	stdjson "encoding/json"
	"fmt"
	"io"
	"path"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// pageSize is kubectl's. Pages are read as streams, so it does not bound memory here.
const pageSize = "500"

// Client reads from the API server as JSON, one object at a time.
type Client struct{ rest *rest.RESTClient }

// NewClient connects lazily: it sends nothing yet.
func NewClient(config *rest.Config) (*Client, error) {
	config = dynamic.ConfigFor(config)
	config.AcceptContentTypes = "application/json"
	// Each live read answers a call from the API server, which paces both. A queue of our own
	// would let one busy tenant make everyone's lookups time out.
	config.QPS = -1
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("configuring the Kubernetes client: %w", err)
	}
	return &Client{rest: client}, nil
}

// Collection is a set of objects that the API server can list and watch.
type Collection struct {
	schema.GroupVersionResource
	Namespace string // empty for all
	Name      string // empty for all
	// Labels and Fields are selectors, and may be empty.
	Labels, Fields string
}

// Core is a collection of the core API group.
func Core(plural, namespace, name string) Collection {
	return Collection{GroupVersionResource: schema.GroupVersionResource{Version: "v1", Resource: plural}, Namespace: namespace, Name: name}
}

func (c Collection) String() string { return path.Join(c.Namespace, c.Resource, c.Name) }

func (c *Client) request(from Collection) *rest.Request { return at(c.rest.Get(), from) }

func at(request *rest.Request, from Collection) *rest.Request {
	root := "/apis"
	if from.Group == "" {
		root = "/api"
	}
	return request.AbsPath(root, from.Group, from.Version).
		NamespaceIfScoped(from.Namespace, from.Namespace != "").Resource(from.Resource)
}

// selecting narrows by field selector, which RBAC can grant for a single name.
func (c *Client) selecting(from Collection) *rest.Request {
	request := c.request(from)
	if from.Name != "" {
		request.Param("fieldSelector", fields.OneTermEqualSelector("metadata.name", from.Name).String())
	} else if from.Fields != "" {
		request.Param("fieldSelector", from.Fields)
	}
	if from.Labels != "" {
		request.Param("labelSelector", from.Labels)
	}
	return request
}

// Create is for questions that are asked by a POST and store nothing: access reviews and dry runs.
func (c *Client) Create(ctx context.Context, in Collection, dryRun bool, object any) ([]byte, error) {
	body, err := stdjson.Marshal(object) // Kubernetes' types are tagged for this package
	if err != nil {
		return nil, err
	}
	request := at(c.rest.Post(), in).SetHeader("Content-Type", "application/json").Body(body).MaxRetries(0).WarningHandler(rest.NoWarnings{})
	if dryRun {
		request.Param("dryRun", "All")
	}
	result := request.Do(ctx)
	answer, _ := result.Raw()
	return answer, result.Error()
}

// Get reads one object.
func (c *Client) Get(ctx context.Context, from Collection, name string) ([]byte, error) {
	return c.request(from).Name(name).MaxRetries(0).DoRaw(ctx)
}

// List passes each object's JSON to each, which may not keep it, and returns the list's resource version.
func (c *Client) List(ctx context.Context, from Collection, each func(object []byte)) (string, error) {
	var page listMetadata
	for {
		body, err := c.selecting(from).Param("limit", pageSize).Param("continue", page.Continue).Stream(ctx)
		if err != nil {
			return "", err
		}
		page, err = readPage(body, each)
		_ = body.Close()
		if err != nil {
			return "", fmt.Errorf("reading the list of %s: %w", from, err)
		}
		if page.Continue == "" {
			return page.ResourceVersion, nil
		}
	}
}

type listMetadata struct {
	ResourceVersion string `json:"resourceVersion"`
	Continue        string `json:"continue"`
}

func readPage(body io.Reader, each func(object []byte)) (listMetadata, error) {
	page := struct {
		Metadata listMetadata `json:"metadata"`
		Items    itemStream   `json:"items"`
	}{Items: itemStream{each}}
	err := json.UnmarshalRead(body, &page, api.DecodeOptions)
	return page.Metadata, err
}

// itemStream hands on the elements of a JSON array as they arrive, instead of collecting them.
type itemStream struct{ each func(object []byte) }

func (s *itemStream) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return decoder.SkipValue()
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		object, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		s.each(object)
	}
	_, err := decoder.ReadToken()
	return err
}
