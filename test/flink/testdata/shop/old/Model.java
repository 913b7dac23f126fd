package shop;

/** The classes that Shop keeps in state, before the change. Those with private fields are no POJOs, so Kryo writes them. */
public final class Model {
    public static class Grows { public long id = 7; }
    public static class Retyped { public long id = 7; public String note = "n"; }
    public static class Renamed { public long id = 7; }
    public static class Blob { private long id = 7; private String note = "hunter2 is a value"; }
    public static class SameBlob { private long id = 7; }
    public enum Shrinks { RED, GREEN }

    /** The version that the connectors' serializers write, and the oldest that they read. */
    static int connectorVersion() { return 1; }
}
