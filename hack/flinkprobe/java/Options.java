import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.FallbackKey;
import org.apache.flink.configuration.MemorySize;

/** Finds and reads the options that static fields on the class path declare. */
final class Options {
    public static final class Declaration {
        public String field, key, type, preset = "";
        public boolean list, deprecated;
        public List<String> choices = new ArrayList<>();
        public List<String> fallbacks = new ArrayList<>(), deprecatedKeys = new ArrayList<>();
    }

    static List<Declaration> describeAll() throws Exception {
        List<Declaration> all = new ArrayList<>();
        for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!path.endsWith(".jar")) {
                continue;
            }
            try (JarFile jar = new JarFile(path)) {
                for (JarEntry entry : Collections.list(jar.entries())) {
                    if (mentionsOptions(jar, entry)) {
                        describeClass(entry.getName().replace(".class", "").replace('/', '.'), all);
                    }
                }
            }
        }
        return all;
    }

    private static boolean mentionsOptions(JarFile jar, JarEntry entry) throws Exception {
        String name = entry.getName();
        return name.startsWith("org/apache/flink/") && name.endsWith(".class") && !name.contains("shaded/")
                && new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1)
                        .contains("Lorg/apache/flink/configuration/ConfigOption<");
    }

    private static void describeClass(String name, List<Declaration> all) throws Exception {
        try {
            for (Field field : Class.forName(name, false, Options.class.getClassLoader()).getDeclaredFields()) {
                if (field.getType() == ConfigOption.class && Modifier.isStatic(field.getModifiers())) {
                    all.add(describe(field));
                }
            }
        } catch (LinkageError needsAbsentLibrary) {
            System.err.println("cannot load " + name + ": " + needsAbsentLibrary);
        }
    }

    private static Declaration describe(Field field) throws Exception {
        field.setAccessible(true);
        ConfigOption<?> option = (ConfigOption<?>) field.get(null);
        Class<?> type = (Class<?>) call(option, "getClazz");
        Declaration d = new Declaration();
        d.field = field.getDeclaringClass().getName() + "#" + field.getName();
        d.key = option.key();
        d.type = type.isEnum() ? "Enum" : type.getSimpleName();
        d.list = (Boolean) call(option, "isList");
        d.deprecated = field.isAnnotationPresent(Deprecated.class)
                || field.getDeclaringClass().isAnnotationPresent(Deprecated.class);
        if (option.hasDefaultValue() && !d.list && !d.type.equals("Map")) {
            d.preset = ConfigurationUtils.convertValue(option.defaultValue(), String.class);
        }
        if (d.preset.startsWith(System.getProperty("java.io.tmpdir"))) {
            d.preset = ""; // this machine's, not Flink's
        }
        if (type.isEnum()) {
            for (Object choice : type.getEnumConstants()) {
                d.choices.add(choice.toString());
            }
        }
        for (FallbackKey fallback : option.fallbackKeys()) {
            d.fallbacks.add(fallback.getKey());
            if (fallback.isDeprecated()) {
                d.deprecatedKeys.add(fallback.getKey());
            }
        }
        return d;
    }

    /** Reads the option that a field declares. Sizes come out in bytes, durations in nanoseconds. */
    static Object read(String declaration, Configuration config) {
        ConfigOption<?> option;
        try {
            String[] name = declaration.split("#");
            Field field = Class.forName(name[0]).getDeclaredField(name[1]);
            field.setAccessible(true);
            option = (ConfigOption<?>) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new Probe.ProbeFault("no option " + declaration, e);
        }
        Object value = config.get(option);
        if (value instanceof MemorySize size) {
            return String.valueOf(size.getBytes());
        }
        if (value instanceof Duration d) {
            return new BigDecimal(d.getSeconds()).movePointRight(9).add(new BigDecimal(d.getNano())).toPlainString();
        }
        return value instanceof List || value instanceof Map ? value : String.valueOf(value);
    }

    private static Object call(ConfigOption<?> option, String name) throws Exception {
        Method method = ConfigOption.class.getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(option);
    }
}
