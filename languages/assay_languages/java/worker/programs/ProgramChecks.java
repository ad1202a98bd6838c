package assay.worker;

import $assay.Checks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a rewritten test program, and reports each of its cases. */
final class ProgramChecks implements Checks {
    private final Channel channel;
    private final Solution solution;
    private final String mainClass;
    private final String mainMethod;
    private final List<String> cases;
    private final String testFile;
    private final int firstTestLine;
    private final int lastTestLine;
    private ClassLoader loader;
    private int ended;
    private Object[] compared;

    ProgramChecks(Channel channel, Solution solution) {
        this.channel = channel;
        this.solution = solution;
        mainClass = channel.text();
        mainMethod = channel.text();
        cases = channel.text().lines().toList();
        testFile = channel.text();
        firstTestLine = Integer.parseInt(channel.text());
        lastTestLine = Integer.parseInt(channel.text());
    }

    /** A program without cases of its own is one case. */
    void run() throws IOException {
        loader = solution.load();
        boolean isOneCase = cases.isEmpty();
        channel.report("plan", "tests", isOneCase ? List.of(name()) : cases);
        try {
            if (isOneCase) {
                begin();
            }
            Class<?> type = loader.loadClass(mainClass);
            Solution.call(type, type.getDeclaredMethod(mainMethod, String[].class, Checks.class),
                    new String[0], this);
            if (isOneCase) {
                pass();
            }
        } catch (Throwable thrown) {
            if (isOneCase || ended < cases.size()) {
                fail(thrown);
            } else {
                String status = isVerdict(thrown) ? "failed" : "runtime_error";
                channel.report("stop", "status", status, "reason", Faults.describe(thrown));
            }
        }
        if (ended < cases.size()) {
            channel.report("stop", "status", "runtime_error", "reason", "the tests' set-up failed");
        }
        Impostors.report(channel, solution.own, loader);
    }

    @Override
    public void begin() {
        channel.report("start", "test", name());
    }

    @Override
    public void compare(Object actual, Object expected) {
        compared = new Object[] {actual, expected};
    }

    @Override
    public void pass() {
        // The answer's own `equals` has no say: the expected value must agree.
        if (compared != null && holdsOwnObject(compared[0]) && compared[1] != null
                && !compared[1].equals(compared[0])) {
            reportWrong("only the solution's own equals finds the values equal");
        } else {
            channel.report("end", "test", name(), "outcome", "passed");
        }
        next();
    }

    @Override
    public void fail(Throwable thrown) {
        if (isVerdict(thrown)) {
            reportWrong(Faults.describe(thrown));
        } else {
            solution.reportError(name(), thrown, frame -> !isInTests(frame));
        }
        next();
    }

    private void next() {
        ended++;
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

    private boolean holdsOwnObject(Object value) {
        if (value == null || value.getClass().getClassLoader() == loader) {
            return value != null && !value.getClass().isArray();
        }
        List<Object> parts = new ArrayList<>();
        if (value instanceof Map<?, ?> map) {
            parts.addAll(map.keySet());
            parts.addAll(map.values());
        } else if (value instanceof Optional<?> optional) {
            parts.add(optional.orElse(null));
        } else if (value instanceof Iterable<?> items && !(value instanceof java.nio.file.Path)) {
            for (Object item : items) {
                parts.add(item);
            }
        }
        for (Object part : parts) {
            if (holdsOwnObject(part)) {
                return true;
            }
        }
        return false;
    }
}
