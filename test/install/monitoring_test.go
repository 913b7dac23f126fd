package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

const monitoringValues = "monitoring: {serviceMonitor: {enabled: true}, alerts: {enabled: true}, dashboard: {enabled: true}}"

type customResource[Spec any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec `json:"spec"`
}

type ruleFile struct {
	Groups []ruleGroup `json:"groups"`
}

type ruleGroup struct {
	Name  string `json:"name"`
	Rules []rule `json:"rules"`
}

type rule struct {
	Alert       string            `json:"alert,omitempty"`
	Record      string            `json:"record,omitempty"`
	Expr        string            `json:"expr"`
	For         string            `json:"for,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

func alerts(t *testing.T) ruleFile {
	t.Helper()
	return rendered[customResource[ruleFile]](t, monitoringValues, "PrometheusRule")[0].Spec
}

// dashboardQueries returns the dashboard's queries as recording rules, which promtool can check.
func dashboardQueries(t *testing.T) []rule {
	t.Helper()
	var dashboard struct {
		Panels []struct {
			Targets []rule `json:"targets"`
		} `json:"panels"`
	}
	configMap := rendered[corev1.ConfigMap](t, monitoringValues, "ConfigMap")[0]
	require.NoError(t, json.Unmarshal([]byte(configMap.Data["flink-guard.json"]), &dashboard))
	var queries []rule
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, rule{Record: "panel", Expr: strings.ReplaceAll(target.Expr, "$__rate_interval", "5m")})
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

// promtool runs in a directory that holds the rules as rules.yaml, and the test data.
func promtool(t *testing.T, rules ruleFile, args ...string) {
	t.Helper()
	path, err := controlplane.Tool("promtool")
	require.NoError(t, err)
	text, err := yaml.Marshal(rules)
	require.NoError(t, err)
	cmd := exec.Command(path, args...)
	cmd.Dir = filepath.Dir(writeFile(t, "rules.yaml", string(text)))
	require.NoError(t, os.CopyFS(cmd.Dir, os.DirFS("testdata")))
	controlplane.Run(cmd).Must(t)
}

func TestAlertsFireInTroubleAndOnlyThen(t *testing.T) {
	rules := alerts(t)
	promtool(t, rules, "test", "rules", "alerts_test.yaml")

	cases, err := os.ReadFile("testdata/alerts_test.yaml")
	require.NoError(t, err)
	for _, rule := range rules.Groups[0].Rules {
		assert.Contains(t, string(cases), `alertname="`+rule.Alert+`"`, "every alert has a case")
	}
}

func TestDashboardQueriesAreValid(t *testing.T) {
	promtool(t, ruleFile{Groups: []ruleGroup{{Name: "dashboard", Rules: dashboardQueries(t)}}}, "check", "rules", "--lint=none", "rules.yaml")
}

func TestTheServiceMonitorFindsTheMetricsPort(t *testing.T) {
	monitor := rendered[customResource[struct {
		Selector  metav1.LabelSelector
		Endpoints []struct{ Port string }
	}]](t, monitoringValues, "ServiceMonitor")[0].Spec
	service := rendered[corev1.Service](t, monitoringValues, "Service")[0]
	assert.Subset(t, service.Labels, monitor.Selector.MatchLabels)
	assert.Equal(t, service.Spec.Ports[1].Name, monitor.Endpoints[0].Port)
}

func TestEveryMetricAndLabelThatIsQueriedIsExported(t *testing.T) {
	in := install(t, "")
	assertBlocked(t, cp.DryRun(t.Context(), controlplane.Manifest(t, in.namespace, soundJob)), "so that the API server counts a failed call")
	exported, err := in.start(1)[0].Metrics(t.Context())
	require.NoError(t, err)
	exported += cp.Kubectl("", "get", "--raw", "/metrics").Must(t)

	selector := regexp.MustCompile(`(\w+_\w+)\{([^}]*)\}`)
	equality := regexp.MustCompile(`\w+="[^"]*"`)
	grouping := regexp.MustCompile(`by \(([^)]*)\)`)
	for _, query := range append(dashboardQueries(t), alerts(t).Groups[0].Rules...) {
		for _, match := range selector.FindAllStringSubmatch(query.Expr, -1) {
			series := regexp.MustCompile(`(?m)^`+match[1]+`[{ ].*`).FindAllString(exported, -1)
			require.NotEmpty(t, series, "%s is not exported", match[1])
			wanted := equality.FindAllString(match[2], -1)
			if by := grouping.FindStringSubmatch(query.Expr); by != nil {
				wanted = append(wanted, strings.Split(strings.ReplaceAll(by[1], ",", "=")+"=", " ")...)
			}
			for _, label := range wanted {
				if !strings.HasPrefix(label, "job=") { // Prometheus adds it.
					assert.Contains(t, strings.Join(series, "\n"), label, match[1])
				}
			}
		}
	}
}
