package flinkguard;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeOffsets;
import org.apache.flink.runtime.state.KeyGroupsSavepointStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnappyStreamCompressionDecorator;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;

/** A few keys and values of each keyed state, as bytes. Those are the same in a canonical savepoint and in RocksDB. */
final class Entries {
    private static final int MOST_OF_A_STATE = 100, END_OF_GROUP = 0xFFFF, STATE_FOLLOWS = 0x80;

    private final Subtask subtask;
    private final Header header;
    private final int[] counts;
    /** For each key group, a list of {state's number, key, value}. */
    private final TreeMap groups = new TreeMap();

    Entries(Subtask subtask, Header header) {
        this.subtask = subtask;
        this.header = header;
        counts = new int[header.states.size()];
    }

    /** Returns whether there is room for more of that state. A key starts with its key group. */
    boolean add(int state, byte[] key, byte[] value) {
        if (counts[state] >= MOST_OF_A_STATE) return false;
        counts[state]++;
        Integer group = Integer.valueOf(subtask.maxParallelism > 128 ? (key[0] & 0xFF) << 8 | key[1] & 0xFF : key[0] & 0xFF);
        if (!groups.containsKey(group)) groups.put(group, new ArrayList());
        ((List) groups.get(group)).add(new Object[] {Integer.valueOf(state), key, value});
        return true;
    }

    int firstKeyGroup() {
        return groups.isEmpty() ? subtask.firstKeyGroup : ((Integer) groups.firstKey()).intValue();
    }

    void readSavepoint() {
        try {
            for (long offset : subtask.keyGroups) {
                if (offset == 0) continue;
                InputStream raw = new ByteArrayInputStream(subtask.keyed, (int) offset, subtask.keyed.length);
                readGroup(new DataInputStream(header.compressed ? SnappyStreamCompressionDecorator.INSTANCE.decorateWithCompression(raw) : raw));
            }
        } catch (IOException endOfTheSample) {
            return;
        }
    }

    private void readGroup(DataInputStream in) throws IOException {
        int state = in.readUnsignedShort();
        while (state != END_OF_GROUP) {
            byte[] key = bytes(in), value = bytes(in);
            boolean last = (key[0] & STATE_FOLLOWS) != 0;
            key[0] = (byte) (key[0] & ~STATE_FOLLOWS);
            add(state, key, value);
            if (last) state = in.readUnsignedShort();
        }
    }

    private static byte[] bytes(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length > 16 << 20) throw new java.io.EOFException();
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    /** A database that does not open, as one of ForSt's may not, gives no entries. */
    void readDatabase() {
        try {
            File dir = Files.createTempDirectory("database", new java.nio.file.attribute.FileAttribute[0]).toFile();
            for (Object name : subtask.files.keySet()) {
                Files.write(new File(dir, new File((String) name).getName()).toPath(), (byte[]) subtask.files.get(name), new java.nio.file.OpenOption[0]);
            }
            Database.read(dir, new ArrayList(header.states.keySet()), this);
        } catch (Throwable failure) {
            failure.printStackTrace();
        }
    }

    /** A canonical savepoint, which every backend restores, with the header and the entries that fall in a range. */
    KeyedStateHandle toSavepoint(KeyGroupRange range) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.write(subtask.keyed, 0, 4); // the version
        out.writeBoolean(false); // not compressed
        out.write(subtask.keyed, 5, (header.length > 0 ? header.length : subtask.keyed.length) - 5);
        KeyGroupRangeOffsets offsets = new KeyGroupRangeOffsets(range);
        for (Object group : groups.keySet()) {
            if (!range.contains(((Integer) group).intValue())) continue;
            offsets.setKeyGroupOffset(((Integer) group).intValue(), out.size());
            for (Object each : (List) groups.get(group)) {
                Object[] entry = (Object[]) each;
                byte[] key = (byte[]) entry[1], value = (byte[]) entry[2];
                out.writeShort(((Integer) entry[0]).intValue());
                out.writeInt(key.length);
                out.writeByte(key[0] | STATE_FOLLOWS);
                out.write(key, 1, key.length - 1);
                out.writeInt(value.length);
                out.write(value);
            }
            out.writeShort(END_OF_GROUP);
        }
        return new KeyGroupsSavepointStateHandle(offsets, new ByteStreamStateHandle("keyed", bytes.toByteArray()));
    }
}
