import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.Reference;

/** A small keyed job on a cluster of its own, as an application has. Each key's state is the run that wrote it. */
final class Job {
    private static final int KEYS = 16;
    private static final long PATIENCE_SECONDS = 180;
    private static final Map<String, String> ON_LOOPBACK = Map.of(
            "rest.address", "127.0.0.1", "rest.bind-address", "127.0.0.1", "rest.bind-port", "0",
            "jobmanager.bind-host", "127.0.0.1", "taskmanager.bind-host", "127.0.0.1", "taskmanager.host", "127.0.0.1");

    /** Shared, as loading it is most of a cluster's start. */
    private static final RpcSystem RPC = RpcSystem.load();

    /** For each key that this run has met, whether an earlier run had left state for it. */
    private static final Map<Long, Boolean> FOUND_STATE = new ConcurrentHashMap<>();

    public static final class Outcome {
        public boolean restored;
        public int maxParallelism;
        public String vertex, snapshot = "";
    }

    /** Runs until every key has state, then takes the snapshot asked for, if any. */
    static Outcome run(Configuration given, String snapshot) throws Exception {
        Configuration config = Configuration.fromMap(Map.of(
                "restart-strategy", "none", "taskmanager.memory.network.min", "64m", "taskmanager.memory.network.max", "64m"));
        config.addAll(given);
        config.addAll(Configuration.fromMap(ON_LOOPBACK));
        FOUND_STATE.clear();
        JobGraph graph = graph(config);
        MiniClusterConfiguration setup = new MiniClusterConfiguration.Builder().setConfiguration(config)
                .setNumSlotsPerTaskManager(config.get(TaskManagerOptions.NUM_TASK_SLOTS)).build();
        try (MiniCluster cluster = new MiniCluster(setup, () -> Reference.borrowed(RPC))) {
            cluster.start();
            JobID job = await(cluster.submitJob(graph)).getJobID();
            awaitWork(cluster, job);

            Outcome outcome = new Outcome();
            outcome.restored = !FOUND_STATE.containsValue(false);
            for (var vertex : await(cluster.getExecutionGraph(job)).getVerticesTopologically()) {
                outcome.vertex = vertex.getJobVertexId().toString(); // the keyed one comes last
                outcome.maxParallelism = vertex.getMaxParallelism();
            }
            if (snapshot.equals("checkpoint")) {
                outcome.snapshot = await(cluster.triggerCheckpoint(job));
            } else if (!snapshot.isEmpty()) {
                Path dir = Files.createTempDirectory("savepoint");
                outcome.snapshot = await(cluster.triggerSavepoint(
                        job, dir.toUri().toString(), false, SavepointFormatType.valueOf(snapshot)));
            }
            // Tasks that outlived their cluster would write into the next run's findings.
            CompletableFuture<JobResult> end = cluster.requestJobResult(job);
            cluster.cancelJob(job);
            await(end);
            return outcome;
        }
    }

    private static JobGraph graph(Configuration config) {
        boolean batch = "batch".equalsIgnoreCase(config.toMap().get("execution.runtime-mode"));
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(config);
        // The source is fixed in code, so that the configuration governs just the keyed operator.
        env.fromSequence(0, batch ? KEYS : Long.MAX_VALUE / 2).uid("source").setParallelism(1).setMaxParallelism(1)
                .map(Job::slowly).uid("pace").setParallelism(1).setMaxParallelism(1)
                .keyBy(n -> n % KEYS).process(new Remember()).uid("remember");
        return env.getStreamGraph().getJobGraph();
    }

    private static Long slowly(Long n) throws InterruptedException {
        Thread.sleep(2);
        return n;
    }

    private static void awaitWork(MiniCluster cluster, JobID job) throws Exception {
        CompletableFuture<JobResult> result = cluster.requestJobResult(job);
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!result.isDone() && !(FOUND_STATE.size() == KEYS && allTasksRun(cluster, job))) {
            if (System.nanoTime() > deadline) {
                throw new Probe.ProbeFault("the job neither works nor fails", null);
            }
            Thread.sleep(20);
        }
        if (result.isDone()) {
            await(result).toJobExecutionResult(Job.class.getClassLoader()); // throws the job's failure
        }
    }

    private static boolean allTasksRun(MiniCluster cluster, JobID job) throws Exception {
        for (var task : await(cluster.getExecutionGraph(job)).getAllExecutionVertices()) {
            if (task.getExecutionState() != ExecutionState.RUNNING) {
                return false;
            }
        }
        return true;
    }

    private static <T> T await(CompletableFuture<T> future) throws ExecutionException, InterruptedException {
        try {
            return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new Probe.ProbeFault("the cluster does not answer", e);
        }
    }

    private static final class Remember extends KeyedProcessFunction<Long, Long, Long> {
        private final String run = UUID.randomUUID().toString();

        @Override
        public void processElement(Long n, Context context, Collector<Long> out) throws Exception {
            ValueState<String> writer = getRuntimeContext().getState(new ValueStateDescriptor<>("writer", String.class));
            if (!run.equals(writer.value())) {
                boolean found = writer.value() != null;
                writer.update(run);
                FOUND_STATE.put(context.getCurrentKey(), found);
            }
        }
    }
}
