package flinkguard;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.checkpoint.MasterTriggerRestoreHook;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.jobgraph.tasks.JobCheckpointingSettings;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;

/** Describes a job graph. */
final class Graphs {
    /** The classes, by simple name, that show that an operator keeps state. */
    private static final String STATEFUL = "CheckpointedFunction|ListCheckpointed|CoordinatedOperatorFactory"
            + "|AsyncWaitOperatorFactory|CoBroadcastWithNonKeyedOperator|CommitterOperatorFactory|StatefulSink|SupportsWriterState";

    /** The graph, with the fields of Go's snapshot.Graph. It holds no option's value, as those may be secrets. */
    static Map describe(StreamGraph stream, JobGraph job, Configuration config) throws Exception {
        Map hashes = new StreamGraphHasherV2().traverseStreamGraphAndGenerateHashes(stream), nodes = new HashMap();
        for (Object each : stream.getStreamNodes()) {
            StreamNode node = (StreamNode) each;
            nodes.put(new OperatorID((byte[]) hashes.get(Integer.valueOf(node.getId()))), node);
        }
        List chains = new ArrayList();
        for (Object vertex : job.getVerticesSortedTopologicallyFromSources()) chains.add(describe((JobVertex) vertex, nodes, parallelism((JobVertex) vertex, job, config)));

        // The hooks are only counted: creating one may write to the system that it belongs to.
        int hooks = 0;
        JobCheckpointingSettings checkpoints = job.getCheckpointingSettings();
        if (checkpoints != null && checkpoints.getMasterHooks() != null) {
            hooks = ((MasterTriggerRestoreHook.Factory[]) checkpoints.getMasterHooks().deserializeValue(Thread.currentThread().getContextClassLoader())).length;
        }
        return Answer.object(new Object[] {
            "flink", EnvironmentInformation.getVersion(), "batch", isBatch(job), "hooks", hooks, "chains", chains,
            "allowNonRestoredState", job.getSavepointRestoreSettings().allowNonRestoredState()});
    }

    static boolean isBatch(JobGraph job) {
        return job.getJobType().name().equals("BATCH");
    }

    static int parallelism(JobVertex vertex, JobGraph job, Configuration config) throws Exception {
        Map overrides = parallelismOverrides(config);
        overrides.putAll(parallelismOverrides(job.getJobConfiguration()));
        String override = (String) overrides.get(vertex.getID().toHexString());
        return override == null ? vertex.getParallelism() : Integer.parseInt(override);
    }

    /** The cluster applies these to the finished graph, from Flink 1.17 on. */
    private static Map parallelismOverrides(Configuration config) throws Exception {
        try {
            return new HashMap((Map) config.get((ConfigOption) PipelineOptions.class.getField("PARALLELISM_OVERRIDES").get(null)));
        } catch (NoSuchFieldException older) {
            return new HashMap();
        }
    }

    private static Map describe(JobVertex vertex, Map nodes, int parallelism) throws Exception {
        List operators = new ArrayList(), inputs = new ArrayList();
        for (Object each : vertex.getOperatorIDs()) {
            OperatorIDPair ids = (OperatorIDPair) each;
            StreamNode node = (StreamNode) nodes.get(ids.getGeneratedOperatorID());
            boolean keyed = node.getStateKeySerializer() != null;
            operators.add(Answer.object(new Object[] {
                "id", ids.getGeneratedOperatorID(), "uidHash", ids.getUserDefinedOperatorID().orElse(null), "uid", node.getTransformationUID(),
                "name", node.getOperatorName(), "keyed", keyed, "stateful", keyed || isStateful(node.getOperatorFactory()),
                // The SQL planner names its operators after a numbered node of its plan, as in Calc[2].
                "sql", String.valueOf(node.getOperatorName()).matches("(?s).*\\w\\[\\d+\\].*")}));
        }
        for (Object each : vertex.getInputs()) {
            JobEdge edge = (JobEdge) each;
            inputs.add(Answer.object(new Object[] {
                "from", edge.getSource().getProducer().getID(), "allToAll", edge.getDistributionPattern().name().equals("ALL_TO_ALL")}));
        }
        return Answer.object(new Object[] {
            "id", vertex.getID(), "parallelism", parallelism, "maxParallelism", Math.max(vertex.getMaxParallelism(), 0), "operators", operators, "inputs", inputs});
    }

    /** Looks at an operator's factory, and then at the operator, function or sink inside. */
    private static boolean isStateful(Object part) throws Exception {
        if (part == null) return false;
        if (Reflect.is(part.getClass(), STATEFUL)) return true;
        if (part instanceof SimpleOperatorFactory) return isStateful(((SimpleOperatorFactory) part).getOperator());
        if (part instanceof AbstractUdfStreamOperator) return isStateful(((AbstractUdfStreamOperator) part).getUserFunction());
        return Reflect.is(part.getClass(), "SinkWriterOperatorFactory") && isStateful(Reflect.field(part, "sink"));
    }
}
