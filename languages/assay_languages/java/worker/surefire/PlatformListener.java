package assay.worker;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Puts the warm path's reporter into the launcher that Surefire makes. */
public final class PlatformListener implements TestExecutionListener {
    /** A test may run a launcher of its own, whose tests are not the answer's. */
    private static boolean isRunning;

    private TestExecutionListener reporter = new TestExecutionListener() {};

    public PlatformListener() {
        Fork.begin();
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        if (!isRunning) {
            isRunning = true;
            reporter = new Reporter(Fork.channel, 0, Fork.answer, Fork.solution);
        }
        reporter.testPlanExecutionStarted(plan);
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        reporter.executionStarted(node);
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        reporter.executionSkipped(node, reason);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        reporter.executionFinished(node, result);
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        if (reporter instanceof Reporter) {
            isRunning = false;
            Fork.end();
        }
    }
}
