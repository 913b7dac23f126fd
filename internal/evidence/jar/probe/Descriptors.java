package flinkguard;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.StateDescriptor;
import org.apache.flink.runtime.state.RegisteredKeyValueStateBackendMetaInfo;

/** Declares the states whose descriptors lie in an operator's fields, as the operator itself would when a record comes. */
final class Descriptors {
    static void declare(Operator operator, Attempt attempt, Saved state) throws Exception {
        Map byName = new HashMap();
        for (Object part : new Parts(attempt.started instanceof org.apache.flink.streaming.api.operators.StreamProject ? operator.factory : attempt.started).objects) {
            // Of two with one name, there is no telling which is used.
            if (part instanceof StateDescriptor) byName.put(((StateDescriptor) part).getName(), byName.containsKey(((StateDescriptor) part).getName()) ? null : part);
        }
        for (Object name : byName.keySet()) {
            StateDescriptor descriptor = (StateDescriptor) byName.get(name);
            Header header = state.keyed.get(name) != null ? state.keyed : state.lists;
            if (descriptor == null || header.get(name) == null || attempt.askedFor.contains(name)) continue;
            // A TTL may be switched on just before the descriptor is used.
            if (Types.uses(Types.saved(header.get(name)), ".*Ttl.*") && !descriptor.getTtlConfig().isEnabled()) continue;
            descriptor.initializeSerializerUnlessSet(operator.trial.execution);
            String kind = header.kindOf(name);
            if (kind.equals("KEY_VALUE")) {
                attempt.keyed.getOrCreateKeyedState(new RegisteredKeyValueStateBackendMetaInfo(header.get(name)).getNamespaceSerializer(), descriptor);
            } else if (kind.equals("BROADCAST") && descriptor instanceof MapStateDescriptor) {
                attempt.lists.getBroadcastState((MapStateDescriptor) descriptor);
            } else if (kind.equals("OPERATOR") && descriptor instanceof ListStateDescriptor) {
                if (header.get(name).getOptionsImmutable().containsValue("UNION")) attempt.lists.getUnionListState((ListStateDescriptor) descriptor);
                else attempt.lists.getListState((ListStateDescriptor) descriptor);
            }
        }
    }
}
