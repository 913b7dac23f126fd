package bed

import (
	"bufio"
	"context"
	_ "embed" // for the operator's configuration
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/test/controlplane"
)

//go:embed operator.yaml
var operatorConfiguration string

const operatorName = "flink-operator"

// OperatorConfigMap is the operator's configuration, as its chart would publish it.
func OperatorConfigMap() *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: operatorName, Name: "flink-operator-config", Labels: map[string]string{"app.kubernetes.io/version": "1.15.0"},
		},
		Data: map[string]string{"flink-conf.yaml": operatorConfiguration},
	}
}

func (s *server) startOperator(ctx context.Context) error {
	home := s.dir.Path("operator")
	if err := s.installOperator(ctx, filepath.Join(home, "kubeconfig")); err != nil {
		return err
	}
	configuration := operatorConfiguration + "kubernetes.operator.user.artifacts.base.dir: " + home + "\n"
	if err := os.WriteFile(filepath.Join(home, "flink-conf.yaml"), []byte(configuration), 0o600); err != nil {
		return err
	}
	images := s.kubelet.Images
	cmd := exec.CommandContext(ctx, "java", append(images.Options(s.dir.Hosts(), s.dir.Buckets()), "-Xmx1g", "-Djava.io.tmpdir="+home,
		"-cp", os.Getenv("FLINK_OPERATOR_JAR")+":"+images.PluginJar(), "org.apache.flink.kubernetes.operator.FlinkOperator")...)
	// Without KUBERNETES_SERVICE_HOST it would look for every JobManager on localhost.
	cmd.Env = []string{
		"HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "kubeconfig"), "FLINK_CONF_DIR=" + home, "FLINK_PLUGINS_DIR=" + home + "/plugins",
		"KUBERNETES_SERVICE_HOST=127.0.0.1", "OPERATOR_NAMESPACE=" + operatorName, "OPERATOR_NAME=" + operatorName, "MALLOC_ARENA_MAX=2",
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return err
	}
	s.running.Go(func() {
		s.splitLog(output)
		if err := cmd.Wait(); ctx.Err() == nil {
			slog.Error("the operator ended", "error", err, "log", s.dir.Log("", "operator"))
		}
	})
	return controlplane.Until(ctx, func() error {
		log, _ := os.ReadFile(s.dir.Log("", "operator"))
		if strings.Count(string(log), "controller started") < 4 {
			return errors.New("the operator has not started:\n" + string(log))
		}
		return nil
	})
}

// installOperator makes the operator's account, under the name that the webhook knows it by.
func (s *server) installOperator(ctx context.Context, kubeconfig string) error {
	if err := s.cp.CreateBareNamespace(ctx, operatorName, nil); err != nil {
		return err
	}
	core, name, create := s.cp.Clientset.CoreV1(), metav1.ObjectMeta{Name: operatorName}, metav1.CreateOptions{}
	_, configErr := core.ConfigMaps(operatorName).Create(ctx, OperatorConfigMap(), create)
	_, accountErr := core.ServiceAccounts(operatorName).Create(ctx, &corev1.ServiceAccount{ObjectMeta: name}, create)
	_, bindingErr := s.cp.Clientset.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: name, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: operatorName, Name: operatorName}},
	}, create)
	token, err := core.ServiceAccounts(operatorName).CreateToken(ctx, operatorName,
		&authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(7 * 24 * 3600))}}, create)
	if err := errors.Join(configErr, accountErr, bindingErr, err); err != nil {
		return err
	}
	config := rest.AnonymousClientConfig(s.cp.Config)
	config.BearerToken = token.Status.Token
	return controlplane.WriteKubeconfig(kubeconfig, config)
}

var logLine = regexp.MustCompile(`^(?:([a-z0-9-]+)/\S+ )?\d\d:\d\d:\d\d`)

// splitLog gives each namespace a log of its own. A stack trace stays with the line before it.
func (s *server) splitLog(output io.Reader) {
	namespace := ""
	for lines := bufio.NewReader(output); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		if match := logLine.FindStringSubmatch(line); match != nil {
			namespace = match[1]
		}
		if strings.HasPrefix(line, "\tat ") && !strings.Contains(line, "flink.kubernetes.operator") {
			continue
		}
		if err := appendTo(s.dir.Log(namespace, "operator"), line); err != nil {
			slog.Error("writing the operator's log", "error", err)
		}
	}
}

func appendTo(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
