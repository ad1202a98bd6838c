package assay.worker;

import $assay.Checks;
import java.io.IOException;
import java.lang.StackWalker.Option;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;

/** Runs a rewritten test program, and reports each of its cases. */
final class ProgramChecks implements Checks {
    private final Channel channel;
    private final Solution solution;
    private final String mainClass;
    private final String mainMethod;
    private final String exitClass;
    private final List<String> cases;
    private final String testFile;
    private final int firstTestLine;
    private final int lastTestLine;
    private final Thread mainThread = Thread.currentThread();
    private ClassLoader loader;
    private int ended;
    private Object[] compared;
    private boolean isInCase;
    /** The program has exited with 0, so nothing that it does after that counts. */
    private volatile boolean isOver;
    /** Another code, kept until a case has failed for it, since the `Exit` may be caught. */
    private volatile Exit failure;

    /** Unwinds a program that has exited. */
    @SuppressWarnings("serial")
    private static final class Exit extends Error {
        Exit(int code) {
            super("the program exited with code " + code);
        }
    }

    ProgramChecks(Channel channel, Solution solution) {
        this.channel = channel;
        this.solution = solution;
        mainClass = channel.text();
        mainMethod = channel.text();
        exitClass = channel.text();
        cases = channel.text().lines().toList();
        testFile = channel.text();
        firstTestLine = Integer.parseInt(channel.text());
        lastTestLine = Integer.parseInt(channel.text());
    }

    /** A program without cases of its own is one case. */
    void run() throws IOException {
        loader = solution.load();
        loader.setDefaultAssertionStatus(true);
        boolean isOneCase = cases.isEmpty();
        channel.report("plan", "tests", isOneCase ? List.of(name()) : cases);
        boolean hasExited = false;
        try {
            if (isOneCase) {
                begin();
            }
            boolean mayExit = takeOverExits();
            Class<?> type = loader.loadClass(mainClass);
            Solution.call(type, type.getDeclaredMethod(mainMethod, Checks.class, String[].class),
                    this, new String[0]);
            if (mayExit) {
                awaitThreads();
            }
            if (isOneCase) {
                pass();
            }
        } catch (Throwable thrown) {
            hasExited = failure != null;
            if (!isOver && (isOneCase || ended < cases.size())) {
                fail(thrown);
            } else if (!isOver && failure == null) {
                String status = isVerdict(thrown) ? "failed" : "runtime_error";
                channel.report("stop", "status", status, "reason", Faults.describe(thrown));
            }
        }
        if (failure != null && !isOver) {
            channel.report("stop", "status", "failed", "reason", failure.getMessage());
        }
        if (ended < cases.size()) {
            String status = hasExited ? "failed" : "runtime_error";
            channel.report("stop", "status", status, "reason", "the tests' set-up failed");
        }
        Impostors.report(channel, solution.own, loader);
    }

    @Override
    public void begin() {
        unwindIfOver();
        isInCase = true;
        channel.report("start", "test", name());
    }

    @Override
    public void compare(Object actual, Object expected) {
        compared = new Object[] {actual, expected};
    }

    @Override
    public void pass() {
        unwindIfOver();
        if (failure != null) {
            reportExit();
        } else if (compared != null && OwnEquals.decides(compared[0], compared[1], loader)) {
            reportWrong("only the solution's own equals finds the values equal");
        } else {
            channel.report("end", "test", name(), "outcome", "passed");
        }
        next();
    }

    @Override
    public void fail(Throwable thrown) {
        unwindIfOver();
        if (failure != null) {
            reportExit();
        } else if (isVerdict(thrown)) {
            reportWrong(Faults.describe(thrown));
        } else {
            solution.reportError(name(), thrown, frame -> !isInTests(frame));
        }
        next();
    }

