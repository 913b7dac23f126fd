package flinkguard;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.internal.InternalAppendingState;
import org.apache.flink.runtime.state.internal.InternalKvState;
import org.apache.flink.util.StateMigrationException;

/** Lets Flink judge the saved state of one operator, and notes what was left unjudged. */
final class StateCheck {
    private static final String STATE_CODE = "org\\.apache\\.flink\\.(runtime\\.state|contrib\\.streaming\\.state|state\\.rocksdb)\\..*";
    private static final String KRYO = ".*Kryo.*";
    /** The header of these does not describe the bytes, so only a value shows whether they can be read. */
    private static final String OPAQUE = KRYO + "|.*\\.JavaSerializer|(?!org\\.apache\\.flink\\.|null).*";

    private final Operator operator;
    private final boolean opens;
    private final Connector connector;
    /** Names of states: all that were saved, those that hold something, and so on. */
    private final Set saved = new TreeSet(), filled = new TreeSet(), declared = new TreeSet(), kryo = new TreeSet();
    private final Set needValues = new TreeSet(), hadValues = new TreeSet();
    private Attempt unopened;

    StateCheck(Operator operator) {
        this.operator = operator;
        opens = operator.isOpenable() && Fence.stands();
        connector = new Connector(operator);
    }

    void run() throws Throwable {
        Map refusal = connector.checkCoordinator();
        for (int i = 0; i < operator.sample.subtasks.length && refusal == null; i++) {
            Saved state = new Saved(operator.sample.subtasks[i], operator);
            if (!note(state)) {
                operator.found("backend", null, null);
                return;
            }
            refusal = judge(state);
        }
        list("kryo", kryo);
        if (refusal != null) operator.findings.add(refusal);
        else sayWhatIsLeft();
    }

    /** Returns false for a kind of state that only ForSt has. */
    private boolean note(Saved state) {
        for (Header header : new Header[] {state.keyed, state.lists}) {
            for (Object name : header.states.keySet()) {
                if (header.kindOf(name).equals("PRIORITY_QUEUE")) continue;
                if (!header.kindOf(name).matches("KEY_VALUE|OPERATOR|BROADCAST")) return false;
                saved.add(name);
                if (header == state.lists && !state.subtask.lists.containsKey(name) && !state.subtask.unread.contains(name)) continue;
                filled.add(name);
                if (Types.uses(Types.saved(header.get(name)), KRYO) || (header == state.keyed && Types.uses(Types.ofSnapshot(header.keySnapshot), KRYO))) kryo.add(name);
            }
        }
        needValues.addAll(kryo);
        if (connector.isKnown()) needValues.addAll(filled);
        return true;
    }

    /** Heap and RocksDB do not always agree. Where the job has neither for sure, only what both refuse is certain. */
    private Map judge(Saved state) throws Throwable {
        String named = operator.trial.backend, format = state.subtask.format;
        if (state.subtask.keyed.length == 0 || (named.equals("unset") && format.equals("heap"))) return judge(state, "hashmap");
        if (named.matches("hashmap|rocksdb")) return judge(state, named);
        boolean likeHeap = named.equals("unset") && format.equals("canonical");
        Map refusal = judge(state, likeHeap ? "hashmap" : "rocksdb");
        if (refusal != null && judge(state, likeHeap ? "rocksdb" : "hashmap") == null) refusal.put("oneBackend", Boolean.TRUE);
        return refusal;
    }

    /** Returns the finding if Flink refuses the state. Most jobs are sound, and take one attempt. */
    private Map judge(Saved state, String backend) throws Throwable {
        Attempt attempt = new Attempt(operator, backend, state, true, opens).complete();
        boolean withValues = true;
        try {
            if (isInStateCode(attempt.failure)) {
                Attempt first = attempt;
                boolean ranOut = state.ranOut;
                first.dispose();
                attempt = new Attempt(operator, backend, state, false, opens).complete();
                withValues = false;
                if (isInStateCode(attempt.failure)) {
                    if (isOwedToTheHeader(attempt)) return refusal("header", attempt, attempt.failure, state);
                } else if (!ranOut && (attempt.restored || attempt.failure == null)) {
                    return refusal("values", first, first.failure, state);
                }
            }
            if (attempt.failure != null) unopened = attempt;
            if (!attempt.restored || attempt.stuck) return null;

            Map refusal = connector.checkSubtask(attempt);
            if (refusal != null) return refusal;
            try {
                Descriptors.declare(operator, attempt, state);
            } catch (Throwable failure) {
                if (!isInStateCode(failure)) throw failure;
                boolean otherKind = String.valueOf(failure.getMessage()).startsWith("Incompatible ");
                return refusal(isMigration(failure) || otherKind || !withValues ? "header" : "values", attempt, failure, state);
            }
            declared.addAll(attempt.declared);
            return withValues ? readValues(attempt, state) : null;
        } finally {
            attempt.dispose();
        }
    }

    private boolean isOwedToTheHeader(Attempt attempt) throws Exception {
        if (isMigration(attempt.failure)) return true;
        Attempt empty = new Attempt(operator, attempt.backend, null, false, opens).complete();
        empty.dispose();
        return !isInStateCode(empty.failure) && empty.restored;
    }

    private static boolean isMigration(Throwable failure) {
        for (Object cause : Answer.causes(failure)) {
            if (cause instanceof StateMigrationException) return true;
        }
        return false;
    }

