package flinkguard;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** What is to be tried. question.go writes it. */
final class Question {
    final boolean mainOnly;
    final String jar, entryClass;
    final String[] userJars, pluginJars, arguments;
    final Map options, properties;
    /** Each operator's Sample, by its id. */
    final Map samples = new HashMap();

    Question(DataInputStream in) throws IOException {
        mainOnly = in.readBoolean();
        jar = string(in);
        entryClass = string(in);
        userJars = strings(in);
        pluginJars = strings(in);
        arguments = strings(in);
        options = map(in);
        properties = map(in);
        for (int n = in.readInt(); n > 0; n--) samples.put(string(in), new Sample(in));
    }

    /** Go's snapshot.Sample. */
    static final class Sample {
        final int maxParallelism;
        final byte[] coordinator;
        final Subtask[] subtasks;

        Sample(DataInputStream in) throws IOException {
            maxParallelism = in.readInt();
            coordinator = bytes(in);
            subtasks = new Subtask[in.readInt()];
            for (int i = 0; i < subtasks.length; i++) subtasks[i] = new Subtask(in, maxParallelism);
        }
    }

    static byte[] bytes(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    static long[] offsets(DataInputStream in) throws IOException {
        long[] offsets = new long[in.readInt()];
        for (int i = 0; i < offsets.length; i++) offsets[i] = in.readLong();
        return offsets;
    }

    static String string(DataInputStream in) throws IOException {
        return new String(bytes(in), "UTF-8");
    }

    private static String[] strings(DataInputStream in) throws IOException {
        String[] strings = new String[in.readInt()];
        for (int i = 0; i < strings.length; i++) strings[i] = string(in);
        return strings;
    }

    private static Map map(DataInputStream in) throws IOException {
        Map map = new HashMap();
        for (int n = in.readInt(); n > 0; n--) map.put(string(in), string(in));
        return map;
    }
}
