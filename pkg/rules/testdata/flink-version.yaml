- name: a version that the operator has dropped
  base: session-cluster
  change: {flinkVersion: v1_14}
  deny: flinkVersion
  fix: {flinkVersion: v1_15}

- name: the oldest version in the CRD
  base: session-cluster
  change: {flinkVersion: v1_13}
  deny: flinkVersion

- name: no version
  base: application, session-cluster, blue-green
  change: {flinkVersion: null}
  deny: flinkVersion
  fix: {flinkVersion: v1_20}

- name: a version spelled as Flink spells it
  only: file
  change: {flinkVersion: "1.20"}
  deny: flinkVersion
  says: v1_20
  fix: {flinkVersion: v1_20}

- name: a version newer than any that is known
  only: file
  change: {flinkVersion: v2_9}

- name: a vendor's operator works it out
  base: emr, ibm
  change: {flinkVersion: null}

- name: a placeholder
  only: file
  change: {flinkVersion: "${FLINK_VERSION}"}

- name: a Flink that operator 1.12 does not know
  base: flink-2
  operator: {version: 1.12.1}
  deny: flinkVersion
  says: its newest is 2.0
  fix: {flinkVersion: v2_0}

- name: a Flink that operator 1.15 does not know
  only: file
  operator: {version: 1.15.0}
  change: {flinkVersion: v2_3}
  deny: flinkVersion
  fix: {flinkVersion: v2_2}

- name: Flink 2 under operator 1.10
  base: session-cluster
  operator: {version: 1.10.0}
  change: {flinkVersion: v2_0}
  deny: flinkVersion

- name: any Flink under a later operator
  only: file
  operator: {version: 1.16-SNAPSHOT}
  change: {flinkVersion: v2_4}
