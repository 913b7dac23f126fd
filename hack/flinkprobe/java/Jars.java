import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.tools.ToolProvider;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Compiles, runs and tries jobs whose classes are not on this JVM's class path. */
public final class Jars {
    /** A job sets this system property once it has done what a snapshot should hold. */
    private static final String READY = "probe.ready";
    /** For a job that does not, this option gives the milliseconds to let it run. */
    private static final String RUN_FOR = "probe.run-for";

    private static Class<?> trial;

    /** Jars KEY=VALUE... -- CLASSPATH CLASS ARGUMENT...: one whole run, as a process to be timed. */
    public static void main(String[] args) {
        Configuration config = new Configuration();
        int i = 0;
        for (; !args[i].equals("--"); i++) {
            config.setString(args[i].split("=", 2)[0], args[i].split("=", 2)[1]);
        }
        try {
            run(config, Arrays.copyOfRange(args, i + 1, args.length), "");
            Runtime.getRuntime().halt(0);
        } catch (Exception e) {
            e.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    static boolean compile(String[] arguments) {
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, said, said, arguments) != 0) {
            throw new Probe.ProbeFault(said.toString(), null);
        }
        return true;
    }

    /** Runs CLASSPATH CLASS ARGUMENT... until it is ready and a checkpoint has gone through, then takes the snapshot asked for, if any. */
    static String run(Configuration given, String[] program, String snapshot) throws Exception {
        Configuration config = Cluster.configure(given);
        List<URL> classPath = new ArrayList<>();
        for (String entry : program[0].split(File.pathSeparator)) {
            classPath.add(new File(entry).toURI().toURL());
        }
        System.clearProperty(READY);
        try (Cluster cluster = new Cluster(config); PackagedProgram packaged = PackagedProgram.newBuilder().setUserClassPaths(classPath)
                .setEntryPointClassName(program[1]).setArguments(Arrays.copyOfRange(program, 2, program.length)).build()) {
            JobGraph job = build(packaged, config);
            job.setClasspaths(classPath);
            String runFor = config.toMap().get(RUN_FOR);
            cluster.run(job, () -> runFor != null || System.getProperty(READY) != null);
            Thread.sleep(runFor == null ? 0 : Long.parseLong(runFor));
            if (!config.toMap().containsKey("execution.checkpointing.interval")) {
                return cluster.snapshot(snapshot);
            }
            String checkpoint = cluster.checkpointOrFailure();
            return snapshot.equals("checkpoint") ? checkpoint : cluster.snapshot(snapshot);
        }
    }

    private static JobGraph build(PackagedProgram program, Configuration config) throws Exception {
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(program.getUserCodeClassLoader());
        try {
            return ((StreamGraph) PackagedProgramUtils.getPipelineFromProgram(program, config.clone(), config.get(CoreOptions.DEFAULT_PARALLELISM), false)).getJobGraph();
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    /** Runs the probe of `preflight --run-job`, as the product has compiled it. */
    static boolean tryJob(String classes, String question, String answer) throws Exception {
        if (trial == null) {
            trial = new URLClassLoader(new URL[] {new File(classes).toURI().toURL()}).loadClass("flinkguard.Probe");
        }
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        try {
            trial.getMethod("answer", byte[].class, File.class).invoke(null, Files.readAllBytes(Path.of(question)), new File(answer));
        } catch (InvocationTargetException e) {
            throw new Probe.ProbeFault("the trial broke", e);
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
        return true;
    }
}
