package bed

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/image"
	"github.com/flink-guard/flink-guard/test/operator/kubelet"
)

const unjudged = "unjudged"

// server is the side of a bed that owns its processes.
type server struct {
	cp      *controlplane.ControlPlane
	kubelet *kubelet.Kubelet
	dir     kubelet.Dir
	url     string
	running sync.WaitGroup

	mu         sync.Mutex
	webhook    *controlplane.Webhook
	rehearsals *controlplane.Rehearsals
}

// Start starts a bed in an empty folder. Other processes can attach to it until Close.
func Start(ctx context.Context, folder string) (_ *Bed, err error) {
	if err := requirements(); err != nil {
		return nil, err
	}
	images, err := image.Build(ctx)
	if err != nil {
		return nil, err
	}
	guard, err := controlplane.Binary("flink-guard")
	if err != nil {
		return nil, err
	}
	cp, err := controlplane.Start(controlplane.Options{APIServerFlags: map[string]string{
		"feature-gates":             "WatchList=false", // With etcd 3.4 it would fail Flink's watches.
		"disable-admission-plugins": "",
		"service-cluster-ip-range":  "10.0.0.0/16",
	}})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	s := &server{cp: cp, dir: kubelet.Dir(folder)}
	s.kubelet = &kubelet.Kubelet{Client: cp.Client, Images: images, Dir: s.dir, Guard: guard}
	gateway := httptest.NewServer(s.routes())
	s.url = gateway.URL
	stop := func() error {
		cancel()
		s.running.Wait()
		gateway.CloseClientConnections()
		gateway.Close()
		return errors.Join(cp.Stop(), os.RemoveAll(s.dir.Path("url")))
	}
	for _, step := range []func(context.Context) error{s.writeFiles, s.startControllers, s.startOperator} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, stop())
		}
	}
	s.running.Go(func() { s.kubelet.Run(ctx) })
	if err := errors.Join(s.replaceWebhook(ctx, ""), os.WriteFile(s.dir.Path("url"), []byte(s.url), 0o600)); err != nil {
		return nil, errors.Join(err, stop())
	}
	return attach(s.dir, stop)
}

func requirements() error {
	var missing []error
	for _, need := range [][2]string{
		{"FLINK_OPERATOR_JAR", "the jar of flink-kubernetes-operator 1.15.0"},
		{"FLINK_CRDS", "the folder with the operator's CRDs"},
	} {
		if os.Getenv(need[0]) == "" {
			missing = append(missing, fmt.Errorf("set %s to %s; see docs/operator-tests.md", need[0], need[1]))
		}
	}
	if _, err := exec.LookPath("javac"); err != nil {
		missing = append(missing, fmt.Errorf("the test bed needs JDK 17: %w", err))
	}
	if err := controlplane.Run(exec.Command("unshare", "--user", "--map-root-user", "--mount", "true")).Err(); err != nil {
		missing = append(missing, fmt.Errorf("the test bed needs Linux user namespaces: %w", err))
	}
	return errors.Join(missing...)
}

func (s *server) writeFiles(context.Context) error {
	user, err := s.cp.User(unjudged, "system:masters")
	if err != nil {
		return err
	}
	jar, err := os.ReadFile(s.kubelet.Images.JobJar())
	jarFile := filepath.Join(s.dir.Buckets(), strings.TrimPrefix(JobJarURI, "s3://"))
	for _, dir := range []string{filepath.Dir(jarFile), s.dir.Path("clients"), s.dir.Path("logs"), s.dir.Path("operator")} {
		err = errors.Join(err, os.MkdirAll(dir, 0o750))
	}
	return errors.Join(err, os.WriteFile(jarFile, jar, 0o600),
		controlplane.WriteKubeconfig(s.dir.Path("kubeconfig"), s.cp.Config),
		controlplane.WriteKubeconfig(s.dir.Path("kubeconfig-unjudged"), user.Config))
}

func (s *server) startControllers(ctx context.Context) error {
	apiServer, err := controlplane.Tool("kube-apiserver")
	if err != nil {
		return err
	}
	log, err := os.Create(s.dir.Path("logs", "kube-controller-manager.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, filepath.Join(filepath.Dir(apiServer), "kube-controller-manager"),
		"--kubeconfig", s.cp.Kubeconfig, "--secure-port=0", "--leader-elect=false", "--use-service-account-credentials",
		"--kube-api-qps=200", "--kube-api-burst=400",
		"--controllers=deployment,replicaset,garbagecollector,serviceaccount,namespace,resourcequota")
	cmd.Env, cmd.Stdout, cmd.Stderr = s.cp.Environ(), log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	s.running.Go(func() { _ = cmd.Wait() }) // It ends by being killed.
	return nil
}

func (s *server) replaceWebhook(ctx context.Context, binary string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	options := controlplane.WebhookOptions{Binary: binary, Unjudged: unjudged, Args: []string{"--flink-rest-url", restURL(s.url)}}
	webhook, err := s.cp.StartWebhook(ctx, options)
	if err != nil {
		return err
	}
	// Like all else here, a rehearsal may be slow for want of CPU.
	options.Args, options.Values = append(options.Args, "--rehearsal-deadline=10m"), "webhook: {namespaceSelector: {matchLabels: {"+rehearsedLabel+": 'true'}}}"
	rehearsals, err := s.cp.StartRehearsals(ctx, controlplane.RehearsalOptions{WebhookOptions: options})
	if err != nil {
		return err
	}
	if s.webhook != nil {
		_ = s.webhook.Terminate() // It fails only if the process has ended.
		err = s.rehearsals.Stop(ctx)
	}
	s.webhook, s.rehearsals = webhook, rehearsals
	for name, replica := range map[string]*controlplane.Webhook{"webhook.log": webhook, "rehearsals.log": rehearsals.Replicas[0]} {
		link := s.dir.Path("logs", name)
		err = errors.Join(err, os.RemoveAll(link), os.Symlink(replica.LogFile(), link))
	}
	return err
}

func (s *server) routes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /webhook", func(w http.ResponseWriter, r *http.Request) {
		if err := s.replaceWebhook(r.Context(), r.FormValue("binary")); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	routes.HandleFunc("/rest/{namespace}/{name}/{path...}", func(w http.ResponseWriter, r *http.Request) {
		ip, found := s.kubelet.Resolve(r.PathValue("namespace"), r.PathValue("name")+"-rest")
		if !found {
			http.Error(w, "no JobManager", http.StatusBadGateway)
			return
		}
		proxy := httputil.ReverseProxy{
			Rewrite: func(p *httputil.ProxyRequest) {
				p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.Path = "http", ip+":8081", "/"+r.PathValue("path")
			},
			ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
				http.Error(w, err.Error(), http.StatusBadGateway)
			},
		}
		proxy.ServeHTTP(w, r)
	})
	return routes
}
