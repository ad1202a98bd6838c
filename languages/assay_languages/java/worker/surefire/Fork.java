package assay.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Assay's part in the JVM that Surefire starts: the line to the host, for either JUnit. */
public final class Fork {
    private static final String LISTENER = "assay.worker.JUnit4Listener";

    static Channel channel;
    /** The classes of the tests, and of the solution if there is one. */
    static final Set<String> answer = new HashSet<>();
    static final List<String> solution = new ArrayList<>();

    private static final List<String> classPath = new ArrayList<>();
    private static String descriptors;
    private static boolean hasSolution;

    private Fork() {}

    /** `inherited` is the folder of Maven's descriptors, since Maven passes none of them on. */
    public static void premain(String inherited) throws IOException {
        descriptors = inherited;
        Path file = Path.of(System.getProperty("assay.surefire"));
        Properties settings = new Properties();
        try (InputStream stream = Files.newInputStream(file)) {
            settings.load(stream);
        }
        classPath.add(settings.getProperty("testClassesDirectory", ""));
        for (int i = 0; settings.containsKey("classPathUrl." + i); i++) {
            classPath.add(settings.getProperty("classPathUrl." + i));
        }
        // With a module-info.java the source's classes are here, which the settings do not tell.
        classPath.addAll(List.of(System.getProperty("jdk.module.path", "").split(File.pathSeparator)));
        classPath.removeIf(String::isEmpty);
        // Only a pom or this file can name a listener for JUnit 4.
        settings.merge("listener", LISTENER, (own, ours) -> own + "," + ours);
        try (OutputStream stream = Files.newOutputStream(file)) {
            settings.store(stream, null);
        }
    }

    /**
     * Called before any test's code runs. The host's request holds "solution" or "tests", the
     * top-level classes of the tests, and those of the source.
     */
    static synchronized void begin() {
        if (channel != null) {
            return;
        }
        try {
            channel = new Channel(descriptors + "/4", descriptors + "/3");
            channel.receive();
            hasSolution = channel.text().equals("solution");
            answer.addAll(compiled(channel.text()).keySet());
            Map<String, Path> source = compiled(channel.text());
            for (String name : source.keySet()) {
                byte[] bytes = Files.readAllBytes(source.get(name));
                channel.report("class", "name", name, "bytes", encoded(bytes));
            }
            if (hasSolution) {
                solution.addAll(source.keySet());
                answer.addAll(solution);
            }
            // Surefire would mix what the tests print with Maven's log.
            System.setOut(new PrintStream(new FileOutputStream(descriptors + "/6"), true, UTF_8));
            System.setErr(new PrintStream(new FileOutputStream(descriptors + "/7"), true, UTF_8));
            System.setIn(InputStream.nullInputStream());
            Runtime.getRuntime().addShutdownHook(new Thread(Fork::reportCoverage));
            channel.report("begun");
            channel.receive();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static void end() {
        Impostors.report(channel, solution, ClassLoader.getSystemClassLoader());
        reportCoverage();
        channel.report("done");
    }

    private static void reportCoverage() {
        if (hasSolution) {
            return;
        }
        try {
            Object agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
            Object data = Class.forName("org.jacoco.agent.rt.IAgent")
                    .getMethod("getExecutionData", boolean.class).invoke(agent, false);
            channel.report("coverage", "bytes", encoded((byte[]) data));
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    /** With the classes nested in them. The last wins, so a test's copy of one earns nothing. */
    private static Map<String, Path> compiled(String topLevelClasses) {
        Map<String, Path> found = new HashMap<>();
        for (String name : topLevelClasses.lines().toList()) {
            String home = name.substring(0, name.lastIndexOf('.') + 1);
            for (String entry : classPath) {
                File[] files = new File(entry, home.replace('.', '/')).listFiles();
                for (File file : files == null ? new File[0] : files) {
                    String each = home + file.getName().replace(".class", "");
                    if (file.getName().endsWith(".class") && (each + "$").startsWith(name + "$")) {
                        found.put(each, file.toPath());
                    }
                }
            }
        }
        return found;
    }

    private static String encoded(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
