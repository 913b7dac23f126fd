package flinkguard;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.security.SecurityConfiguration;
import org.apache.flink.runtime.security.SecurityUtils;

/** Reads for files.go through Flink's own file systems, which find the job's credentials wherever it keeps them. It has no call that writes. */
final class Files {
    private static final int STAT = 0, LIST = 1;
    private static final int FOUND = 0, NO_FILE = 1, NO_BUCKET = 2, FAILED = 3;

    private final DataOutputStream out;

    private Files() throws IOException {
        // Libraries print to standard output.
        out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream("/proc/self/fd/3")));
    }

    static void serve(Question question, DataInputStream in) throws Exception {
        Configuration config = Configuration.fromMap(question.options);
        initialize(question, config);
        if (question.options.containsKey("security.kerberos.login.principal")) SecurityUtils.install(new SecurityConfiguration(config));
        Files files = new Files();
        for (int call = in.read(); call >= 0; call = in.read()) {
            String path = Question.string(in);
            long offset = in.readLong();
            int length = in.readInt();
            try {
                files.answer(call, new Path(path), offset, length);
            } catch (Throwable failure) {
                files.fail(failure);
            }
            files.out.flush();
        }
    }

    static void initialize(Question question, Configuration config) {
        for (Object name : question.properties.keySet()) System.setProperty((String) name, (String) question.properties.get(name));
        FileSystem.initialize(config, question.pluginJars.length == 0 ? null : PluginUtils.createPluginManagerFromRootFolder(config));
    }

    /** Writes nothing until all that can fail is done. */
    private void answer(int call, Path path, long offset, int length) throws IOException {
        FileSystem fs = path.getFileSystem();
        if (call == STAT || call == LIST) {
            FileStatus[] found = call == STAT ? new FileStatus[] {fs.getFileStatus(path)} : fs.listStatus(path);
            if (found == null) throw new FileNotFoundException();
            out.write(FOUND);
            out.writeInt(found.length);
            for (int i = 0; i < found.length; i++) {
                write(found[i].getPath().getName().getBytes("UTF-8"));
                out.writeBoolean(found[i].isDir());
                out.writeLong(found[i].getLen());
                out.writeLong(found[i].getModificationTime());
            }
            return;
        }
        byte[] part = new byte[length];
        FSDataInputStream file = fs.open(path);
        try {
            file.seek(offset);
            new DataInputStream(file).readFully(part);
        } finally {
            file.close();
        }
        out.write(FOUND);
        write(part);
    }

    /** Names only the class, as a message may hold a credential. */
    private void fail(Throwable failure) throws IOException {
        int how = failure instanceof FileNotFoundException ? NO_FILE : FAILED;
        Throwable root = failure;
        for (int depth = 0; depth < 20 && root.getCause() != null; depth++) root = root.getCause();
        if (String.valueOf(root.getMessage()).contains("NoSuchBucket")) how = NO_BUCKET;
        if (how == FAILED) failure.printStackTrace();
        out.write(how);
        write(root.getClass().getName().getBytes("UTF-8"));
    }

    private void write(byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
