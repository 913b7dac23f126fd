// Package sample generates the Flink resources and admission reviews that the
// benchmarks and the webhook's tests send. It imports nothing of the product,
// so what it makes is what a client would send, not what the decoder expects.
package sample

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/runtime"
)

// Namespace holds every sample.
const Namespace = "streaming"

const apiVersion = "flink.apache.org/v1beta1"

// Object is a Kubernetes object, or a part of one.
type Object = map[string]any

// JSON encodes v as the API server does: compact, with sorted keys.
func JSON(v any) []byte {
	data, err := json.Marshal(v, json.Deterministic(true), json.FormatNilMapAsNull(true))
	if err != nil {
		panic(err) // samples hold only strings, numbers, maps and slices
	}
	return data
}

// At returns the map found by following path from o.
func At(o Object, path ...string) Object {
	for _, key := range path {
		o = o[key].(Object)
	}
	return o
}

// Config returns the flinkConfiguration of o.
func Config(o Object) Object { return At(o, "spec", "flinkConfiguration") }

// Edited returns a copy of o with edit applied.
func Edited(o Object, edit func(Object)) Object {
	o = runtime.DeepCopyJSON(o)
	edit(o)
	return o
}

// Small is a sound last-state application with nothing to spare.
func Small(name string) Object {
	state := "s3://flink-state/" + name
	return Object{
		"apiVersion": apiVersion,
		"kind":       "FlinkDeployment",
		"metadata":   Object{"name": name, "namespace": Namespace, "labels": Object{"team": "logistics"}},
		"spec": Object{
			"image":          "registry.example.com/logistics/tracking:3.7.0",
			"flinkVersion":   "v1_20",
			"serviceAccount": "flink",
			"flinkConfiguration": Object{
				"execution.checkpointing.dir":           state + "/checkpoints",
				"execution.checkpointing.savepoint-dir": state + "/savepoints",
				"execution.checkpointing.interval":      "30s",
				"high-availability.type":                "kubernetes",
				"high-availability.storageDir":          state + "/ha",
				"pipeline.max-parallelism":              "240",
				"state.backend.type":                    "rocksdb",
				"taskmanager.numberOfTaskSlots":         "2",
			},
			"jobManager":  Object{"resource": Object{"cpu": 1.0, "memory": "2048m"}},
			"taskManager": Object{"resource": Object{"cpu": 2.0, "memory": "4096m"}},
			"job": Object{
				"jarURI":      "local:///opt/flink/usrlib/tracking.jar",
				"parallelism": 6.0,
				"state":       "running",
				"upgradeMode": "last-state",
			},
		},
	}
}

// Typical is Small with 18 configuration keys, arguments and a pod template.
func Typical(name string) Object {
	o := Small(name)
	for key, value := range map[string]string{
		"execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION",
		"execution.checkpointing.incremental":                       "true",
		"execution.checkpointing.min-pause":                         "5s",
		"execution.checkpointing.mode":                              "EXACTLY_ONCE",
		"execution.checkpointing.num-retained":                      "5",
		"execution.checkpointing.timeout":                           "5min",
		"execution.checkpointing.tolerable-failed-checkpoints":      "2",
		"metrics.reporter.prom.factory.class":                       "org.apache.flink.metrics.prometheus.PrometheusReporterFactory",
		"metrics.reporter.prom.port":                                "9250",
		"restart-strategy.type":                                     "exponential-delay",
	} {
		Config(o)[key] = value
	}
	job := At(o, "spec", "job")
	job["entryClass"] = "com.example.logistics.TrackingJob"
	job["args"] = []any{"--scans", "parcels.scanned.v2", "--estimates", "parcels.estimated.v2"}
	At(o, "spec")["podTemplate"] = Object{
		"metadata": Object{"labels": Object{"app": name, "team": "logistics"}},
		"spec": Object{
			"nodeSelector":    Object{"workload": "stream-processing"},
			"securityContext": Object{"runAsNonRoot": true, "fsGroup": 9999.0},
			"volumes":         []any{Object{"name": "truststore", "secret": Object{"secretName": "broker-truststore"}}},
			"containers": []any{Object{
				"name": "flink-main-container",
				"env": []any{
					Object{"name": "ENABLE_BUILT_IN_PLUGINS", "value": "flink-s3-fs-hadoop-1.20.2.jar"},
					Object{"name": "BROKER_ADDRESS", "value": "broker.events.svc:9093"},
					secretVariable("BROKER_PASSWORD"),
				},
				"ports":           []any{Object{"name": "metrics", "containerPort": 9250.0, "protocol": "TCP"}},
				"securityContext": Object{"readOnlyRootFilesystem": false},
				"volumeMounts":    []any{Object{"name": "truststore", "mountPath": "/etc/broker/trust", "readOnly": true}},
			}},
		},
	}
	return o
}

