package assay.worker;

import java.io.IOException;
import java.util.List;

/** Calls a solution's method once for each case, and reports what it returns. */
final class Calls {
    private Calls() {}

    /** The request holds an `EntryPoint`, then each case's arguments. */
    static void run(Channel channel, Solution solution) throws IOException {
        EntryPoint entry = new EntryPoint(solution, channel.text(), channel.text());
        ClassLoader loader = solution.load();
        for (int number = 0; channel.hasField(); number++) {
            String test = String.valueOf(number);
            List<?> input = JsonReader.list(channel.text());
            channel.report("start", "test", test);
            try {
                Object value = entry.prepare(loader, input).make();
                channel.report("end", "test", test, "outcome", "passed", "value", Json.of(value));
            } catch (Throwable thrown) {
                solution.reportError(test, thrown, frame -> true);
            }
        }
    }
}
