# Health checks for Argo CD. This is a patch for its ConfigMap, not a whole one. See docs/deploy-health.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.flink.apache.org_FlinkDeployment: &deployment |
    local os = require("os")
    local status, wanted = obj.status or {}, (obj.spec or {}).job
    local rollout, job = status.reconciliationStatus or {}, status.jobStatus or {}
    local lifecycle, jobManager = status.lifecycleState, status.jobManagerDeploymentStatus
    local hasError = (status.error or "") ~= ""

    local function health(code, message)
      if hasError and (code == "Degraded" or code == "Progressing") then
        message = message .. ": " .. status.error
      end
      return {status = code, message = message}
    end
    local function secondsSince(millis)
      return os.time() - tonumber(millis or os.time() * 1000) / 1000
    end

    -- The operator leaves the edits of a suspended job until it is resumed, so the generation may stay behind.
    -- A job that is suspended by a cancel stays UPGRADING.
    if wanted and wanted.state == "suspended" then
      local ended = job.state == "CANCELED" or job.state == "FINISHED" or job.state == "FAILED"
      if lifecycle == "SUSPENDED" or (rollout.state == "UPGRADING" and ended) or not (rollout.lastReconciledSpec or hasError) then
        return health("Suspended", "The job is suspended, as asked")
      end
    end

    -- The status tells of an earlier spec. Its failure counts only if it keeps this spec from being carried out.
    if status.observedGeneration == nil or status.observedGeneration ~= obj.metadata.generation then
      local needsState = wanted and (wanted.upgradeMode or "stateless") ~= "stateless" and not wanted.savepointRedeployNonce
      local stateLost = job.state == "RECONCILING" or job.upgradeSavepointPath == "KUBERNETES_OPERATOR_LAST_STATE"
      if lifecycle == "FAILED" and needsState and stateLost then
        return health("Degraded", "The job is down and the operator cannot find its state")
      end
      return health("Progressing", "The operator has not carried out this spec yet")
    end

    if rollout.state == "ROLLING_BACK" or rollout.state == "ROLLED_BACK" then
      return health("Degraded", "The spec did not become stable, and the operator has rolled it back")
    elseif rollout.state ~= "DEPLOYED" and hasError then
      return health("Degraded", "The operator cannot deploy the spec")
    elseif rollout.state ~= "DEPLOYED" then
      return health("Progressing", "The operator is deploying the spec")
    elseif lifecycle == "FAILED" then
      return health("Degraded", "The job has failed")
    elseif jobManager == "ERROR" then
      return health("Degraded", "The JobManager does not start")
    elseif wanted and lifecycle == "STABLE" and job.state == "FINISHED" then
      return health("Healthy", "The job has finished")
    elseif obj.kind == "FlinkDeployment" and jobManager ~= "READY" then
      return health("Progressing", "The JobManager is starting")
    elseif lifecycle == "STABLE" and not wanted then
      return health("Healthy", "The session cluster is ready")
    elseif lifecycle == "STABLE" and job.state == "RUNNING" then
      return health("Healthy", "The job runs")
    -- A job that has run may be recovering from one failure, or rescaling.
    elseif job.state == "RESTARTING" and (lifecycle ~= "STABLE" or secondsSince(job.updateTime) > 90) then
      return health("Degraded", "The job fails and restarts")
    -- A slow main looks the same as a job that could not be restored. It gets the ten minutes that a Deployment gets.
    elseif status.error == "Job Not Found" and secondsSince(rollout.reconciliationTimestamp) > 600 then
      return health("Degraded", "The job does not start")
    end
    return health("Progressing", "The job is starting")

  resource.customizations.health.flink.apache.org_FlinkSessionJob: *deployment

  # Argo CD gives a script Lua's string library only with this.
  resource.customizations.useOpenLibs.flink.apache.org_FlinkBlueGreenDeployment: "true"
  resource.customizations.health.flink.apache.org_FlinkBlueGreenDeployment: |
    local status = obj.status or {}
    local spec = ((obj.spec or {}).template or {}).spec or {}
    local state, step = (status.jobStatus or {}).state, status.blueGreenState or ""
    local suspended = (spec.job or {}).state == "suspended"

    -- The status has no generation, but it has the spec that the operator last acted on, as JSON.
    local recorded = status.lastReconciledSpec or ""
    local function has(text)
      return string.find(recorded, text, 1, true) ~= nil
    end
    local function isRecorded(key, value)
      local before = type(key) == "string" and key .. '":' or ""
      if type(value) == "table" then
        for name, field in pairs(value) do
          -- The operator drops these two from a pod template, and may join a list in flinkConfiguration.
          local dropped = key == "podTemplate" and (name == "apiVersion" or name == "kind")
          if not dropped and not (type(name) == "number" and not has(before .. "[")) and not isRecorded(name, field) then
            return false
          end
        end
        return true
      elseif type(value) == "string" then
        return string.find(value, "%c") ~= nil or has(before .. '"' .. string.gsub(value, '["\\]', "\\%0") .. '"')
      elseif type(value) == "number" and (value % 1 ~= 0 or math.abs(value) > 2 ^ 53) then
        return true -- Lua and Java would write it differently.
      end
      local text = type(value) == "number" and string.format("%.0f", value) or tostring(value)
      return has(before .. text .. ",") or has(before .. text .. "}") or has(before .. text .. "]")
        or has(before .. text .. ".0") or has(before .. '"' .. text .. '"')
    end

    if suspended and state == "SUSPENDED" then
      return {status = "Suspended", message = "The job is suspended, as asked"}
    elseif string.find(step, "^SAVEPOINTING") then
      return {status = "Progressing", message = "The operator is taking a savepoint for the transition"}
    elseif not isRecorded("spec", spec) or (not suspended and has('"state":"suspended"')) then
      return {status = "Progressing", message = "The operator has not carried out this spec yet" .. (status.error and ": " .. status.error or "")}
    elseif state == "FAILING" then
      return {status = "Degraded", message = "The operator has given up on this spec: " .. (status.error or "")}
    elseif state == "RUNNING" and string.find(step, "^ACTIVE") then
      return {status = "Healthy", message = "The transition has ended: " .. step}
    end
    return {status = "Progressing", message = "The transition is under way: " .. step}
