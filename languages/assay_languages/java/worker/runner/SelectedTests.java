package assay.worker;

import $assay.Steps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherFactory;

/** Has JUnit run some of an answer's tests, chosen by their reported names. */
final class SelectedTests {
    private static final Pattern INDEXED = Pattern.compile("(.+)\\[(\\d+)]");

    private final Launcher sharedLauncher;
    private final List<String> testClasses;
    private Map<String, String> ids;

    /** JUnit 5 cannot be cancelled, and this is the one kind of error that it lets through. */
    @SuppressWarnings("serial")
    private static final class Enough extends OutOfMemoryError {}

    /** Without a shared launcher each run gets a new one, which sees the task's settings. */
    SelectedTests(Launcher sharedLauncher, List<String> testClasses) {
        this.sharedLauncher = sharedLauncher;
        this.testClasses = testClasses;
    }

    boolean areKnown() {
        return ids != null;
    }

    void discover(ClassLoader loader) throws ClassNotFoundException {
        TestPlan plan = launcher().discover(Runner.request(testClasses, loader));
        TestNames names = new TestNames(plan);
        ids = new HashMap<>();
        for (TestIdentifier root : plan.getRoots()) {
            plan.getDescendants(root).forEach(node -> ids.put(names.of(node), node.getUniqueId()));
        }
    }

    /** Runs in the thread's context class loader, up to the first test that fails. */
    boolean pass(List<String> tests, Consumer<String> onStart) {
        Map<String, String> names = new HashMap<>();
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String test : tests) {
            String id = id(test, "dynamic-test");
            if (id == null) {
                onStart.accept(test);
                return false;
            }
            names.put(id, test);
            selectors.add(DiscoverySelectors.selectUniqueId(id));
        }
        var listener = new TestExecutionListener() {
            boolean failed;

            @Override
            public void executionStarted(TestIdentifier node) {
                if (!failed && names.containsKey(node.getUniqueId())) {
                    onStart.accept(names.get(node.getUniqueId()));
                }
            }

            @Override
            public void executionFinished(TestIdentifier node, TestExecutionResult result) {
                failed |= result.getStatus() == TestExecutionResult.Status.FAILED;
                if (failed || Steps.ranAway()) {
                    throw new Enough();
                }
            }
        };
        launcher().execute(Runner.request(selectors), listener);
        return !listener.failed;
    }

    /** Parameter sets and dynamic tests exist only once their method runs, so are not in `ids`. */
    private String id(String name, String dynamicKind) {
        Matcher indexed = INDEXED.matcher(name);
        if (ids.containsKey(name) || !indexed.matches()) {
            return ids.get(name);
        }
        String parent = id(indexed.group(1), "dynamic-container");
        if (parent == null) {
            return null;
        }
        String kind = parent.contains("/[test-template:") ? "test-template-invocation" : dynamicKind;
        return parent + "/[" + kind + ":#" + indexed.group(2) + "]";
    }

    private Launcher launcher() {
        return sharedLauncher == null ? LauncherFactory.create() : sharedLauncher;
    }
}
