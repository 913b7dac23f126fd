package flinkguard;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes one JSON object a line, so that what was found outlasts a crash. answer.go reads it.
 * The JSON is made by hand because loading Jackson would take longer than a small job does.
 */
final class Answer {
    private static final String PLATFORM = "(java|javax|jdk|sun|com\\.sun)\\..*";
    private static final String LIBRARIES = PLATFORM + "|(scala|flinkguard|py4j|org\\.codehaus|com\\.esotericsoftware|org\\.apache\\.(flink|calcite))\\..*";

    private final FileOutputStream out;
    /** Tells the job's own code from its libraries. */
    String entryClass = "";

    Answer(File file) throws IOException {
        out = new FileOutputStream(file); // now, as the Fence would not allow it later
    }

    void say(String key, Object value) throws IOException {
        StringBuilder line = new StringBuilder();
        write(line, object(new Object[] {key, value}));
        out.write(line.append('\n').toString().getBytes("UTF-8"));
    }

    /** The messages in it may hold secrets, or values from the state. */
    Map finding(String kind, Throwable failure, Touched touched) {
        Map finding = object(new Object[] {"kind", kind, "touched", touched == null ? null : touched.describe()});
        if (failure == null) return finding;
        failure.printStackTrace();
        List chain = causes(failure), thrown = new ArrayList();
        for (Object each : chain) {
            String message = String.valueOf(((Throwable) each).getMessage());
            thrown.add(object(new Object[] {"class", each.getClass().getName(), "message", message.substring(0, Math.min(message.length(), 20000))}));
        }
        String at = frame(chain, ownPackages(), true), origin = frame(chain, PLATFORM, false);
        finding.put("thrown", thrown);
        finding.put("at", at != null ? at : frame(chain, LIBRARIES, false));
        finding.put("ours", Boolean.valueOf(origin != null && origin.startsWith("flinkguard.") && !origin.startsWith("flinkguard.Fence")));
        return finding;
    }

    /** From the outermost to the root. */
    static List causes(Throwable failure) {
        List chain = new ArrayList();
        for (Throwable t = failure; t != null && chain.size() < 50; t = t.getCause()) chain.add(t);
        return chain;
    }

    /** For com.shop.orders.Job that is com.shop. A foundation's name says too little. */
    private String ownPackages() {
        String[] parts = entryClass.split("\\.");
        int kept = entryClass.startsWith("org.apache.") ? parts.length - 1 : Math.min(2, parts.length - 1);
        String pattern = "";
        for (int i = 0; i < kept; i++) pattern += "\\Q" + parts[i] + ".\\E";
        return pattern + (kept == 0 ? "[^.]*" : ".*");
    }

    /** The innermost frame whose class matches, or does not. */
    private static String frame(List chain, String classes, boolean matches) {
        for (int i = chain.size() - 1; i >= 0; i--) {
            for (StackTraceElement f : ((Throwable) chain.get(i)).getStackTrace()) {
                if (f.getClassName().matches(classes) != matches) continue;
                return f.getClassName() + "." + f.getMethodName() + (f.getLineNumber() > 0 ? "(" + f.getFileName() + ":" + f.getLineNumber() + ")" : "");
            }
        }
        return null;
    }

    static Map object(Object[] keysAndValues) {
        Map object = new HashMap();
        for (int i = 0; i < keysAndValues.length; i += 2) object.put(keysAndValues[i], keysAndValues[i + 1]);
        return object;
    }

    private static void write(StringBuilder json, Object value) {
        String comma = "";
        if (value == null || value instanceof Number || value instanceof Boolean) {
            json.append(String.valueOf(value));
        } else if (value instanceof Map) {
            json.append('{');
            for (Object key : ((Map) value).keySet()) {
                write(json.append(comma), key);
                write(json.append(':'), ((Map) value).get(key));
                comma = ",";
            }
            json.append('}');
        } else if (value instanceof Collection) {
            json.append('[');
            for (Object each : ((Collection) value).toArray()) {
                write(json.append(comma), each);
                comma = ",";
            }
            json.append(']');
        } else {
            json.append('"');
            for (char c : value.toString().toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') json.append("\\u").append(Integer.toHexString(0x10000 + c).substring(1));
                else json.append(c);
            }
            json.append('"');
        }
    }
}
