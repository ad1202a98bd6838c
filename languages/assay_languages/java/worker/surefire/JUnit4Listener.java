package assay.worker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.Result;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Reports what Surefire's own JUnit 4 provider runs, as the vintage engine would name it. */
public final class JUnit4Listener extends RunListener {
    private final Map<String, Integer> nameUses = new HashMap<>();
    private final Blame blame;
    private final List<Description> waiting = new ArrayList<>();
    /** The names of the tests that have started and have no outcome yet. */
    private final Map<Description, String> running = new HashMap<>();

    public JUnit4Listener() {
        Fork.begin();
        blame = new Blame(Fork.answer, Fork.solution);
    }

    /** JUnit calls this from 4.13 on. */
    @Override
    public void testSuiteStarted(Description suite) {
        for (Description child : suite.getChildren()) {
            if (child.isTest() && child.getMethodName() != null) {
                waiting.add(child);
                Fork.channel.report("plan", "tests", List.of(name(child)));
            }
        }
    }

    @Override
    public void testStarted(Description test) {
        running.put(test, claim(test));
        Fork.channel.report("start", "test", running.get(test));
    }

    @Override
    public void testFailure(Failure failure) {
        Throwable thrown = failure.getException();
        end(failure.getDescription(), blame.isVerdict(thrown) ? "failed" : "errored", thrown);
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        end(failure.getDescription(), "skipped", failure.getException());
    }

    @Override
    public void testIgnored(Description test) {
        report(claim(test), "skipped", null);
    }

    @Override
    public void testFinished(Description test) {
        end(test, "passed", null);
    }

    @Override
    public void testRunFinished(Result result) {
        Fork.end();
    }

    /** A class's fate goes to the tests that it kept from running, or else to itself. */
    private void end(Description node, String outcome, Throwable thrown) {
        if (running.containsKey(node)) {
            report(running.remove(node), outcome, thrown);
        } else if (node.getMethodName() == null) {
            for (Description test : waiting.isEmpty() ? List.of(node) : List.copyOf(waiting)) {
                report(claim(test), outcome, thrown);
            }
        }
    }

    private void report(String test, String outcome, Throwable thrown) {
        Fork.channel.report("end", "test", test, "outcome", outcome,
                "message", thrown == null ? null : Faults.describe(thrown),
                "line", thrown == null ? null : blame.line(thrown));
    }

    private String claim(Description test) {
        waiting.remove(test);
        int uses = nameUses.merge(name(test), 1, Integer::sum);
        return uses == 1 ? name(test) : name(test) + " #" + uses;
    }

    private static String name(Description node) {
        String owner = node.getClassName().substring(node.getClassName().lastIndexOf('.') + 1);
        String method = node.getMethodName();
        return Channel.brief(method == null ? owner : owner + "." + method.replace("()", ""));
    }
}
