import java.io.File;
import java.io.FileOutputStream;
import java.util.Map;
import org.codehaus.janino.JavaSourceClassLoader;

/** Compile SOURCES CLASSES: compiles the probe with Janino, the small compiler that Flink has for SQL. So a JRE will do. */
public class Compile extends JavaSourceClassLoader {
    Compile(String sources) {
        super(ClassLoader.getSystemClassLoader(), new File[] {new File(sources)}, "UTF-8");
        setDebuggingInfo(true, true, false);
    }

    public static void main(String[] args) throws Exception {
        Map classes = new Compile(args[0]).generateBytecodes("flinkguard.Probe"); // and all that it uses
        new File(args[1], "flinkguard").mkdirs();
        for (Object name : classes.keySet()) {
            FileOutputStream out = new FileOutputStream(new File(args[1], ((String) name).replace('.', '/') + ".class"));
            out.write((byte[]) classes.get(name));
            out.close();
        }
    }
}
