import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.apache.flink.runtime.jobmanager.JobManagerProcessUtils;
import org.apache.flink.runtime.util.config.memory.ProcessMemorySpec;

/** Divides memory with the calls that Flink makes to size a pod. */
final class Memory {
    static Map<String, Long> ofJobManager(Configuration config) throws Exception {
        Method size = JobManagerProcessUtils.class.getDeclaredMethod("processSpecFromConfig", Configuration.class);
        size.setAccessible(true); // public only from Flink 2.0
        var spec = (ProcessMemorySpec) size.invoke(null, config);
        Map<String, Long> bytes = common(spec);
        bytes.put("heap", spec.getJvmHeapMemorySize().getBytes());
        bytes.put("offHeap", spec.getJvmDirectMemorySize().getBytes());
        return bytes;
    }

    static Map<String, Long> ofTaskManager(Configuration config) {
        var spec = TaskExecutorProcessUtils.processSpecFromConfig(config);
        Map<String, Long> bytes = common(spec);
        bytes.put("frameworkHeap", spec.getFlinkMemory().getFrameworkHeap().getBytes());
        bytes.put("frameworkOffHeap", spec.getFlinkMemory().getFrameworkOffHeap().getBytes());
        bytes.put("taskHeap", spec.getTaskHeapSize().getBytes());
        bytes.put("taskOffHeap", spec.getTaskOffHeapSize().getBytes());
        bytes.put("network", spec.getNetworkMemSize().getBytes());
        bytes.put("managed", spec.getManagedMemorySize().getBytes());
        return bytes;
    }

    private static Map<String, Long> common(ProcessMemorySpec spec) {
        return new HashMap<>(Map.of(
                "process", spec.getTotalProcessMemorySize().getBytes(),
                "flink", spec.getTotalFlinkMemorySize().getBytes(),
                "metaspace", spec.getJvmMetaspaceSize().getBytes(),
                "overhead", spec.getJvmOverheadSize().getBytes()));
    }
}
