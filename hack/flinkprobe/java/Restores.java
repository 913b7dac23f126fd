import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Runs jobs of {@link Steps}. */
public final class Restores {
    /** Restores KEY=VALUE... -- STEP...: one whole restore, as a process to be timed. It fails unless all state is found. */
    public static void main(String[] args) {
        Configuration config = new Configuration();
        int i = 0;
        for (; !args[i].equals("--"); i++) {
            config.setString(args[i].split("=", 2)[0], args[i].split("=", 2)[1]);
        }
        try {
            Map<String, Object> outcome = run(config, Arrays.copyOfRange(args, i + 1, args.length), "");
            Runtime.getRuntime().halt(outcome.get("found").equals(outcome.get("written")) ? 0 : 1);
        } catch (Exception e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** Runs until every key has state and every bounded source has ended, then takes the snapshot asked for, if any. */
    static Map<String, Object> run(Configuration given, String[] steps, String snapshot) throws Exception {
        Configuration config = Cluster.configure(given);
        Steps.WRITTEN.clear();
        Steps.FOUND.clear();
        long keys = Arrays.stream(steps).filter(step -> step.startsWith("count ")).count() * Steps.KEYS;
        boolean bounded = Arrays.stream(steps).anyMatch(step -> step.startsWith("bounded "));
        try (Cluster cluster = new Cluster(config)) {
            BooleanSupplier allKeys = () -> Steps.WRITTEN.stream().filter(piece -> piece.contains("/")).count() == keys;
            cluster.run(streamGraph(config, steps).getJobGraph(), () -> allKeys.getAsBoolean() && (!bounded || someTaskEnded(cluster)));
            Set<String> written = new TreeSet<>(Steps.WRITTEN), found = new TreeSet<>(Steps.FOUND);
            return Map.of("written", written, "found", found, "snapshot", cluster.snapshot(snapshot));
        }
    }

    private static boolean someTaskEnded(Cluster cluster) {
        try {
            for (var vertex : cluster.executionGraph().getVerticesTopologically()) {
                if (vertex.getAggregateState() == ExecutionState.FINISHED) {
                    return true;
                }
            }
            cluster.snapshot("checkpoint"); // a task that has read all of its input ends with the next checkpoint
            return false;
        } catch (ExecutionException tasksAreChanging) {
            return false;
        } catch (Exception e) {
            throw new Probe.ProbeFault("the cluster does not show its job", e);
        }
    }

    private static StreamGraph streamGraph(Configuration config, String[] steps) {
        try (PackagedProgram program = PackagedProgram.newBuilder().setEntryPointClassName("Steps").setArguments(steps).build()) {
            return (StreamGraph) PackagedProgramUtils.getPipelineFromProgram(program, config.clone(), config.get(CoreOptions.DEFAULT_PARALLELISM), false);
        } catch (Exception e) {
            throw new Probe.ProbeFault("the steps make no job", e);
        }
    }
}
