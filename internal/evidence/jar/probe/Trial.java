package flinkguard;

import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.OperatorIDPair;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.graph.StreamConfig;

/** Tries each operator of a job, behind the Fence. */
final class Trial {
    final JobGraph job;
    final Answer answer;
    final ClassLoader loader;
    private final Question question;
    private final Launch launch;
    ExecutionConfig execution;
    /** Is "hashmap", "rocksdb", "other", or "unset", in which case the operator's defaults may name one. */
    String backend;

    Trial(Question question, Launch launch, JobGraph job, Answer answer) throws Exception {
        this.question = question;
        this.launch = launch;
        this.job = job;
        this.answer = answer;
        loader = launch.taskManagerLoader();
    }

    void run() throws Exception {
        Thread.currentThread().setContextClassLoader(loader);
        Configuration config = new Configuration(launch.config);
        config.addAll(job.getJobConfiguration());
        execution = (ExecutionConfig) job.getSerializedExecutionConfig().deserializeValue(loader);
        backend = backendOf(config);
        if (!backend.equals("hashmap") && !question.samples.isEmpty()) load("org.rocksdb.NativeLibraryLoader"); // which runs a program, to learn the C library
        Fence.close();

        Linkage linkage = new Linkage(loader);
        NamedClasses named = new NamedClasses(loader, question.pluginJars);
        say(null, named.inSettings(config.toMap(), backend));
        for (Object each : job.getVerticesSortedTopologicallyFromSources()) {
            JobVertex vertex = (JobVertex) each;
            int parallelism = Math.max(Graphs.parallelism(vertex, job, launch.submitted), 1);
            for (Object chained : new StreamConfig(vertex.getConfiguration()).getTransitiveChainedTaskConfigsWithSelf(loader).values()) {
                StreamConfig operatorConfig = (StreamConfig) chained;
                Operator operator = new Operator(this, operatorConfig, parallelism, sampleOf(vertex, operatorConfig));
                try {
                    operator.check(linkage, named);
                } catch (Throwable ours) {
                    operator.found("broke", ours, null);
                }
                say(operatorConfig.getOperatorID(), operator.findings);
            }
        }
    }

    private void say(Object operator, List findings) throws Exception {
        for (Object finding : findings) {
            ((Map) finding).put("operator", operator);
            answer.say("finding", finding);
        }
    }

    /** If the snapshot has the id that setUidHash gives, Flink takes that one. */
    private Question.Sample sampleOf(JobVertex vertex, StreamConfig operator) {
        for (Object each : vertex.getOperatorIDs()) {
            OperatorIDPair ids = (OperatorIDPair) each;
            if (!ids.getGeneratedOperatorID().equals(operator.getOperatorID())) continue;
            Object byHash = question.samples.get(String.valueOf(ids.getUserDefinedOperatorID().orElse(null)));
            if (byHash != null) return (Question.Sample) byHash;
        }
        return (Question.Sample) question.samples.get(operator.getOperatorID().toString());
    }

    /** Only the kind is taken from the job. Its own instance would use the job's directories. */
    private String backendOf(Configuration config) {
        Object inCode = new StreamConfig(job.getVerticesAsArray()[0].getConfiguration()).getStateBackend(loader);
        Object named = namedBackend(config);
        String name = (inCode != null ? inCode.getClass().getName() : named != null ? (String) named : "").trim().toLowerCase(java.util.Locale.ROOT);
        if (name.isEmpty()) return "unset";
        if (name.matches("rocksdb|org\\.apache\\.flink\\..*rocksdbstatebackend(factory)?")) return "rocksdb";
        return name.matches("hashmap|filesystem|jobmanager|org\\.apache\\.flink\\..*\\.(hashmap|fs|memory)statebackend(factory)?") ? "hashmap" : "other";
    }

    /** Loads RocksDB on another core while main runs. */
    static void warmUp(Configuration config) {
        Fence.charge(new Touched());
        try {
            if (String.valueOf(namedBackend(config)).equalsIgnoreCase("rocksdb")) Database.loadLibrary();
        } catch (Throwable showsAgainWhenItIsUsed) {
            return;
        } finally {
            Fence.charge(null);
        }
    }

    private static Object namedBackend(Configuration config) {
        Map options = config.toMap();
        return options.containsKey("state.backend.type") ? options.get("state.backend.type") : options.get("state.backend");
    }

    private static void load(String name) {
        try {
            Class.forName(name);
        } catch (Throwable showsAgainWhenItIsUsed) {
            return;
        }
    }
}
