package assay.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** One class path and set of options, with the jars held open between compilations. */
final class Workspace extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    private final List<String> options;
    private final SharedSymbols symbols;
    private Compilation current;

    Workspace(List<File> classPath, List<String> options) throws IOException {
        super(JAVAC.getStandardFileManager(null, null, UTF_8));
        fileManager.setLocation(StandardLocation.CLASS_PATH, classPath);
        fileManager.setLocation(StandardLocation.SOURCE_PATH, List.of());
        this.options = options;
        symbols = new SharedSymbols(this, options);
    }

    Compilation compile(List<Compilation.Source> sources, boolean mayReuse) {
        current = new Compilation();
        if (mayReuse && symbols.compile(sources.get(0), current)) {
            return current;
        }
        current = new Compilation();
        if (!JAVAC.getTask(Writer.nullWriter(), this, current, options, null, sources).call()
                && current.errors.isEmpty()) {
            throw new IllegalStateException("it ran out of stack or memory, or met a bug");
        }
        return current;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        var output = new Compilation.Output(className, ((Compilation.Source) sibling).path);
        current.outputs.add(output);
        return output;
    }

    @Override
    public void close() throws IOException {
        symbols.discard();
        super.close();
    }
}
