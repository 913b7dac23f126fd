# Health checks for Flux 2.5 or later. This is a patch for a Kustomization, not a whole one. See docs/deploy-health.md.
# Flux itself holds a resource in progress while status.observedGeneration is behind. It then tries inProgress, failed and current in turn.
spec:
  wait: true
  healthCheckExprs:
    - apiVersion: flink.apache.org/v1beta1
      kind: FlinkDeployment
      # Without a generation, an error may be that of an earlier spec.
      failed: &failed >-
        has(status.observedGeneration) && (
          status.?lifecycleState.orValue('') in ['FAILED', 'ROLLING_BACK', 'ROLLED_BACK'] ||
          (status.?lifecycleState.orValue('') == 'UPGRADING' && status.?error.orValue('') != '') ||
          (status.?lifecycleState.orValue('') in ['DEPLOYED', 'STABLE'] && status.?jobManagerDeploymentStatus.orValue('') == 'ERROR') ||
          (status.?lifecycleState.orValue('') == 'DEPLOYED' && status.?jobStatus.?state.orValue('') == 'RESTARTING'))
      current: &current >-
        spec.?job.?state.orValue('') == 'suspended'
          ? status.?lifecycleState.orValue('CREATED') in ['CREATED', 'SUSPENDED']
          : has(status.observedGeneration) && status.?lifecycleState.orValue('') == 'STABLE' && (
              (has(spec.job) && status.?jobStatus.?state.orValue('') == 'FINISHED') ||
              ((kind == 'FlinkSessionJob' || status.?jobManagerDeploymentStatus.orValue('') == 'READY') &&
               (!has(spec.job) || status.?jobStatus.?state.orValue('') == 'RUNNING')))

    - apiVersion: flink.apache.org/v1beta1
      kind: FlinkSessionJob
      failed: *failed
      current: *current

    - apiVersion: flink.apache.org/v1beta1
      kind: FlinkBlueGreenDeployment
      # The status has no generation, but it has the spec that the operator last acted on, as JSON.
      # So this looks there for the job's arguments, and for each text and whole number of the parts that it lists.
      inProgress: >-
        spec.template.spec.?job.?state.orValue('') == 'suspended'
          ? !(status.?jobStatus.?state.orValue('') in ['SUSPENDED', 'FAILING'])
            || (status.jobStatus.state == 'FAILING' && !status.?lastReconciledSpec.orValue('').contains('"state":"suspended"'))
          : status.?blueGreenState.orValue('').startsWith('SAVEPOINTING') ||
            ![spec.template.spec].all(s, [status.?lastReconciledSpec.orValue('')].all(recorded,
              !recorded.contains('"state":"suspended"') &&
              recorded.contains('"args":[' + s.?job.?args.orValue([]).map(arg, strings.quote(arg)).join(',') + ']') &&
              ([s, ?s.?job, ?s.?flinkConfiguration, ?s.?logConfiguration, ?s.?jobManager, ?s.?taskManager,
                ?s.?jobManager.?resource, ?s.?taskManager.?resource, ?s.?podTemplate.?metadata.?annotations] +
               s.?podTemplate.?spec.?containers.orValue([]) + s.?podTemplate.?spec.?initContainers.orValue([])
              ).all(part, part.all(key,
                type(part[key]) == string ? recorded.contains(key + '":' + strings.quote(part[key])) :
                type(part[key]) != int || ['%d,', '%d}', '%d.0', '"%d"'].exists(form,
                  recorded.contains(key + '":' + form.replace('%d', string(part[key]))))))))
      failed: status.?jobStatus.?state.orValue('') == 'FAILING'
      current: >-
        spec.template.spec.?job.?state.orValue('') == 'suspended' ||
        (status.?blueGreenState.orValue('').startsWith('ACTIVE') && status.?jobStatus.?state.orValue('') == 'RUNNING')
