package assay.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Requests from the host, and reports to it. */
final class Channel {
    private static final int MAX_MESSAGE = 2000;

    private final DataInputStream requests;
    private final OutputStream reports;
    private final Deque<byte[]> fields = new ArrayDeque<>();
    private String token;

    Channel(String requestPath, String reportPath) throws IOException {
        requests = new DataInputStream(new BufferedInputStream(new FileInputStream(requestPath)));
        reports = new FileOutputStream(reportPath, true);
    }

    /** Waits for a request: a count, then that many sized fields, the first being a token. */
    boolean receive() throws IOException {
        try {
            for (int count = requests.readInt(); count > 0; count--) {
                fields.add(requests.readNBytes(requests.readInt()));
            }
        } catch (EOFException closed) {
            return false;
        }
        token = text();
        return true;
    }

    boolean hasField() {
        return !fields.isEmpty();
    }

    byte[] bytes() {
        return fields.remove();
    }

    String text() {
        return new String(bytes(), UTF_8);
    }

    /** Sends one event. Its values are strings, numbers or lists; null is left out. */
    synchronized void report(String event, Object... keysAndValues) {
        StringBuilder line = new StringBuilder(token).append(" {\"event\":\"" + event + '"');
        for (int i = 0; i < keysAndValues.length; i += 2) {
            if (keysAndValues[i + 1] != null) {
                line.append(",\"").append(keysAndValues[i]).append("\":");
                appendJson(line, keysAndValues[i + 1]);
            }
        }
        try {
            reports.write(line.append("}\n").toString().getBytes(UTF_8));
        } catch (IOException hostGone) {
            throw new UncheckedIOException(hostGone);
        }
    }

    static String brief(String message) {
        return message.substring(0, Math.min(message.length(), MAX_MESSAGE));
    }

    static void appendJson(StringBuilder json, Object value) {
        if (value instanceof String text) {
            json.append('"');
            for (char c : text.toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') {
                    json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
                } else {
                    json.append(c);
                }
            }
            json.append('"');
        } else if (value instanceof Iterable<?> items) {
            String separator = "";
            json.append('[');
            for (Object item : items) {
                appendJson(json.append(separator), item);
                separator = ",";
            }
            json.append(']');
        } else {
            json.append(value);
        }
    }
}