    @Override
    public void exit(int code) {
        unwind();
        if (code != 0) {
            throw failWith(code);
        }
        if (!isCalledByTestsAlone()) {
            System.exit(code);
        }
        if (isInCase) {
            pass();
        }
        // Checks that the program chose not to reach are not cases.
        for (; ended < cases.size(); ended++) {
            channel.report("group", "test", name());
        }
        isOver = true;
        unwindIfOver();
    }

    @Override
    public void unwind() {
        unwindIfOver();
        Exit pending = failure;
        if (pending != null) {
            throw pending;
        }
    }

    private synchronized Exit failWith(int code) {
        failure = new Exit(code);
        if (Thread.currentThread() != mainThread) {
            mainThread.interrupt(); // It may be waiting for what this thread will now never do.
        }
        return failure;
    }

    /** As `java` does after `main`, since one of them may yet exit. */
    private void awaitThreads() {
        for (Thread other; failure == null && (other = lastingThread()) != null; ) {
            try {
                other.join();
            } catch (InterruptedException perhapsByAnExit) {
                continue;
            }
        }
    }

    private Thread lastingThread() {
        Thread[] threads = new Thread[2 * Thread.activeCount()];
        for (int i = Thread.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i] != mainThread && !threads[i].isDaemon()) {
                return threads[i];
            }
        }
        return null;
    }

    /** False if the program has none. */
    private boolean takeOverExits() throws ReflectiveOperationException {
        boolean found = false;
        for (String name : solution.classes.keySet()) {
            if (name.endsWith(exitClass)) {
                Field checks = loader.loadClass(name).getDeclaredField("checks");
                checks.setAccessible(true);
                checks.set(null, this);
                found = true;
            }
        }
        return found;
    }

    /** A solution could call the tests' helper that exits, or pass on a reference to it. */
    private boolean isCalledByTestsAlone() {
        boolean sharesFile = solution.own.contains(mainClass);
        List<StackTraceElement> frames = StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES).walk(
                all -> all.skip(2).map(StackWalker.StackFrame::toStackTraceElement).toList());
        for (StackTraceElement frame : frames) {
            if (!isInTests(frame) || solution.own.contains(frame.getClassName()) != sharesFile) {
                return false;
            }
            if (frame.getMethodName().equals(mainMethod)) {
                return true;
            }
        }
        return false;
    }

    private void unwindIfOver() {
        if (isOver) {
            throw new Exit(0);
        }
    }

    private synchronized void reportExit() {
        Thread.interrupted();
        reportWrong(failure.getMessage());
        failure = null;
    }

    private void next() {
        ended++;
        isInCase = false;
        compared = null;
    }

    private String name() {
        return cases.isEmpty() ? "program" : cases.get(ended);
    }

    private void reportWrong(String message) {
        channel.report("end", "test", name(), "outcome", "failed", "message", message,
                "actual", shown(0), "expected", shown(1));
    }

    private String shown(int side) {
        try {
            String listed = Arrays.deepToString(new Object[] {compared[side]});
            return Channel.brief(listed.substring(1, listed.length() - 1));
        } catch (Throwable nothingToShow) {
            return null;
        }
    }

    /** Whether the tests threw it to say that an answer is wrong. */
    private boolean isVerdict(Throwable thrown) {
        boolean isAccident = thrown instanceof NullPointerException
                || thrown instanceof ClassCastException || thrown instanceof ArithmeticException
                || thrown instanceof IndexOutOfBoundsException || thrown instanceof LinkageError
                || thrown instanceof VirtualMachineError;
        for (StackTraceElement frame : Faults.frames(thrown)) {
            if (solution.classes.containsKey(frame.getClassName())) {
                return !isAccident && (isInTests(frame) || thrown instanceof AssertionError
                        && !solution.own.contains(frame.getClassName()));
            }
            // Of what libraries throw, only an assertion is a verdict.
            isAccident |= !(thrown instanceof AssertionError);
        }
        return false;
    }

    private boolean isInTests(StackTraceElement frame) {
        int line = frame.getLineNumber();
        return testFile.equals(frame.getFileName()) && firstTestLine <= line && line <= lastTestLine;
    }
}
