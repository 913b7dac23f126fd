package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func asBlueGreen(text string) string {
	head, spec, _ := strings.Cut(edited(text, "FlinkDeployment", "FlinkBlueGreenDeployment"), "spec:\n")
	return head + "spec:\n  template:\n    spec:\n    " + strings.ReplaceAll(strings.TrimRight(spec, "\n"), "\n", "\n    ") + "\n"
}

func TestAMovedJobMustNotShareTheHADirectoryOfTheOldOne(t *testing.T) {
	old := edited(orders, haLine, haLine+storageDirLine)
	moved := edited(old, "namespace: shop", "namespace: retail") + "    initialSavepointPath: s3://state/orders/savepoints/savepoint-1\n"

	assert.Equal(t, []string{"shared-state"}, checkChange(t, old, moved).rules(t, "deny"))
}

func TestARenamedJobMustRestoreItsState(t *testing.T) {
	const restores = "    initialSavepointPath: s3://state/orders/savepoints/savepoint-1\n"
	var (
		renamed   = edited(orders, "name: orders", "name: checkout")
		ownDirs   = strings.ReplaceAll(renamed, "state/orders", "state/checkout")
		unrelated = strings.ReplaceAll(orders, "orders", "refunds")
		pinned    = edited(orders, haLine, haLine+pinLine)
	)
	runner := func(name, script string) string { // SQL jobs share an image, a jar and a checkpoint directory
		return edited(orders, "name: orders", "name: "+name, "  job:\n", "  job:\n    args: ["+script+"]\n") + "---\n"
	}
	mounted := func(text, script string) string {
		return edited(text, "  job:\n", "  podTemplate: {spec: {volumes: [{name: script, configMap: {name: "+script+"}}]}}\n  job:\n")
	}
	chart := func(name, image, args string) string { // the name feeds the directories and the arguments
		text := edited(strings.ReplaceAll(orders, "orders", name), "  job:\n", "  job:\n    args: ["+strings.ReplaceAll(args, "NAME", name)+"]\n")
		return strings.NewReplacer("/"+name+":", "/"+image+":", name+".jar", image+".jar").Replace(text)
	}
	for name, test := range map[string]struct{ old, next, action string }{
		"another name":                         {orders, renamed, "deny"},
		"another name and directories":         {orders, ownDirs, "deny"},
		"another name and version":             {orders, edited(ownDirs, "1.4.0", "2.0.0"), "deny"},
		"another namespace":                    {orders, edited(orders, "namespace: shop", "namespace: retail"), "deny"},
		"blue/green":                           {orders, asBlueGreen(orders), "deny"},
		"a session job":                        {session, edited(session, "name: clicks", "name: taps"), "deny"},
		"one of several SQL jobs":              {runner("a", "a.sql") + runner("b", "b.sql"), runner("a", "a.sql") + runner("c", "b.sql"), "deny"},
		"the path that the old job began with": {orders + restores, renamed + restores, "deny"},
		"restored":                             {orders, renamed + restores, ""},
		"restored as blue/green":               {orders, asBlueGreen(orders + restores), ""},
		"restored beside a fresh copy":         {orders, ownDirs + "---\n" + edited(renamed, "checkout", "basket") + restores, ""},
		"restored with another pin":            {pinned, edited(pinned, "name: orders", "name: checkout", "720", "360") + restores, "warn"},
		"acknowledged":                         {orders, annotatedWith(renamed, `acknowledge: "stateful-rename: it rebuilds from Kafka"`), "warn"},
		"a stateless job":                      {edited(orders, "last-state", "stateless"), renamed, ""},
		"an unrelated job":                     {orders, unrelated, ""},
		"another SQL job":                      {runner("a", "a.sql") + runner("b", "b.sql"), runner("a", "a.sql") + runner("c", "c.sql"), ""},
		"one program with another script":      {mounted(orders, "a"), mounted(ownDirs, "b"), "warn"},
		"only the directory is the same":       {orders, edited(unrelated, "refunds/checkpoints", "orders/checkpoints"), "warn"},
		"a name that is also an argument":      {runner("orders", "orders"), runner("checkout", "checkout"), "deny"},
		"a chart that repeats the name":        {mounted(orders, "orders"), strings.ReplaceAll(mounted(orders, "orders"), "orders", "orders-v2"), "deny"},
		"a new revision with other pods":       {mounted(orders, "a"), mounted(edited(ownDirs, "name: checkout", "name: orders-v2"), "b"), "deny"},
		"a new revision of another program":    {orders, edited(unrelated, "name: refunds", "name: orders-v2"), "warn"},
		"a chart that labels the job":          {chart("orders", "jobs", "--job-name, NAME"), chart("checkout", "jobs", "--job-name, NAME"), "deny"},
		"a chart that names a consumer group":  {chart("orders", "jobs", "--group.id=shop-NAME"), chart("checkout", "jobs", "--group.id=shop-NAME"), "deny"},
		"a chart with the old job's own image": {chart("orders", "orders", "NAME"), chart("checkout", "orders", "NAME"), "deny"},
		"a chart whose name may pick the job":  {chart("orders", "jobs", "NAME.sql"), chart("checkout", "jobs", "NAME.sql"), "warn"},
		"another shard":                        {strings.ReplaceAll(orders, "orders", "shard-1"), strings.ReplaceAll(orders, "orders", "shard-2"), ""},
		"the old job stays":                    {orders, orders + "---\n" + ownDirs, ""},
	} {
		var action string
		got := checkChange(t, test.old, test.next)
		for _, r := range got.results(t) {
			for _, f := range r.Findings {
				if f.Rule == "stateful-rename" {
					action = f.Action
				}
			}
		}
		assert.Equal(t, test.action, action, name)
		assert.Equal(t, test.action == "deny", got.code == 1, "%s: %v", name, got.rules(t, "deny"))
	}
}
