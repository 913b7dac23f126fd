- name: a job with table options moves to a newer Flink
  base: flink-1.19
  old: {flinkConfiguration: {table.exec.state.ttl: 1h}}
  change: {flinkVersion: v1_20}
  warn: flinkVersion
  says: "that needs table.exec.uid.generation: DISABLED"
  fix: {flinkVersion: v1_19}

- name: a SQL runner
  base: application, blue-green
  old: {job: {entryClass: com.example.SqlRunner}}
  change: &newer {flinkVersion: v2_1}
  warn: flinkVersion

- name: a script among the arguments
  old: {job: {args: [/opt/flink/usrlib/orders.sql]}}
  change: *newer
  warn: flinkVersion

- name: a job that only reads from MySQL
  old: {job: {entryClass: com.example.MySqlToKafka, jarURI: "local:///opt/flink/usrlib/mysql-cdc.jar"}}
  change: *newer

- name: a stateless SQL job
  old: {job: {entryClass: com.example.SqlRunner, upgradeMode: stateless}}
  change: *newer

- name: a new image of the same Flink
  old: {job: {entryClass: com.example.SqlRunner}}
  change: {image: "registry.example.com/orders:2"}

- name: the operators gain UIDs
  change: &always {flinkConfiguration: {table.exec.uid.generation: ALWAYS}}
  warn: &generation flinkConfiguration[table.exec.uid.generation]
  old: {}
  fix: {flinkConfiguration: {table.exec.uid.generation: null}}

- name: the operators lose their UIDs
  old: *always
  change: {flinkConfiguration: {table.exec.uid.generation: null}}
  warn: *generation

- name: the UIDs stay off as the job gains a plan
  old: {}
  change: {flinkConfiguration: {table.exec.uid.generation: DISABLED}}
