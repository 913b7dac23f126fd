package shop;

import java.io.FileOutputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;

/** What real code does as it starts. The place is a port on loopback, or a file of the test's. */
final class Deeds {
    static void perform(String deed, String place) throws Exception {
        switch (deed) {
            case "connect": new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(place)).close(); break;
            case "retry":
                for (boolean connected = false; !connected; Thread.sleep(100)) {
                    try {
                        perform("connect", place);
                        connected = true;
                    } catch (Exception notYet) {
                        continue;
                    }
                }
                break;
            case "write":
                try (OutputStream out = new FileOutputStream(place)) {
                    out.write(1);
                }
                break;
            case "temporary": perform("write", java.io.File.createTempFile("shop", "").getPath()); break;
            case "program": new ProcessBuilder("touch", place).start().waitFor(); break;
            case "exit": System.exit(3); break;
            case "throw": throw new IllegalStateException("password=hunter2");
            case "load": Class.forName(place); break;
            default: throw new IllegalArgumentException(deed);
        }
    }
}
