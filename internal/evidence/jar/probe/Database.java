package flinkguard;

import java.io.File;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;

/** Reads the first entries of each state from a copy of a RocksDB database. */
final class Database {
    static void read(File dir, List states, Entries into) throws Exception {
        loadLibrary();
        List families = new ArrayList(), handles = new ArrayList();
        ColumnFamilyOptions options = new ColumnFamilyOptions().setMergeOperatorName("stringappendtest"); // as Flink joins a list's elements
        for (Object state : states) families.add(new ColumnFamilyDescriptor(((String) state).getBytes("UTF-8"), options));
        families.add(new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, options));
        RocksDB database = RocksDB.openReadOnly(new DBOptions(), dir.getPath(), families, handles);
        for (int state = 0; state < states.size(); state++) {
            RocksIterator entries = database.newIterator((ColumnFamilyHandle) handles.get(state));
            for (entries.seekToFirst(); entries.isValid() && into.add(state, entries.key(), entries.value()); ) entries.next();
            entries.close();
        }
        for (Object handle : handles) ((ColumnFamilyHandle) handle).close();
        database.close();
    }

    /** Flink's own way, so that it does not load a second copy later. */
    static void loadLibrary() throws Exception {
        Configuration choice = new Configuration();
        choice.setString("state.backend", "rocksdb");
        Class backend = StateBackendLoader.loadStateBackendFromConfig(choice, Database.class.getClassLoader(), null).getClass();
        Method load = backend.getDeclaredMethod("ensureRocksDBIsLoaded", new Class[] {String.class});
        load.setAccessible(true);
        load.invoke(null, new Object[] {System.getProperty("java.io.tmpdir")});
    }
}
