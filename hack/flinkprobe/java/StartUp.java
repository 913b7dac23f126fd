import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesFactory;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesUtils;
import org.apache.flink.runtime.jobmanager.HighAvailabilityMode;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;
import org.apache.flink.runtime.util.ZooKeeperUtils;
import org.apache.flink.util.InstantiationUtil;

/** The steps of a JobManager's start that come before it connects to anything. */
final class StartUp {
    static boolean checkHighAvailability(Configuration config) throws Exception {
        HighAvailabilityMode mode = HighAvailabilityMode.fromConfig(config);
        if (mode == HighAvailabilityMode.FACTORY_CLASS) {
            InstantiationUtil.instantiate(config.get(HighAvailabilityOptions.HA_MODE),
                    HighAvailabilityServicesFactory.class, StartUp.class.getClassLoader());
        }
        if (mode == HighAvailabilityMode.ZOOKEEPER) {
            ZooKeeperUtils.getZooKeeperEnsemble(config);
        }
        if (mode != HighAvailabilityMode.NONE) {
            HighAvailabilityServicesUtils.getClusterHighAvailableStoragePath(config);
        }
        return true;
    }

    static boolean checkCheckpointStorage(Configuration config) throws Exception {
        FileSystemCheckpointStorage.createFromConfig(config, StartUp.class.getClassLoader());
        return true;
    }
}
