package assay.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Follows the orders that stopwatch.py describes. */
final class Stopwatch implements Runnable {
    /** Recursion as deep as a workload is large should be weighed, and not overflow. */
    static final long STACK_BYTES = 200 << 20;
    /** Enough to bring even a method with no loop to the JIT's last tier. */
    private static final int WARM_CALLS = 7000;
    private static final long WARM_NANOSECONDS = 150_000_000;
    /** Two fields of no length. */
    private static final String EMPTY_ORDER = "\0\0\0\2" + "\0".repeat(8);
    private static final int REHEARSALS = 600;

    private final Channel channel;
    private final EntryPoint entry;
    private final boolean weighing;
    private ClassLoader loader;
    private List<?> input;
    private EntryPoint.Call call;
    private Object value;

    /** The request holds an `EntryPoint`, then "weighing" or "timing". */
    Stopwatch(Channel channel, Solution solution) {
        this.channel = channel;
        entry = new EntryPoint(solution, channel.text(), channel.text());
        weighing = channel.text().equals("weighing");
    }

    /** Takes over the channel, for as long as the JVM lives. */
    void start() {
        // Warming up would repeat what a solution prints until it passed the output limit.
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        System.setOut(nowhere);
        System.setErr(nowhere);
        new Thread(null, this, "main", STACK_BYTES).start();
    }

    @Override
    public void run() {
        try {
            loader = entry.solution().load();
            if (!weighing) {
                rehearse();
            }
            while (channel.receive()) {
                try {
                    follow(channel.text(), channel.text());
                } catch (Throwable thrown) {
                    channel.report("failed", "message", Faults.describe(thrown));
                }
            }
        } catch (IOException hostGone) {
            throw new UncheckedIOException(hostGone);
        }
    }

    private void follow(String order, String json) throws Throwable {
        switch (order) {
            case "idle" -> channel.report("ready");
            case "warm" -> {
                warm(JsonReader.list(json));
                channel.report("ready");
            }
            case "load" -> {
                value = null;
                if (weighing) {
                    input = JsonReader.list(json);
                } else {
                    call = entry.prepare(loader, JsonReader.list(json));
                    System.gc();
                }
                channel.report("ready");
            }
            case "call" -> {
                if (weighing) {
                    Scale.Weighed weighed = new Scale(entry, input).weigh();
                    value = weighed.value();
                    channel.report("called", "bytes", weighed.bytes());
                } else {
                    value = call.make();
                    channel.report("called");
                }
            }
            default -> channel.report("told", "value", Json.of(value));
        }
    }

    /** Taking an order and answering it are on the clock too, and vary less once compiled. */
    private static void rehearse() throws IOException {
        Path orders = Files.createTempFile("orders", null);
        Files.writeString(orders, EMPTY_ORDER.repeat(REHEARSALS));
        Channel idle = new Channel(orders.toString(), "/dev/null");
        while (idle.receive()) {
            idle.report(idle.text());
        }
    }

    /** Weighing loads the solution anew each time, so only the library has to be ready for it. */
    private void warm(List<?> inputs) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long end = clock.getCurrentThreadCpuTime() + WARM_NANOSECONDS;
        int calls = weighing || inputs.isEmpty() ? inputs.size() : WARM_CALLS;
        for (int i = 0; i < calls && clock.getCurrentThreadCpuTime() < end; i++) {
            try {
                entry.prepare(loader, (List<?>) inputs.get(i % inputs.size())).make();
            } catch (Throwable ignored) {
                // The same fault in a measured call is reported there.
            }
        }
    }
}
