package flinkguard;

import java.io.IOException;
import java.util.HashMap;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;

/** Turns the sample of an old subtask into the state of the new subtask that would get it. */
final class Saved {
    final Subtask subtask;
    final Header keyed, lists;
    final int parallelism, index;
    /** Whether Flink has read to the end of a key group that is cut off, so that a failure says nothing. */
    volatile boolean ranOut;

    private final Entries entries;
    private final KeyGroupRange range;

    Saved(Subtask subtask, Operator operator) {
        this.subtask = subtask;
        // Flink passes over the keyed state of an operator that is keyed no longer.
        keyed = new Header(operator.keySerializer == null ? new byte[0] : subtask.keyed, true, operator.trial.loader);
        lists = new Header(subtask.operator, false, operator.trial.loader);
        entries = new Entries(subtask, keyed);
        if (!keyed.states.isEmpty() && subtask.format.equals("canonical")) entries.readSavepoint();
        if (!keyed.states.isEmpty() && !subtask.files.isEmpty()) entries.readDatabase();

        parallelism = Math.min(operator.parallelism, subtask.maxParallelism);
        int group = subtask.format.equals("heap") ? largestKeyGroup() : entries.firstKeyGroup();
        index = KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(subtask.maxParallelism, parallelism, group);
        range = KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(subtask.maxParallelism, parallelism, index);
    }

    private int largestKeyGroup() {
        int largest = 0;
        for (int i = 0; i < subtask.keyGroups.length; i++) {
            if (sizeOf(i) > sizeOf(largest)) largest = i;
        }
        return subtask.firstKeyGroup + largest;
    }

    private long sizeOf(int group) {
        return (group + 1 < subtask.keyGroups.length ? subtask.keyGroups[group + 1] : (long) subtask.keyed.length) - subtask.keyGroups[group];
    }

    OperatorSubtaskState handles(String backend, boolean withValues) throws IOException {
        OperatorSubtaskState.Builder state = OperatorSubtaskState.builder();
        ranOut = false;
        if (subtask.keyed.length > 0) state.setManagedKeyedState(keyedHandle(backend, withValues));
        if (subtask.operator.length > 0) {
            ByteStreamStateHandle bytes = new ByteStreamStateHandle("operator", subtask.operator);
            state.setManagedOperatorState((OperatorStateHandle) new OperatorStreamStateHandle(withValues ? subtask.lists : (java.util.Map) new HashMap(), bytes));
        }
        return state.build();
    }

    private KeyedStateHandle keyedHandle(String backend, boolean withValues) throws IOException {
        if (!withValues) return new Entries(subtask, keyed).toSavepoint(range);
        if (!subtask.format.equals("heap") || !backend.equals("hashmap") || subtask.keyGroups.length == 0) return entries.toSavepoint(range);
        // A heap checkpoint does not say where a value ends, so it goes to Flink as it is. A last key group that is cut off goes only if it must.
        int groups = subtask.keyGroups.length;
        if (subtask.cutOff && largestKeyGroup() < subtask.firstKeyGroup + groups - 1) groups--;
        long[] offsets = java.util.Arrays.copyOf(subtask.keyGroups, groups);
        KeyGroupRangeOffsets sampled = new KeyGroupRangeOffsets(subtask.firstKeyGroup, subtask.firstKeyGroup + groups - 1, offsets);
        return new KeyGroupsStateHandle(sampled.getIntersection(range), new Watched(this));
    }

    private static final class Watched extends ByteStreamStateHandle {
        private final Saved saved;

        Watched(Saved saved) {
            super("keyed", saved.subtask.keyed);
            this.saved = saved;
        }

        public FSDataInputStream openInputStream() throws IOException {
            return new WatchedStream(saved, super.openInputStream());
        }
    }

    private static final class WatchedStream extends org.apache.flink.core.fs.FSDataInputStreamWrapper {
        private final Saved saved;

        WatchedStream(Saved saved, FSDataInputStream in) {
            super(in);
            this.saved = saved;
        }

        public int read() throws IOException { return note(super.read()); }
        public int read(byte[] into) throws IOException { return note(super.read(into)); }
        public int read(byte[] into, int from, int length) throws IOException { return note(super.read(into, from, length)); }
        public long skip(long count) throws IOException { return (long) note((int) super.skip(count)); }

        private int note(int result) throws IOException {
            if (saved.subtask.cutOff && getPos() >= saved.subtask.keyed.length) saved.ranOut = true;
            return result;
        }
    }
}
