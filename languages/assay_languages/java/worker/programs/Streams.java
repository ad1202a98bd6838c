package assay.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.List;

/** Runs a solution's own `main`. */
final class Streams {
    private Streams() {}

    /** For a solution that reaches its streams only through `System`. Each field is an input. */
    static void runInMemory(Channel channel, Solution solution) {
        for (int number = 0; channel.hasField(); number++) {
            String test = String.valueOf(number);
            Printed printed = new Printed();
            Console.renew();
            System.setIn(new ByteArrayInputStream(channel.bytes()));
            System.setOut(new PrintStream(printed, false, UTF_8));
            channel.report("start", "test", test);
            try {
                callMain(solution);
                printed.pass();
                channel.report("end", "test", test, "outcome", "passed",
                        "value", printed.kept.toString(UTF_8));
            } catch (Throwable thrown) {
                solution.reportError(test, thrown, frame -> true);
            }
        }
    }

    /** On the JVM's own streams. Only an error is reported; the host sees the rest. */
    static void runOnce(Channel channel, Solution solution) {
        String test = channel.text();
        try {
            callMain(solution);
        } catch (Throwable thrown) {
            solution.reportError(test, thrown, frame -> true);
        }
    }

    private static void callMain(Solution solution) throws Throwable {
        ClassLoader loader = solution.load();
        for (String name : solution.own) {
            Class<?> type = loader.loadClass(name);
            List<Method> mains = Solution.methods(type, "main");
            for (Method main : mains) {
                if (List.of(main.getParameterTypes()).equals(List.of(String[].class))) {
                    Solution.call(type, main, (Object) new String[0]);
                    return;
                }
            }
            for (Method main : mains) {
                if (main.getParameterCount() == 0) {
                    Solution.call(type, main);
                    return;
                }
            }
        }
        throw new NoSuchMethodException("main");
    }

    /** Keeps the output, and passes it on to the host, which enforces the limit. */
    private static final class Printed extends OutputStream {
        private static final int BATCH = 1 << 16;

        final ByteArrayOutputStream kept = new ByteArrayOutputStream();
        private final ByteArrayOutputStream waiting = new ByteArrayOutputStream();

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            kept.write(bytes, from, length);
            waiting.write(bytes, from, length);
            if (waiting.size() > BATCH) {
                pass();
            }
        }

        void pass() throws IOException {
            waiting.writeTo(Console.OUT);
            waiting.reset();
        }
    }
}
