package shop;

/** The classes that Shop keeps in state, after the change. */
public final class Model {
    public static class Grows { public long id = 7; public int more; }
    public static class Retyped { public String id = "7"; public String note = "n"; }
    public static class NewName { public long id = 7; }
    public static class Blob { private long id = 7; private String note = "n"; private String zone = "z"; }
    public static class SameBlob { private long id = 7; }
    public enum Shrinks { RED }

    static int connectorVersion() { return 2; }
}
