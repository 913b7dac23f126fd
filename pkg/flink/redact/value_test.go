package redact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flink-guard/flink-guard/pkg/flink/redact"
)

var credentials = map[string]string{
	"avro-confluent.basic-auth.user-info":             `hunter2`,
	"containerized.master.env.API_KEY_PROD":           `hunter2`,
	"containerized.master.env.AWS_SECRET_ACCESS_KEY":  `hunter2`,
	"containerized.master.env.DB_PASS":                `hunter2`,
	"containerized.taskmanager.env.MYSQL_PWD":         `hunter2`,
	"eh.connection-string":                            `Endpoint=sb://x.servicebus.windows.net/;SharedAccessKeyName=a;SharedAccessKey=hunter2`,
	"env.java.opts.all":                               `-Djavax.net.ssl.trustStorePassword=hunter2`,
	"env.java.opts.jobmanager":                        `-Dapi.key=hunter2`,
	"env.java.opts.taskmanager":                       `-Ddb.pass=hunter2`,
	"execution.checkpointing.dir":                     `s3://AK:hunter2@flink-state/o`,
	"execution.checkpointing.savepoint-dir":           `wasbs://c@a.blob.core.windows.net/sp?sig=hunter2`,
	"fs.azure.account.key.acct.blob.core.windows.net": `hunter2`,
	"fs.azure.sas.cont.acct.blob.core.windows.net":    `hunter2`,
	"fs.gs.auth.service.account.private.key":          `hunter2`,
	"fs.oss.accessKeySecret":                          `hunter2`,
	"fs.s3a.bucket.b.secret.key":                      `hunter2`,
	"fs.s3a.encryption.key":                           `hunter2`,
	"fs.s3a.secret.key":                               `hunter2`,
	"fs.s3a.server-side-encryption.key":               `hunter2`,
	"fs.s3a.session.token":                            `hunter2`,
	"gs.auth.credentials.json":                        `hunter2`,
	"jdbc.url":                                        `jdbc:postgresql://db/x?user=a&password=hunter2`,
	"kafka.credentials":                               `hunter2`,
	"metrics.reporter.dghttp.apikey":                  `hunter2`,
	"metrics.reporter.influxdb.password":              `hunter2`,
	"metrics.reporter.newrelic.licenseKey":            `hunter2`,
	"metrics.reporter.otel.exporter.headers":          `Authorization=Bearer hunter2`,
	"my.password.prod":                                `hunter2`,
	"my.secret.value":                                 `hunter2`,
	"oracle.url":                                      `jdbc:oracle:thin:scott/hunter2@db:1521:x`,
	"pipeline.global-job-parameters":                  `a:b,db.password:hunter2`,
	"properties.sasl.jaas.config":                     `x required username="a" password="hunter2";`,
	"properties.ssl.keystore.key":                     `hunter2`,
	"redis.url":                                       `redis://:hunter2@r:6379`,
	"s3.secret-key":                                   `hunter2`,
	"schema-registry.basic.auth.user.info":            `hunter2`,
	"security.delegation.service-key":                 `hunter2`,
	"security.ssl.keystore-password":                  `hunter2`,
	"sqlserver.url":                                   `jdbc:sqlserver://db;user=a;pwd=hunter2`,
	"FLINK_PROPERTIES":                                "foo: bar\ns3.secret-key: hunter2",
	"PGPASS":                                          "hunter2",
	"args":                                            "--verbose --db-password hunter2",
	"body":                                            `{"token": "hunter2"}`,
	"spec.job.jarURI":                                 "https://u:hunter2@h/x.jar",
	"state.checkpoints.dir":                           "s3:/AK:hunter2@b",
}

func TestOnlyWhatIsKnownToBeHarmlessIsShown(t *testing.T) {
	unrecognisable := map[string]string{
		"slack.hook": "https://hooks.example.com/services/hunter2", "s3.secret-kye": "hunter2", "env.java.opts": "-Dx=hunter2",
		"spec.job.args[1]": "hunter2", "spec.podTemplate.spec.containers[0].env[0].value": "hunter2", "spec.flinkConfiguration.name": "hunter2",
		"metrics.reporter.prom.port": "hunter2", "metrics.reporter.x.factory.class": "hunter2", "my.ghost": "hunter2",
		"metrics.reporter.otel.exporter.endpoint": "https://otel.example.com/hunter2", "db.host": "me:hunter2@db",
	}
	for _, values := range []map[string]string{credentials, unrecognisable} {
		for key, text := range values {
			assert.NotContains(t, redact.Value(key, text), "hunter2", key)
		}
	}
	for key, text := range map[string]string{
		"taskmanager.numberOfTaskSlots": "2", "execution.checkpointing.interval": "30 s", "state.backend": "rocksdb", "my.switch": "true",
		"state.checkpoints.dir": "abfs://container@account/path", "state.backend.forst.primary-dir": "s3://b/forst", "spec.image": "flink:1.20",
		"metrics.reporter.prom.port": "9249-9250", "metrics.reporter.prom.factory.class": "org.apache.flink.metrics.prometheus.PrometheusReporterFactory",
		"metrics.reporter.slf4j.interval": "60 SECONDS", "metrics.reporter.statsd.host": "statsd.monitoring", "metrics.reporters": "prom,jmx",
		"metrics.reporter.push.hostUrl": "http://gateway:9091", "traces.reporter.otel.exporter.endpoint": "http://otel:4317",
		"fs.s3a.aws.credentials.provider": "com.amazonaws.auth.WebIdentityTokenCredentialsProvider", "s3.endpoint.region": "eu-west-1",
	} {
		assert.Equal(t, text, redact.Value(key, text))
	}
}

func TestCredentialsAreToldFromWhatOnlyLooksLikeOne(t *testing.T) {
	for name, text := range credentials {
		assert.True(t, redact.IsCredential(name, text), name)
	}
	for name, text := range map[string]string{
		"s3.secret-key": "null", "db.password": "", "s3.access-key": "AKIAEXAMPLE", "AWS_ACCESS_KEY_ID": "AKIAEXAMPLE",
		"PASSWORD_FILE": "password.txt", "DB_PASSWORD": "$(FROM_SECRET)", "GOOGLE_APPLICATION_CREDENTIALS": "/etc/key.json",
		"cache.bypass": "always", "kubernetes.secrets": "db-password:/etc/db", "kubernetes.env.secretKeyRef": "env:PASSWORD,secret:db,key:password",
		"kubernetes.jobmanager.annotations": "vault.example.com/inject-secret:kv/db", "arn": "arn:aws:secretsmanager:eu-west-1:1:secret:db",
		"url": "http://host:8080/users/@me", "jdbc": "jdbc:postgresql://db/x?user=a&password=${PASSWORD}", "args": "--password --verbose",
		"lake": "abfss://state@shop.dfs.core.windows.net/orders", "jaas": `ScramLoginModule required password="${P}";`,
	} {
		assert.False(t, redact.IsCredential(name, text), name)
	}
}
