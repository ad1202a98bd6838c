package assay.worker;

import $assay.Probes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests of compiled answers, one answer at a time, each in a new class loader. */
public final class Runner {
    private static final long RESTING_HEAP_BYTES = 96 << 20;

    private Runner() {}

    /** The first request only asks for "ready", so that no answer pays for JUnit's start. */
    public static void main(String[] paths) throws IOException, InterruptedException {
        Channel channel = new Channel(paths[0], paths[1]);
        Launcher launcher = LauncherFactory.create();
        launcher.execute(request(List.of(DiscoverySelectors.selectClass(Rehearsal.class))));
        Probes.take(0);
        Console.renew();
        channel.receive();
        channel.report("ready");
        Trials trials = null;
        while (channel.receive()) {
            String kind = channel.text();
            switch (kind) {
                case "trials" -> {
                    trials = new Trials(channel, launcher);
                    channel.report("ready");
                }
                case "trial" -> trials.runNext();
                case "rest" -> rest(channel);
                default -> {
                    run(channel, launcher, kind.equals("alone"));
                    rest(channel);
                }
            }
        }
        Runtime.getRuntime().exit(0);
    }

    private static void rest(Channel channel) {
        if (Runtime.getRuntime().totalMemory() > RESTING_HEAP_BYTES) {
            System.gc();
        }
        channel.report("done");
    }

    /**
     * A request holds "shared" or "alone", the number of probes, the class folders, the classes
     * to run, those that are a solution, then the answer's class names with their bytes.
     */
    private static void run(Channel channel, Launcher launcher, boolean alone) throws IOException {
        int probeCount = Integer.parseInt(channel.text());
        List<String> folders = channel.text().lines().toList();
        List<String> testClasses = channel.text().lines().toList();
        List<String> solution = channel.text().lines().toList();
        Map<String, byte[]> answer = new HashMap<>();
        while (channel.hasField()) {
            answer.put(channel.text(), channel.bytes());
        }
        Reporter reporter = new Reporter(channel, probeCount, answer.keySet(), solution);
        Console.renew();
        // Left open, for threads that outlive the tests. Folders hold no descriptors.
        ClassLoader loader = new AnswerLoader(answer, answer, folders);
        Thread.currentThread().setContextClassLoader(loader);
        try {
            LauncherDiscoveryRequest request = request(testClasses, loader);
            // A new launcher sees the task's own JUnit settings and services.
            (alone ? LauncherFactory.create() : launcher).execute(request, reporter);
        } catch (Throwable thrown) {
            reporter.stop(thrown);
        }
        Impostors.report(channel, solution, loader);
        Thread.currentThread().setContextClassLoader(Runner.class.getClassLoader());
        reporter.reportSharedProbes();
    }

    static LauncherDiscoveryRequest request(List<String> testClasses, ClassLoader loader)
            throws ClassNotFoundException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String name : testClasses) {
            selectors.add(DiscoverySelectors.selectClass(loader.loadClass(name)));
        }
        return request(selectors);
    }

    static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                // Coverage per test needs one test at a time.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }
}
