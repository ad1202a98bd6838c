package assay.worker;

import java.util.HashMap;
import java.util.Map;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Names as Surefire has them, less the package: `GradesTest$Low.fails(int)[2]`. */
final class TestNames {
    private final TestPlan plan;
    private final Map<TestIdentifier, String> names = new HashMap<>();
    private final Map<String, Integer> nameUses = new HashMap<>();

    TestNames(TestPlan plan) {
        this.plan = plan;
    }

    String of(TestIdentifier node) {
        return names.computeIfAbsent(node, unnamed -> {
            String method = node.getLegacyReportingName().replace("()", "");
            String name = Channel.brief(isClass(node) ? owner(node) : owner(node) + "." + method);
            int uses = nameUses.merge(name, 1, Integer::sum);
            return uses == 1 ? name : name + " #" + uses;
        });
    }

    private String owner(TestIdentifier node) {
        TestIdentifier parent = plan.getParent(node).orElse(null);
        if (isClass(node)) {
            String name = ((ClassSource) node.getSource().get()).getClassName();
            return name.substring(name.lastIndexOf('.') + 1);
        }
        return parent == null ? "JUnit" : owner(parent);
    }

    private static boolean isClass(TestIdentifier node) {
        return node.isContainer() && node.getSource().orElse(null) instanceof ClassSource;
    }
}
