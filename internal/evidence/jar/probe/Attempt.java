package flinkguard;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactoryUtil;
import org.apache.flink.streaming.api.operators.StreamProject;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializerImpl;
import org.apache.flink.streaming.runtime.tasks.OneInputStreamTask;

/**
 * Has Flink restore one operator, or a stand-in with its key type, in a task that never runs.
 * No record is sent, no timer fires, and the operator is never closed, as that may flush.
 */
final class Attempt extends Thread implements InvocationHandler {
    private static final long PATIENCE_MILLIS = 30000L, PATIENCE_ONCE_BLOCKED_MILLIS = 2000L;

    private final Operator operator;
    private final Saved saved;
    private final boolean withValues, itself;
    private StateBackend real;

    final String backend;
    volatile Touched touched;
    volatile Throwable failure;
    /** Whether Flink got through the restore, and whether the operator then never came back. */
    volatile boolean restored, stuck;
    Object started;
    KeyedStateBackend keyed;
    OperatorStateBackend lists;
    /** The name of the state that was last asked for, which Flink's messages leave out. */
    volatile String lastDeclared;
    final Set declared = new TreeSet(), askedFor = new TreeSet();

    Attempt(Operator operator, String backend, Saved saved, boolean withValues, boolean itself) {
        setDaemon(true);
        this.operator = operator;
        this.backend = backend;
        this.saved = saved;
        this.withValues = withValues;
        this.itself = itself;
    }

    /** Code that cannot connect may try for ever, and is left behind. */
    Attempt complete() throws InterruptedException {
        touched = Fence.watch();
        start();
        for (long waited = 0, blocked = 0; isAlive() && waited < PATIENCE_MILLIS && blocked < PATIENCE_ONCE_BLOCKED_MILLIS; waited += 50) {
            join(50);
            if (touched.blocked != null) blocked += 50;
        }
        stuck = isAlive();
        if (stuck) failure = new TimeoutException();
        return this;
    }

    public void run() {
        Fence.charge(touched);
        try {
            Configuration choice = Surroundings.options();
            choice.setString("state.backend", backend);
            real = StateBackendLoader.loadStateBackendFromConfig(choice, operator.trial.loader, null);
            Surroundings around = saved == null
                    ? new Surroundings(operator.trial, OperatorSubtaskState.builder().build(), Math.max(operator.parallelism, 128), 0, operator.parallelism)
                    : new Surroundings(operator.trial, saved.handles(backend, withValues), saved.subtask.maxParallelism, saved.index, saved.parallelism);
            Environment environment = (Environment) around.as(Environment.class);
            StreamOperatorFactory factory = itself ? operator.load() : (StreamOperatorFactory) SimpleOperatorFactory.of(new StreamProject(new int[0], null));
            StreamOperator made = (StreamOperator) StreamOperatorFactoryUtil.createOperator(
                    factory, new OneInputStreamTask(environment), operator.config, (Output) around.as(Output.class), null).f0;
            started = made;
            Object watched = Proxy.newProxyInstance(StateBackend.class.getClassLoader(), new Class[] {StateBackend.class}, this);
            made.initializeState(new StreamTaskStateInitializerImpl(environment, (StateBackend) watched));
            // This one has declared its state by now, and would send the saved requests again as it opens.
            if (itself && !Reflect.is(made.getClass(), "AsyncWaitOperator")) made.open();
        } catch (Throwable thrown) {
            if (!stuck) failure = thrown;
        }
    }

    /** Is the state backend, in order to get hold of what the real one makes. */
    public Object invoke(Object self, Method method, Object[] args) throws Throwable {
        Object made;
        try {
            made = method.invoke(real, args);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        if (made instanceof KeyedStateBackend) {
            keyed = (KeyedStateBackend) made;
            listen(made, "keyValueStatesByName");
        } else if (made instanceof OperatorStateBackend) { // which comes last
            lists = (OperatorStateBackend) made;
            listen(made, "accessedStatesByName");
            listen(made, "accessedBroadcastStatesByName");
            restored = true;
        }
        return made;
    }

    private void listen(Object backend, String cache) throws Exception {
        Reflect.find(backend, cache).set(backend, new Declarations(this));
    }

    /** A backend looks a name up here as a state is declared, and puts it here if that goes well. */
    private static final class Declarations extends HashMap {
        private final Attempt attempt;

        Declarations(Attempt attempt) {
            this.attempt = attempt;
        }

        public Object get(Object name) {
            attempt.lastDeclared = containsKey(name) ? null : (String) name;
            attempt.askedFor.add(name);
            return super.get(name);
        }

        public Object put(Object name, Object state) {
            attempt.lastDeclared = null;
            attempt.declared.add(name);
            return super.put(name, state);
        }
    }

    Object keyedState(Object name) throws Exception {
        return ((Map) Reflect.field(keyed, "keyValueStatesByName")).get(name);
    }

    /** The backend's record of a state, which holds the serializer that was declared even if that was refused. */
    Object metaInfo(Object name) throws Exception {
        Object[] places = {keyed, "registeredKVStates", keyed, "kvStateInformation", lists, "registeredOperatorStates", lists, "registeredBroadcastStates"};
        for (int i = 0; i < places.length; i += 2) {
            Map states = (Map) Reflect.field(places[i], (String) places[i + 1]);
            if (states != null && states.containsKey(name)) return Reflect.field(states.get(name), i < 4 ? "metaInfo" : "stateMetaInfo");
        }
        return null;
    }

    void dispose() {
        if (keyed != null && restored && !stuck) keyed.dispose();
    }
}
