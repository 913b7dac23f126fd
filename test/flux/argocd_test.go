package flux_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/test/health/cases"
)

// argoCD runs the scripts in Argo CD's interpreter, with what its util/lua package gives them: the object as obj,
// and the package, base and table libraries unless useOpenLibs is set. Of os they get the time, here the case's.
func argoCD(t *testing.T) check {
	var configMap corev1.ConfigMap
	readPatch(t, "argocd-cm.yaml", &configMap)
	return func(c cases.Case) string {
		kind := c.Object.GroupVersionKind()
		setting := func(name string) string {
			return configMap.Data["resource.customizations."+name+"."+kind.Group+"_"+kind.Kind]
		}
		vm := lua.NewState(lua.Options{SkipOpenLibs: setting("useOpenLibs") != "true"})
		defer vm.Close()
		for _, open := range []lua.LGFunction{lua.OpenPackage, lua.OpenBase, lua.OpenTable} {
			require.NoError(t, vm.CallByParam(lua.P{Fn: vm.NewFunction(open), Protect: true}))
		}
		vm.PreloadModule("os", func(vm *lua.LState) int {
			vm.Push(vm.SetFuncs(vm.NewTable(), map[string]lua.LGFunction{"time": func(vm *lua.LState) int {
				vm.Push(lua.LNumber(c.Time.Unix()))
				return 1
			}}))
			return 1
		})
		vm.SetGlobal("obj", toLua(vm, c.Object.Object))

		require.NoError(t, vm.DoString(setting("health")), c.Name)
		health := vm.CheckTable(-1)
		require.Equal(t, lua.LTString, health.RawGetString("message").Type(), c.Name)
		code := health.RawGetString("status").String()
		require.Contains(t, []string{"Healthy", "Progressing", "Suspended", "Degraded"}, code)
		return strings.ToLower(code)
	}
}

func toLua(vm *lua.LState, value any) lua.LValue {
	table := vm.NewTable()
	switch value := value.(type) {
	case bool:
		return lua.LBool(value)
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case float64:
		return lua.LNumber(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(vm, item))
		}
	case map[string]any:
		for name, field := range value {
			table.RawSetString(name, toLua(vm, field))
		}
	default:
		return lua.LNil
	}
	return table
}
