package assay.worker;

import java.util.List;

/** Reads throwables, whose methods an answer may have overridden to throw. */
final class Faults {
    private Faults() {}

    static String describe(Throwable thrown) {
        try {
            Throwable cause = thrown.getCause();
            String because = cause == null ? "" : "\nCaused by: " + cause;
            return Channel.brief(thrown.toString().concat(because));
        } catch (Throwable overridden) {
            return thrown.getClass().getName();
        }
    }

    static List<StackTraceElement> frames(Throwable thrown) {
        try {
            return List.of(thrown.getStackTrace());
        } catch (Throwable overridden) {
            return List.of();
        }
    }
}
