package flinkguard;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.runtime.state.OperatorStateHandle;

/** Go's snapshot.SubtaskSample. */
final class Subtask {
    final int maxParallelism;
    final byte[] keyed;
    final String format;
    final int firstKeyGroup;
    final long[] keyGroups;
    final boolean cutOff;
    final Map files = new HashMap();

    final byte[] operator;
    /** The StateMetaInfo of each operator state of which there are elements in the sample. */
    final Map lists = new HashMap();
    /** The operator states that have elements, but none in the sample. */
    final Set unread = new HashSet();

    Subtask(DataInputStream in, int maxParallelism) throws IOException {
        this.maxParallelism = maxParallelism;
        keyed = Question.bytes(in);
        format = Question.string(in);
        firstKeyGroup = in.readInt();
        keyGroups = Question.offsets(in);
        cutOff = in.readBoolean();
        for (int n = in.readInt(); n > 0; n--) files.put(Question.string(in), Question.bytes(in));
        operator = Question.bytes(in);
        for (int n = in.readInt(); n > 0; n--) {
            String name = Question.string(in);
            int mode = in.readByte();
            long[] offsets = Question.offsets(in);
            if (in.readBoolean()) unread.add(name);
            if (offsets.length > 0) lists.put(name, new OperatorStateHandle.StateMetaInfo(offsets, OperatorStateHandle.Mode.values()[mode]));
        }
    }
}
