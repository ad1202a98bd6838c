package assay.worker;

import $assay.Probes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.ValueWrapper;

/** Turns JUnit's events for one answer into reports. */
final class Reporter implements TestExecutionListener {
    private final Channel channel;
    private final int probeCount;
    private final Blame blame;
    private final Set<TestIdentifier> ended = new HashSet<>();
    private TestPlan plan;
    private TestNames names;

    Reporter(Channel channel, int probeCount, Set<String> answerClasses, List<String> solution) {
        this.channel = channel;
        this.probeCount = probeCount;
        blame = new Blame(answerClasses, solution);
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
        names = new TestNames(plan);
        List<String> tests = new ArrayList<>();
        for (TestIdentifier root : plan.getRoots()) {
            waitingTests(root).forEach(test -> tests.add(names.of(test)));
        }
        channel.report("plan", "tests", tests);
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        if (node.isTest()) {
            reportSharedProbes();
            channel.report("start", "test", names.of(node));
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        end(node, "skipped", reason, null);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(null);
        String outcome = switch (result.getStatus()) {
            case SUCCESSFUL -> "passed";
            case ABORTED -> "skipped";
            case FAILED -> thrown != null && blame.isVerdict(thrown) ? "failed" : "errored";
        };
        if (thrown != null) {
            end(node, outcome, Faults.describe(thrown), thrown);
        } else if (node.isTest() || !outcome.equals("passed")) {
            end(node, outcome, null, null);
        }
    }

    /** For what escapes JUnit. */
    void stop(Throwable thrown) {
        String status = thrown instanceof OutOfMemoryError ? "memory_limit" : "runtime_error";
        channel.report("stop", "status", status, "reason", Faults.describe(thrown));
    }

    void reportSharedProbes() {
        List<Integer> probes = Probes.take(probeCount);
        if (!probes.isEmpty()) {
            channel.report("probes", "probes", probes);
        }
    }

    /** A container's fate goes to the tests that it kept from running, or else to itself. */
    private void end(TestIdentifier node, String outcome, String message, Throwable thrown) {
        List<TestIdentifier> tests = List.of(node);
        if (!node.isTest()) {
            reportSharedProbes();
            tests = waitingTests(node).isEmpty() ? tests : waitingTests(node);
        }
        for (TestIdentifier test : tests) {
            ended.add(test);
            channel.report("end", "test", names.of(test), "outcome", outcome,
                    "message", message == null ? null : Channel.brief(message),
                    "expected", shown(thrown, AssertionFailedError::getExpected),
                    "actual", shown(thrown, AssertionFailedError::getActual),
                    "line", thrown == null ? null : blame.line(thrown),
                    "probes", Probes.take(probeCount));
        }
    }

    private List<TestIdentifier> waitingTests(TestIdentifier container) {
        List<TestIdentifier> tests = new ArrayList<>();
        for (TestIdentifier child : plan.getChildren(container)) {
            if (child.isTest() && !ended.contains(child)) {
                tests.add(child);
            }
            tests.addAll(waitingTests(child));
        }
        return tests;
    }

    private String shown(Throwable thrown, Function<AssertionFailedError, ValueWrapper> side) {
        if (blame.solution().isEmpty() || thrown == null
                || thrown.getClass() != AssertionFailedError.class) {
            return null;
        }
        ValueWrapper value = side.apply((AssertionFailedError) thrown);
        return value == null ? null : Channel.brief("" + value.getStringRepresentation());
    }
}