// Large is Typical with 150 configuration keys, 92 arguments holding SQL, 91
// environment variables, three sidecars and its own logging file.
func Large(name string) Object {
	o := Typical(name)
	var args, env []any
	var logging strings.Builder
	for i := range 44 {
		depot := fmt.Sprintf("depot-%02d", i)
		Config(o)["tracking.input."+depot+".topic"] = "parcels.scanned." + depot
		Config(o)["tracking.input."+depot+".consumer"] = "tracking-estimates-" + depot
		Config(o)["tracking.input."+depot+".allowed-lateness"] = "45s"
		args = append(args, "--statement", fmt.Sprintf("INSERT INTO estimates SELECT parcel_id, route_id, window_end, "+
			"MAX(scanned_at) AS last_seen, COUNT(*) AS scans FROM TABLE(TUMBLE(TABLE `%s`, DESCRIPTOR(scanned_at), "+
			"INTERVAL '5' MINUTES)) WHERE scanner_state = 'CALIBRATED' GROUP BY parcel_id, route_id, window_start, window_end", depot))
		env = append(env,
			Object{"name": fmt.Sprintf("DEPOT_%02d_SCHEMA", i), "value": "com.example.logistics." + depot + ".ParcelScanned-value"},
			secretVariable(fmt.Sprintf("DEPOT_%02d_PASSWORD", i)))
		fmt.Fprintf(&logging, "logger.d%02d.name = com.example.logistics.tracking.depot%02d\nlogger.d%02d.level = WARN\n", i, i, i)
	}
	job, pod := At(o, "spec", "job"), At(o, "spec", "podTemplate", "spec")
	job["args"] = append(job["args"].([]any), args...)
	At(o, "spec")["logConfiguration"] = Object{"log4j-console.properties": logging.String()}
	AddVariables(o, env...)
	for _, sidecar := range []string{"log-shipper", "token-renewer", "heap-dump-uploader"} {
		pod["containers"] = append(pod["containers"].([]any), Object{
			"name":  sidecar,
			"image": "registry.example.com/platform/" + sidecar + ":2.4.1",
			"args":  []any{"--config=/etc/" + sidecar + "/config.yaml", "--log-format=json", "--listen=127.0.0.1:0"},
			"env":   []any{secretVariable("UPLOAD_TOKEN")},
			"resources": Object{
				"requests": Object{"cpu": "50m", "memory": "64Mi"},
				"limits":   Object{"memory": "128Mi"},
			},
		})
	}
	return o
}

// AddVariables appends to the environment of the main container of a Typical.
func AddVariables(o Object, variables ...any) {
	main := At(o, "spec", "podTemplate", "spec")["containers"].([]any)[0].(Object)
	main["env"] = append(main["env"].([]any), variables...)
}

func secretVariable(name string) Object {
	return Object{"name": name, "valueFrom": Object{"secretKeyRef": Object{"name": "tracking-credentials", "key": strings.ToLower(name)}}}
}

// SessionCluster is Typical without its job.
func SessionCluster(name string) Object {
	o := Typical(name)
	delete(At(o, "spec"), "job")
	delete(Config(o), "pipeline.max-parallelism")
	return o
}

// SessionJob is a stateful job on the named session cluster.
func SessionJob(name, cluster string) Object {
	return Object{
		"apiVersion": apiVersion,
		"kind":       "FlinkSessionJob",
		"metadata":   Object{"name": name, "namespace": Namespace},
		"spec": Object{
			"deploymentName":     cluster,
			"flinkConfiguration": Object{"pipeline.max-parallelism": "240"},
			"job":                Object{"jarURI": "https://jars.example.com/" + name + ".jar", "parallelism": 4.0, "upgradeMode": "savepoint"},
		},
	}
}

// WithoutHA turns a last-state application into one that is refused.
func WithoutHA(o Object) {
	delete(Config(o), "high-availability.type")
	delete(Config(o), "high-availability.storageDir")
}

// WithoutDefaults removes all that the mutator can fill.
func WithoutDefaults(o Object) {
	delete(Config(o), "pipeline.max-parallelism")
	delete(Config(o), "high-availability.storageDir")
	delete(At(o, "spec"), "serviceAccount")
}

// NewImage is the commonest edit of all.
func NewImage(o Object) { At(o, "spec")["image"] = "registry.example.com/logistics/tracking:3.8.0" }
