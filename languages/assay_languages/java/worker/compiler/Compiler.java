package assay.worker;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A javac that stays warm. It runs none of the code that it compiles. */
public final class Compiler {
    private static final int MAX_WORKSPACES = 4;
    private static final Map<List<String>, Workspace> workspaces =
            new LinkedHashMap<>(16, 0.75f, true);

    private Compiler() {}

    /** A request holds a class path, options, "reuse" or "fresh", then paths with their text. */
    public static void main(String[] paths) throws IOException {
        Channel channel = new Channel(paths[0], paths[1]);
        while (channel.receive()) {
            Workspace workspace = workspace(channel.text(), channel.text());
            boolean mayReuse = channel.text().equals("reuse");
            List<Compilation.Source> sources = new ArrayList<>();
            while (channel.hasField()) {
                sources.add(new Compilation.Source(channel.text(), channel.text()));
            }
            try {
                report(channel, workspace.compile(sources, mayReuse));
                channel.report("done");
            } catch (RuntimeException | StackOverflowError crash) {
                // Plain javac fails too on such input, but this JVM may now be damaged.
                Throwable cause = crash.getCause() == null ? crash : crash.getCause();
                channel.report("crash", "message", Channel.brief(cause.toString()));
                return;
            }
        }
    }

    private static Workspace workspace(String classPath, String options) throws IOException {
        List<String> key = List.of(classPath, options);
        if (!workspaces.containsKey(key)) {
            if (workspaces.size() == MAX_WORKSPACES) {
                workspaces.remove(workspaces.keySet().iterator().next()).close();
            }
            List<File> entries = new ArrayList<>();
            classPath.lines().forEach(entry -> entries.add(new File(entry)));
            workspaces.put(key, new Workspace(entries, options.lines().toList()));
        }
        return workspaces.get(key);
    }

    private static void report(Channel channel, Compilation compilation) {
        for (var error : compilation.errors) {
            String message = Channel.brief(error.getMessage(null));
            if (error.getSource() instanceof Compilation.Source source
                    && error.getPosition() >= 0) {
                channel.report("diagnostic", "path", source.path, "line", error.getLineNumber(),
                        "column", source.column((int) error.getPosition()), "message", message);
            } else {
                channel.report("diagnostic", "message", message);
            }
        }
        if (compilation.errors.isEmpty()) {
            for (Compilation.Output output : compilation.outputs) {
                channel.report("class", "name", output.className, "path", output.sourcePath,
                        "bytes", Base64.getEncoder().encodeToString(output.bytes.toByteArray()));
            }
        }
    }
}
