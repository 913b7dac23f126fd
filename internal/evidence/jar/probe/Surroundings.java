package flinkguard;

import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Optional;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.accumulators.AccumulatorRegistry;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.PrioritizedOperatorSubtaskState;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.io.disk.iomanager.IOManager;
import org.apache.flink.runtime.io.disk.iomanager.IOManagerAsync;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.runtime.query.KvStateRegistry;

/**
 * Is every interface that a task needs of its TaskManager. It answers by the type that is asked for,
 * so a method that a later Flink adds needs no new code.
 */
final class Surroundings implements InvocationHandler {
    private static final String TEMPORARY = System.getProperty("java.io.tmpdir");
    private static IOManager io;

    private final Trial trial;
    private final Object[] known;

    Surroundings(Trial trial, OperatorSubtaskState state, int maxParallelism, int index, int parallelism) throws Exception {
        this.trial = trial;
        Class info = TaskInfo.class.isInterface() ? Class.forName("org.apache.flink.api.common.TaskInfoImpl") : TaskInfo.class;
        known = new Object[] {
            Reflect.make(info, new Object[] {"trial", maxParallelism, index, parallelism, 0}),
            // Without a checkpoint's id isRestored() is false. Code that finds it true expects all of its state.
            new PrioritizedOperatorSubtaskState.Builder(state, new ArrayList()).build(),
            trial.execution, trial.loader, trial.job.getJobID(), trial.job.getJobType(), new JobVertexID(),
            MemoryManager.create(256L << 20, 32 << 10), UnregisteredMetricGroups.createUnregisteredTaskMetricGroup(),
            new KvStateRegistry().createTaskRegistry(trial.job.getJobID(), new JobVertexID()),
            new File(TEMPORARY), new String[] {TEMPORARY}, Optional.empty(), "trial"};
    }

    /** None of the job's options: with them, a task would open the job's checkpoint directory. */
    static Configuration options() {
        Configuration options = new Configuration();
        options.setString("state.backend.rocksdb.memory.managed", "false");
        return options;
    }

    Object as(Class role) {
        return Proxy.newProxyInstance(Environment.class.getClassLoader(), new Class[] {role}, this);
    }

    public Object invoke(Object self, Method method, Object[] args) throws Throwable {
        Class type = method.getReturnType();
        if (method.getName().equals("equals")) return Boolean.valueOf(self == args[0]);
        for (Object each : known) {
            if (type.isInstance(each)) return each;
        }
        if (type == Configuration.class) return options();
        if (type == IOManager.class) return io();
        if (type == ExecutionAttemptID.class) return attemptID();
        if (type == AccumulatorRegistry.class) return new AccumulatorRegistry(trial.job.getJobID(), attemptID());
        if (type == java.util.Map.class) return new HashMap();
        if (type.isArray()) return Array.newInstance(type.getComponentType(), 0);
        String name = type.getSimpleName();
        if (name.equals("JobInfo")) return Reflect.make(Class.forName(type.getName() + "Impl"), new Object[] {trial.job.getJobID(), trial.job.getName()});
        if (name.matches("LocalRecoveryConfig|SharedResources")) return switchedOff(type);
        if (name.matches("StateChangelogStorage(View)?|FileMergingSnapshotManager")) return null;
        return type.isInterface() ? as(type) : zero(type);
    }

    private static synchronized IOManager io() throws Exception {
        if (io == null) io = new IOManagerAsync(TEMPORARY);
        return io;
    }

    private static ExecutionAttemptID attemptID() throws Exception {
        for (Method method : ExecutionAttemptID.class.getMethods()) {
            if (method.getName().equals("randomId")) return (ExecutionAttemptID) method.invoke(null, new Object[0]);
        }
        return (ExecutionAttemptID) ExecutionAttemptID.class.newInstance(); // Flink 1.15
    }

    private static Object switchedOff(Class type) throws Exception {
        Constructor constructor = type.getConstructors()[0];
        Object[] arguments = new Object[constructor.getParameterTypes().length];
        for (int i = 0; i < arguments.length; i++) arguments[i] = zero(constructor.getParameterTypes()[i]);
        return constructor.newInstance(arguments);
    }

    private static Object zero(Class type) {
        return type.isPrimitive() && type != Void.TYPE ? Array.get(Array.newInstance(type, 1), 0) : null;
    }
}
