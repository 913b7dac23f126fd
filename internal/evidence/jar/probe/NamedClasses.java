package flinkguard;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds classes that a setting or a connector's option names, and that are not there. */
final class NamedClasses {
    private static final Pattern KEY = Pattern.compile(
            "(?i)(?!classloader\\.|env\\.|\\$internal\\.).*(class(es|-?name)?|impl|driver(name)?|factory|providers?|jaas\\.config|kryo-serializers)|state\\.backend(\\.type)?");
    private static final Pattern CLASS = Pattern.compile("(?:^|[,;:\\[])\\s*((?:[a-z_][a-z0-9_]*\\.){2,}[A-Z][\\w$]*)(?=$|[\\s,;\\]])");

    private final ClassLoader loader, plugins;
    private final Set reported = new HashSet();

    NamedClasses(ClassLoader loader, String[] pluginJars) throws Exception {
        this.loader = loader;
        URL[] urls = new URL[pluginJars.length];
        for (int i = 0; i < urls.length; i++) urls[i] = new File(pluginJars[i]).toURI().toURL();
        plugins = new URLClassLoader(urls, loader);
    }

    List inSettings(Map settings, String backend) {
        List findings = new ArrayList();
        for (Object key : settings.keySet()) {
            // Flink only logs that a metric reporter is missing, and others are used only at times.
            boolean sure = (backend.equals("other") && key.equals(settings.containsKey("state.backend.type") ? "state.backend.type" : "state.backend"))
                    || (backend.equals("rocksdb") && key.equals("state.backend.rocksdb.options-factory"));
            check((String) key, String.valueOf(settings.get(key)), sure, plugins, findings);
        }
        return findings;
    }

    List inOperator(Parts parts) {
        List findings = new ArrayList();
        for (Object each : parts.texts) {
            Object[] text = (Object[]) each;
            // Hadoop's defaults name classes of all its servers, and connectors such as Iceberg's carry them along.
            if (text[0] instanceof Map && ((Map) text[0]).containsKey("hadoop.tmp.dir")) continue;
            check((String) text[1], (String) text[2], isSurelyLoaded(text[0], (String) text[1]), loader, findings);
        }
        return findings;
    }

    /** Every Kafka client loads these as it starts, and the JDBC connector its driver. */
    private static boolean isSurelyLoaded(Object holder, String key) {
        if (!(holder instanceof Map)) return key.equals("driverName") && holder.getClass().getName().startsWith("org.apache.flink.connector.jdbc.");
        Map options = (Map) holder;
        if (!(holder instanceof java.util.Properties) || !options.containsKey("bootstrap.servers")) return false;
        if (key.equals("sasl.jaas.config")) return String.valueOf(options.get("security.protocol")).startsWith("SASL");
        return key.matches("sasl\\.(client\\.callback\\.handler|login\\.callback\\.handler|login)\\.class|interceptor\\.classes");
    }

    private void check(String key, String value, boolean sure, ClassLoader in, List findings) {
        if (value.length() > 10000 || !CLASS.matcher(value).find() || !KEY.matcher(key).matches()) return;
        Matcher names = CLASS.matcher(value.trim());
        while (names.find()) {
            if (key.endsWith("jaas.config") && names.start() > 0) return; // a login module's name is followed by its credentials
            String name = names.group(1);
            if (exists(name, in) || !reported.add(name + sure)) continue;
            findings.add(Answer.object(new Object[] {"kind", "named", "name", name, "option", key, "sure", Boolean.valueOf(sure)}));
        }
    }

    private static boolean exists(String name, ClassLoader in) {
        return in.getResource(name.replace('.', '/') + ".class") != null;
    }
}
