package policy

import (
	"errors"
	"reflect"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flink-guard/flink-guard/pkg/flink"
)

// jsonNode is JSON that is decoded one level at a time, as an expression walks into it.
type jsonNode struct {
	source jsontext.Value // aliases the resource's JSON
	value  ref.Val
}

func (n *jsonNode) UnmarshalJSONFrom(decoder *jsontext.Decoder) (err error) {
	n.source, err = decoder.ReadValue()
	return err
}

// of makes n the root of a resource, which may be nil.
func (n *jsonNode) of(r *flink.Resource, doubt *error) ref.Val {
	if r == nil {
		return types.NullValue
	}
	if n.value == nil {
		n.source = r.JSON()
	}
	return jsonAdapter{resource: r, doubt: doubt}.NativeToValue(n)
}

// maxJSONDepth keeps a walk linear, since each level is scanned anew.
const maxJSONDepth = 32

// jsonAdapter turns the nodes at one depth of a resource into CEL values.
type jsonAdapter struct {
	resource *flink.Resource
	doubt    *error
	depth    int
}

func (a jsonAdapter) NativeToValue(native any) ref.Val {
	n, isNode := native.(*jsonNode)
	switch {
	case !isNode:
		return types.DefaultTypeAdapter.NativeToValue(native)
	case n == nil:
		return types.NullValue
	case n.value == nil:
		n.value = a.decode(n.source)
	}
	if err, isUnknown := n.value.(*types.Err); isUnknown {
		*a.doubt = err
	}
	return n.value
}

func (a jsonAdapter) decode(source jsontext.Value) ref.Val {
	if a.depth++; a.depth > maxJSONDepth {
		return unknown("what is nested more than " + strconv.Itoa(maxJSONDepth) + " deep")
	}
	switch source.Kind() {
	case '{':
		return decodeInto(source, func(fields map[string]*jsonNode) ref.Val { return types.NewMap(a, fields) })
	case '[':
		return decodeInto(source, func(items []*jsonNode) ref.Val { return types.NewDynamicList(a, items) })
	case '"':
		return decodeInto(source, func(text string) ref.Val {
			if a.resource.Unresolved(text) {
				return unknown("the value of a placeholder")
			}
			return types.String(text)
		})
	case 't', 'f':
		return types.Bool(source.Kind() == 't')
	}
	if whole, err := strconv.ParseInt(string(source), 10, 64); err == nil {
		return types.Int(whole)
	}
	return decodeInto(source, func(number float64) ref.Val { return types.Double(number) })
}

func decodeInto[T any](source jsontext.Value, wrap func(T) ref.Val) ref.Val {
	var decoded T
	if json.Unmarshal(source, &decoded, flink.DecodeOptions) != nil {
		return unknown("a part of the object")
	}
	return wrap(decoded)
}

// configMap is the effective configuration as a CEL map. A lookup finds a setting under any of its
// spellings; only an expression that ranges over the map makes it list its keys.
type configMap struct {
	config *flink.Config
	listed traits.Mapper
	whole  bool // listed leaves out nothing unknown
	doubt  *error
}

func (c *configMap) Find(key ref.Val) (ref.Val, bool) {
	name, isText := key.(types.String)
	if !isText {
		return types.MaybeNoSuchOverloadErr(key), false
	}
	v := c.config.Get(flink.Setting(name))
	if v.Origin == flink.FromNowhere {
		v = c.config.Literal(string(name))
	}
	switch {
	case v.IsUnknown():
		return unknown("config[" + flink.Quote(string(name)) + "]"), true
	case v.IsUnset():
		return nil, false
	}
	return types.String(v.Text), true
}

func (c *configMap) Get(key ref.Val) ref.Val {
	if value, found := c.Find(key); found {
		return value
	}
	return types.NewErr("no such key: %v", key)
}

func (c *configMap) Contains(key ref.Val) ref.Val {
	value, found := c.Find(key)
	if value != nil && types.IsError(value) {
		return value
	}
	return types.Bool(found)
}

func (c *configMap) list() traits.Mapper {
	if c.listed == nil {
		entries := map[string]string{}
		c.whole = !c.config.Literal("").IsUnknown() // No layer has this key, but one that cannot be read might.
		for v := range c.config.All() {
			entries[v.Key] = v.Text
			c.whole = c.whole && !v.IsUnknown()
		}
		c.listed = types.NewStringStringMap(types.DefaultTypeAdapter, entries)
	}
	if !c.whole {
		*c.doubt = errors.New("a part of config is unknown")
	}
	return c.listed
}

func (c *configMap) Iterator() traits.Iterator         { return c.list().Iterator() }
func (c *configMap) Size() ref.Val                     { return c.list().Size() }
func (c *configMap) Equal(other ref.Val) ref.Val       { return c.list().Equal(other) }
func (c *configMap) Value() any                        { return c.list().Value() }
func (c *configMap) ConvertToType(to ref.Type) ref.Val { return c.list().ConvertToType(to) }
func (c *configMap) ConvertToNative(to reflect.Type) (any, error) {
	return c.list().ConvertToNative(to)
}
func (*configMap) Type() ref.Type { return types.MapType }
