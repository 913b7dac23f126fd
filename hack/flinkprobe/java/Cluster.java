import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.util.Reference;

/** A MiniCluster on loopback that runs one job, as an application's cluster does. */
final class Cluster implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 600;
    private static final Map<String, String> ON_LOOPBACK = Map.of(
            "rest.address", "127.0.0.1", "rest.bind-address", "127.0.0.1", "rest.bind-port", "0",
            "jobmanager.bind-host", "127.0.0.1", "taskmanager.bind-host", "127.0.0.1", "taskmanager.host", "127.0.0.1");

    /** Shared, as loading it is most of a cluster's start. */
    private static final RpcSystem RPC = RpcSystem.load();

    private final MiniCluster cluster;
    private JobID job;

    /** The given options, on top of those that make a job small and let it fail for good. */
    static Configuration configure(Configuration given) {
        Configuration config = Configuration.fromMap(Map.of(
                "restart-strategy", "none", "taskmanager.memory.network.min", "64m", "taskmanager.memory.network.max", "64m"));
        config.addAll(given);
        config.addAll(Configuration.fromMap(ON_LOOPBACK));
        return config;
    }

    Cluster(Configuration config) {
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder().setConfiguration(config)
                .setNumSlotsPerTaskManager(config.get(TaskManagerOptions.NUM_TASK_SLOTS)).build(), () -> Reference.borrowed(RPC));
    }

    /** Returns once every task has started and the job has done its work. Throws what the job fails with. */
    void run(JobGraph graph, BooleanSupplier workDone) throws Exception {
        cluster.start();
        job = await(cluster.submitJob(graph)).getJobID();
        CompletableFuture<JobResult> result = cluster.requestJobResult(job);
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!result.isDone() && !(workDone.getAsBoolean() && allTasksStarted())) {
            if (System.nanoTime() > deadline) {
                throw new Probe.ProbeFault("the job neither works nor fails", null);
            }
            Thread.sleep(20);
        }
        if (result.isDone()) {
            await(result).toJobExecutionResult(Cluster.class.getClassLoader());
        }
    }

    AccessExecutionGraph executionGraph() throws Exception {
        return await(cluster.getExecutionGraph(job));
    }

    /** Takes a "checkpoint", a "CANONICAL" or "NATIVE" savepoint or, for "", nothing. Returns its path. */
    String snapshot(String kind) throws Exception {
        if (kind.isEmpty()) {
            return "";
        }
        if (kind.equals("checkpoint")) {
            return await(cluster.triggerCheckpoint(job));
        }
        String dir = Files.createTempDirectory("savepoint").toUri().toString();
        return await(cluster.triggerSavepoint(job, dir, false, SavepointFormatType.valueOf(kind)));
    }

    /** A checkpoint goes through only once every record before it has. If one of them fails the job, this throws that failure. */
    String checkpointOrFailure() throws Exception {
        try {
            return snapshot("checkpoint");
        } catch (ExecutionException declined) {
            await(cluster.requestJobResult(job)).toJobExecutionResult(Cluster.class.getClassLoader());
            throw declined;
        }
    }

    @Override
    public void close() throws Exception {
        try (cluster) {
            if (job != null) {
                // Tasks that outlived their cluster would write into the next run's findings.
                CompletableFuture<JobResult> end = cluster.requestJobResult(job);
                cluster.cancelJob(job);
                await(end);
            }
        }
    }

    private boolean allTasksStarted() throws Exception {
        int started = 0;
        for (var task : executionGraph().getAllExecutionVertices()) {
            if (task.getExecutionState() != ExecutionState.RUNNING && task.getExecutionState() != ExecutionState.FINISHED) {
                return false;
            }
            started++;
        }
        return started > 0;
    }

    private static <T> T await(CompletableFuture<T> future) throws ExecutionException, InterruptedException {
        try {
            return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new Probe.ProbeFault("the cluster does not answer", e);
        }
    }
}
