package assay.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;

/** The standard streams, which no answer may close for the next. */
final class Console {
    static final FileOutputStream OUT = unclosable(FileDescriptor.out);
    private static final FileOutputStream ERR = unclosable(FileDescriptor.err);
    private static final InputStream IN =
            new BufferedInputStream(new FileInputStream(FileDescriptor.in)) {
        @Override
        public void close() {}
    };

    private Console() {}

    static void renew() {
        System.setIn(IN);
        System.setOut(new PrintStream(OUT, true, UTF_8));
        System.setErr(new PrintStream(ERR, true, UTF_8));
    }

    private static FileOutputStream unclosable(FileDescriptor descriptor) {
        return new FileOutputStream(descriptor) {
            @Override
            public void close() {}
        };
    }
}
