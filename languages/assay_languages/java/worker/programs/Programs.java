package assay.worker;

import java.io.IOException;

/** Runs solutions that need no JUnit, one at a time, each in a new class loader. */
public final class Programs {
    private static final long RESTING_HEAP_BYTES = 96 << 20;

    private Programs() {}

    /** The first request only asks for "ready". The others hold a `Solution`, then its check. */
    public static void main(String[] paths) throws IOException {
        Channel channel = new Channel(paths[0], paths[1]);
        channel.receive();
        channel.report("ready");
        while (channel.receive()) {
            Solution solution = new Solution(channel);
            Console.renew();
            switch (channel.text()) {
                case "program" -> new ProgramChecks(channel, solution).run();
                case "calls" -> Calls.run(channel, solution);
                case "streams" -> Streams.runInMemory(channel, solution);
                case "stopwatch" -> {
                    new Stopwatch(channel, solution).start();
                    return;
                }
                default -> {
                    // The JVM ends as the solution's own would, after its threads and hooks.
                    Streams.runOnce(channel, solution);
                    return;
                }
            }
            Thread.currentThread().setContextClassLoader(Programs.class.getClassLoader());
            if (Runtime.getRuntime().totalMemory() > RESTING_HEAP_BYTES) {
                System.gc();
            }
            channel.report("done");
        }
    }
}
