package api

import "github.com/go-json-experiment/json/jsontext"

// outline is a CRD's schema, as far as it is checked.
type outline struct {
	// kind is zero for a field that takes anything.
	kind    jsontext.Kind
	whole   bool
	choices []string
	fields  fields
	// items describes a list's items, or the values of a map with free keys.
	items *outline
	// expand gives the whole schema of a part that is worked out on first use.
	expand func() *outline
}

type fields map[string]*outline

func mapOf(f fields) *outline          { return &outline{kind: '{', fields: f} }
func oneOf(choices ...string) *outline { return &outline{kind: '"', choices: choices} }

// schemaOf describes what any supported operator release, or EMR's, accepts.
func schemaOf(kind Kind) *outline {
	var (
		anything    = &outline{}
		text        = &outline{kind: '"'}
		boolean     = &outline{kind: 't'}
		integer     = &outline{kind: '0', whole: true}
		podTemplate = podTemplateSchema()
		anyMap      = &outline{kind: '{'}
		textMap     = &outline{kind: '{', items: text}
	)
	job := mapOf(fields{
		"jarURI": text, "entryClass": text, "args": {kind: '[', items: text}, "parallelism": integer,
		"state":                oneOf("running", "suspended"),
		"upgradeMode":          oneOf(string(ModeStateless), string(ModeSavepoint), string(ModeLastState)),
		"initialSavepointPath": text, "allowNonRestoredState": boolean,
		"savepointTriggerNonce": integer, "checkpointTriggerNonce": integer,
		"savepointRedeployNonce": integer, "autoscalerResetNonce": integer,
	})
	process := func() *outline {
		return mapOf(fields{
			"replicas": integer, "podTemplate": podTemplate,
			"resource":  mapOf(fields{"cpu": {kind: '0'}, "memory": text, "ephemeralStorage": text}),
			"resources": mapOf(fields{"requests": anyMap, "limits": anyMap, "claims": {kind: '['}}),
		})
	}
	jobManager := process()
	jobManager.fields["highAvailabilityEnabled"], jobManager.fields["storageDir"] = boolean, text
	ingress := mapOf(fields{"template": text, "className": text, "annotations": textMap, "labels": textMap, "tls": {kind: '['}})
	deployment := mapOf(fields{
		"flinkVersion": text, "image": text, "imagePullPolicy": text, "serviceAccount": text, "mode": oneOf("native", "standalone"),
		"flinkConfiguration": anything, "logConfiguration": textMap, "ingress": ingress, "podTemplate": podTemplate,
		"jobManager": jobManager, "taskManager": process(), "job": job, "restartNonce": integer,
		"emrReleaseLabel": text, "executionRoleArn": text,
	})
	spec := map[Kind]*outline{
		KindDeployment: deployment,
		KindSessionJob: mapOf(fields{"deploymentName": text, "flinkConfiguration": anything, "job": job, "restartNonce": integer}),
		KindBlueGreen: mapOf(fields{
			"configuration": textMap, "ingress": ingress, "template": mapOf(fields{"metadata": anyMap, "spec": deployment}),
		}),
		KindSnapshot: mapOf(fields{
			"backoffLimit": integer, "checkpoint": anyMap,
			"jobReference": mapOf(fields{"kind": oneOf(string(KindDeployment), string(KindSessionJob)), "name": text}),
			"savepoint": mapOf(fields{
				"alreadyExists": boolean, "disposeOnDelete": boolean, "path": text, "formatType": oneOf("CANONICAL", "NATIVE", "UNKNOWN"),
			}),
		}),
	}[kind]
	metadata := &outline{kind: '{', items: anything, fields: fields{"name": text, "namespace": text, "labels": textMap, "annotations": textMap}}
	return mapOf(fields{"apiVersion": oneOf(APIVersion), "kind": text, "metadata": metadata, "spec": spec, "status": anything})
}
