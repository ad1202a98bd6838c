package assay.worker;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** What one run of javac gave. Sources and classes stay in memory. */
final class Compilation implements DiagnosticListener<JavaFileObject> {
    final List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
    final List<Output> outputs = new ArrayList<>();

    @Override
    public void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            errors.add(diagnostic);
        }
    }

    static final class Source extends SimpleJavaFileObject {
        final String path;
        private final String text;

        Source(String path, String text) {
            super(Path.of("/", path).toUri(), Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** javac's own column counts a tab as up to eight. */
        int column(int position) {
            return position - text.lastIndexOf('\n', position - 1);
        }
    }

    static final class Output extends SimpleJavaFileObject {
        private static final URI NOWHERE = URI.create("memory:/output.class");

        final String className;
        final String sourcePath;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Output(String className, String sourcePath) {
            super(NOWHERE, Kind.CLASS);
            this.className = className;
            this.sourcePath = sourcePath;
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }
    }
}
