package flinkguard;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.runtime.state.KeyedBackendSerializationProxy;
import org.apache.flink.runtime.state.OperatorBackendSerializationProxy;
import org.apache.flink.runtime.state.metainfo.StateMetaInfoSnapshot;

/** Reads the header of keyed or of operator state, to learn the names and types. Whether they fit is for an Attempt to show. */
final class Header extends DataInputDeserializer {
    /** The StateMetaInfoSnapshot of each state by name, in the header's order. Timers are among them. */
    final Map states = new LinkedHashMap();
    Object keySnapshot;
    boolean compressed;
    int length;
    /** The state in whose serializers Flink got stuck, if it did. Its own messages do not say. */
    String stuckIn;
    private String lastText;

    Header(byte[] bytes, boolean keyed, ClassLoader loader) {
        super(bytes);
        if (bytes.length == 0) return;
        try {
            List all = new ArrayList();
            if (keyed) {
                KeyedBackendSerializationProxy header = new KeyedBackendSerializationProxy(loader);
                header.read(this);
                all.addAll(header.getStateMetaInfoSnapshots());
                keySnapshot = header.getKeySerializerSnapshot();
                compressed = header.isUsingKeyGroupCompression();
            } else {
                OperatorBackendSerializationProxy header = new OperatorBackendSerializationProxy(loader);
                header.read(this);
                all.addAll(header.getOperatorStateMetaInfoSnapshots());
                all.addAll(header.getBroadcastStateMetaInfoSnapshots());
            }
            for (Object each : all) states.put(((StateMetaInfoSnapshot) each).getName(), each);
            length = getPosition();
            stuckIn = null;
        } catch (Throwable showsAgainInTheAttempt) {
            return;
        }
    }

    /** A state's name is followed by its one option. */
    public String readUTF() throws IOException {
        String text = super.readUTF();
        if (text.equals("KEYED_STATE_TYPE") || text.equals("OPERATOR_STATE_DISTRIBUTION_MODE")) stuckIn = lastText;
        lastText = text;
        return text;
    }

    StateMetaInfoSnapshot get(Object name) {
        return (StateMetaInfoSnapshot) states.get(name);
    }

    /** Is KEY_VALUE, PRIORITY_QUEUE, OPERATOR or BROADCAST, or a kind that came later. */
    String kindOf(Object name) {
        return get(name).getBackendStateType().name();
    }
}