    /** Leaves out what says more of this machine than of the state. */
    private static boolean isInStateCode(Throwable failure) {
        boolean inside = false;
        for (Object cause : Answer.causes(failure)) {
            if (cause.getClass().getName().matches(".*\\.(RocksDBException|UnsatisfiedLinkError|UnsupportedClassVersionError|InaccessibleObjectException|FileSystemException)")
                    || cause instanceof VirtualMachineError || cause instanceof SecurityException) return false;
            for (StackTraceElement frame : ((Throwable) cause).getStackTrace()) inside |= frame.getClassName().matches(STATE_CODE);
        }
        return inside;
    }

    /** The heap backend has read every value as it restored. RocksDB reads one only when it is used. */
    private Map readValues(Attempt attempt, Saved state) throws Throwable {
        hadValues.addAll(state.subtask.lists.keySet());
        boolean lazy = attempt.backend.equals("rocksdb");
        for (Object name : state.keyed.states.keySet()) {
            if (!attempt.declared.contains(name)) continue;
            Map was = Types.saved(state.keyed.get(name)), now = Types.declared(attempt.metaInfo(name));
            // Avro's header may pass a change that then fails as RocksDB rewrites the values.
            if (lazy && Types.uses(now, ".*Avro.*") && !now.equals(was)) needValues.add(name);
            // A serializer of the job's own may need what open() sets up.
            if (!needValues.contains(name) && !(opens && attempt.failure == null && Types.uses(now, OPAQUE))) continue;
            for (Object each : keysOf(attempt, (String) name)) {
                hadValues.add(name);
                if (!lazy) break;
                InternalKvState value = (InternalKvState) attempt.keyedState(name);
                attempt.keyed.setCurrentKey(((Tuple2) each).f0);
                value.setCurrentNamespace(((Tuple2) each).f1);
                try {
                    read(value);
                } catch (Throwable failure) {
                    if (!isInStateCode(failure)) throw failure;
                    attempt.lastDeclared = (String) name;
                    return refusal("use", attempt, failure, state);
                }
            }
        }
        return null;
    }

    /** A job never lists its keys, so it is no verdict if they cannot be read. */
    private static List keysOf(Attempt attempt, String name) {
        List keys = new ArrayList();
        try {
            AutoCloseable stream = attempt.keyed.getKeysAndNamespaces(name);
            try {
                for (Iterator all = ((java.util.stream.BaseStream) stream).iterator(); all.hasNext() && keys.size() < 100; ) keys.add(all.next());
            } finally {
                stream.close();
            }
        } catch (Exception unreadable) {
            keys.clear();
        }
        return keys;
    }

    private static void read(Object state) throws Exception {
        if (state instanceof ValueState) ((ValueState) state).value();
        if (state instanceof InternalAppendingState) ((InternalAppendingState) state).getInternal();
        if (state instanceof MapState) {
            for (Object entry : (Iterable) ((MapState) state).entries()) ((Map.Entry) entry).getValue();
        }
    }

    private Map refusal(String kind, Attempt attempt, Throwable failure, Saved state) throws Throwable {
        Map finding = operator.trial.answer.finding(kind, failure, attempt.touched);
        Object name = attempt.restored ? attempt.lastDeclared : state.keyed.stuckIn != null ? state.keyed.stuckIn : state.lists.stuckIn;
        if (name != null && attempt.restored && kind.equals("header")) {
            finding.put("was", Types.saved((state.keyed.get(name) != null ? state.keyed : state.lists).get(name)));
            finding.put("now", Types.declared(attempt.metaInfo(name)));
        } else if (!attempt.restored && name == null && state.keyed.keySnapshot != null && isMigration(failure)) {
            finding.put("kind", "key");
            finding.put("was", Types.ofSnapshot(state.keyed.keySnapshot));
            finding.put("now", Types.of(operator.keySerializer));
        } else if (name == null) { // Flink reads all states in one go
            Set suspects = kind.equals("values") && !kryo.isEmpty() ? kryo : saved;
            name = suspects.size() == 1 ? suspects.iterator().next() : null;
        }
        if (name != null) finding.put("states", Collections.singletonList(name));
        return finding;
    }

    private void sayWhatIsLeft() throws Exception {
        needValues.retainAll(declared);
        needValues.removeAll(hadValues);
        list("no-values", needValues);
        Set left = new TreeSet(filled), fresh = new TreeSet(declared);
        left.removeAll(declared);
        fresh.removeAll(saved);
        if (connector.isKnown()) fresh.clear(); // no name of theirs is the job's to choose
        if (unopened != null) {
            operator.found(unopened.stuck ? "stuck" : unopened.restored ? "open" : "restore", unopened.failure, unopened.touched).put("states", left);
        } else if (!opens && !connector.isKnown()) {
            if (operator.isOpenable()) operator.found("no-fence", null, null);
            else list("not-opened", left);
        } else {
            // A state that is declared only when a record comes looks like one that is gone, but for its name in the code.
            Set later = new TreeSet();
            for (Object name : left) {
                if (!connector.isKnown() && operator.mayDeclareLater() && (fresh.isEmpty() || Linkage.mentions(operator.parts, (String) name))) later.add(name);
            }
            left.removeAll(later);
            list("later", later);
            if (!left.isEmpty()) operator.found("unclaimed", null, null).putAll(Answer.object(new Object[] {"states", left, "fresh", fresh}));
        }
    }

    private void list(String kind, Collection states) {
        if (!states.isEmpty()) operator.found(kind, null, null).put("states", states);
    }
}
