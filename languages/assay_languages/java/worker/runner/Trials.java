package assay.worker;

import $assay.Steps;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.launcher.Launcher;

/** One answer's runs against mutants, each with a new class loader and a new thread. */
final class Trials {
    private static final long STACK_BYTES = 32 << 20;
    private static final int POLL_MILLIS = 20;
    /** How long a trial that ran away has to unwind. It decides only whether the JVM is kept. */
    private static final int POLLS_OF_GRACE = 25;

    private final Channel channel;
    private final boolean alone;
    private final List<String> folders;
    private final List<String> testClasses;
    private final Map<String, byte[]> answer;
    private final Map<String, byte[]> control;
    private final PlainTests plainTests;
    private final SelectedTests selectedTests;
    private final Surroundings surroundings;

    /**
     * The request holds "shared" or "alone", the class folders, the classes to run, the answer's
     * classes, and those of the unchanged source.
     */
    Trials(Channel channel, Launcher launcher) throws IOException {
        this.channel = channel;
        alone = channel.text().equals("alone");
        folders = channel.text().lines().toList();
        testClasses = channel.text().lines().toList();
        answer = classes();
        control = classes();
        plainTests = new PlainTests(testClasses);
        selectedTests = new SelectedTests(alone ? null : launcher, testClasses);
        surroundings = alone ? new Surroundings() : null;
    }

    /** The request holds the steps and bytes allowed, the classes that differ, then the tests. */
    void runNext() throws IOException, InterruptedException {
        Trial trial = new Trial();
        Thread thread = new Thread(null, trial, "main", STACK_BYTES);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Steps.allow(Long.MAX_VALUE, Long.MAX_VALUE);
        thread.start();
        for (int grace = POLLS_OF_GRACE; thread.isAlive() && grace > 0; ) {
            thread.join(POLL_MILLIS);
            grace -= Steps.ranAway() ? 1 : 0;
        }
        boolean spoilt = thread.isAlive() || alone && !surroundings.restore();
        String fate = Steps.ranAway() ? "RAN_AWAY" : trial.passed ? "PASSED" : "FAILED";
        channel.report("trial", "fate", fate, "steps", Steps.taken(), "bytes", trial.bytes,
                "test", fate.equals("PASSED") ? "" : trial.test, "spoilt", spoilt);
    }

    private Map<String, byte[]> classes() {
        Map<String, byte[]> classes = new HashMap<>();
        for (int count = Integer.parseInt(channel.text()); count > 0; count--) {
            classes.put(channel.text(), channel.bytes());
        }
        return classes;
    }

    private List<String> remainingTexts() {
        List<String> texts = new ArrayList<>();
        while (channel.hasField()) {
            texts.add(channel.text());
        }
        return texts;
    }

    private ClassLoader enter(Map<String, byte[]> changed) throws IOException {
        Map<String, byte[]> classes = new HashMap<>(control);
        classes.putAll(answer);
        classes.putAll(changed);
        ClassLoader loader = new AnswerLoader(classes, answer, folders);
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    private final class Trial implements Runnable {
        private final long maxSteps = Long.parseLong(channel.text());
        private final long maxBytes = Long.parseLong(channel.text());
        private final Map<String, byte[]> changed = classes();
        private final List<String> tests = remainingTexts();
        volatile String test = "";
        boolean passed;
        long bytes;

        @Override
        public void run() {
            try {
                ClassLoader loader = enter(changed);
                boolean plain = !alone && plainTests.cover(tests, loader);
                if (!plain && !selectedTests.areKnown()) {
                    // Finding tests can run the source, so it is never done with a mutant.
                    selectedTests.discover(enter(Map.of()));
                    Thread.currentThread().setContextClassLoader(loader);
                }
                Steps.allow(maxSteps, maxBytes);
                passed = plain
                        ? plainTests.pass(tests, loader, name -> test = name)
                        : selectedTests.pass(tests, name -> test = name);
            } catch (Throwable escaped) {
                passed = false;
            }
            bytes = Steps.THREADS.getCurrentThreadAllocatedBytes();
        }
    }
}
