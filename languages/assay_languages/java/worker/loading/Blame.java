package assay.worker;

import java.util.List;
import java.util.Set;

/** Reads from a throwable's frames whose fault it is. `solution` is a part of `answer`, or empty. */
record Blame(Set<String> answer, List<String> solution) {
    /** In the answer: the solution if there is one, and otherwise the tests. */
    Integer line(Throwable thrown) {
        for (StackTraceElement frame : Faults.frames(thrown)) {
            if ((solution.isEmpty() ? answer : solution).contains(frame.getClassName())
                    && frame.getLineNumber() > 0) {
                return frame.getLineNumber();
            }
        }
        return null;
    }

    /** A solution's own assertion is an error in it, and no verdict of the tests. */
    boolean isVerdict(Throwable thrown) {
        for (StackTraceElement frame : Faults.frames(thrown)) {
            if (answer.contains(frame.getClassName())) {
                return thrown instanceof AssertionError && !solution.contains(frame.getClassName());
            }
        }
        return thrown instanceof AssertionError;
    }
}
