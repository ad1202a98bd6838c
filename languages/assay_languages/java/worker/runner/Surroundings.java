package assay.worker;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.Stream;

/** What tests commonly change outside their class loader, as it was before any of them ran. */
final class Surroundings {
    private static final int MILLIS_FOR_A_THREAD_TO_END = 50;

    private final TimeZone zone = TimeZone.getDefault();
    private final Locale locale = Locale.getDefault();
    private final InputStream input = System.in;
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Set<Thread> threads = Thread.getAllStackTraces().keySet();
    private final Map<Path, Object> files = files();

    Surroundings() throws IOException {}

    /** False if a thread or a file was left behind, which only a new JVM is rid of. */
    boolean restore() throws InterruptedException {
        TimeZone.setDefault(zone);
        Locale.setDefault(locale);
        System.setIn(input);
        System.setProperties((Properties) properties.clone());
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!threads.contains(thread) && !isIdleInCommonPool(thread)) {
                thread.join(MILLIS_FOR_A_THREAD_TO_END);
                if (thread.isAlive()) {
                    return false;
                }
            }
        }
        try {
            return files().equals(files);
        } catch (IOException | UncheckedIOException unreadable) {
            return false;
        }
    }

    private static boolean isIdleInCommonPool(Thread thread) {
        return thread instanceof ForkJoinWorkerThread worker
                && worker.getPool() == ForkJoinPool.commonPool() && worker.getPool().isQuiescent();
    }

    private static Map<Path, Object> files() throws IOException {
        Map<Path, Object> found = new HashMap<>();
        for (String root : List.of(".", System.getProperty("java.io.tmpdir"))) {
            try (Stream<Path> paths = Files.walk(Path.of(root))) {
                for (Path path : paths.toList()) {
                    var file = Files.readAttributes(
                            path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                    found.put(path, file.isDirectory()
                            ? "folder" : List.of(file.size(), file.lastModifiedTime()));
                }
            }
        }
        // Mockito writes this once, as it starts, and keeps it until the JVM ends.
        found.keySet().removeIf(path -> path.getFileName().toString().startsWith("mockitoboot"));
        return found;
    }
}
