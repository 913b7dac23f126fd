package shop;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Payments BROKER [filtered]: from one Kafka topic to another, exactly once. */
public final class Payments {
    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        KafkaSource<String> source = KafkaSource.<String>builder().setBootstrapServers(args[0]).setTopics("orders").setValueOnlyDeserializer(new SimpleStringSchema()).build();
        DataStream<String> orders = env.fromSource(source, WatermarkStrategy.noWatermarks(), "orders").uid("orders");
        if (args.length > 1) orders = orders.filter(order -> !order.isEmpty()).uid("filter");
        orders.keyBy(String::length).reduce((earlier, later) -> later).uid("latest").sinkTo(KafkaSink.<String>builder().setBootstrapServers(args[0])
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE).setTransactionalIdPrefix("payments").setProperty("transaction.timeout.ms", "600000")
                .setRecordSerializer(KafkaRecordSerializationSchema.builder().setTopic("payments").setValueSerializationSchema(new SimpleStringSchema()).build())
                .build()).uid("payments");
        env.execute();
    }
}
