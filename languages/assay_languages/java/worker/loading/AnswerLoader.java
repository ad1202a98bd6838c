package assay.worker;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;

/** Surefire's order: the answer's classes, then the task's, then the libraries. */
final class AnswerLoader extends URLClassLoader {
    private final Map<String, byte[]> classes;
    private final Map<String, byte[]> answer;
    private final List<String> folders;

    /** `classes` is the answer's, and any of a mutant, which must not show as resources. */
    AnswerLoader(Map<String, byte[]> classes, Map<String, byte[]> answer, List<String> folders)
            throws IOException {
        super(new URL[0], AnswerLoader.class.getClassLoader());
        this.classes = classes;
        this.answer = answer;
        this.folders = folders;
        for (String folder : folders) {
            addURL(new File(folder).toURI().toURL());
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] bytes = classes.get(name);
        if (bytes != null) {
            return defineClass(name, bytes, 0, bytes.length);
        }
        return isInTask(name) ? findClass(name) : getParent().loadClass(name);
    }

    /** Mocking libraries read class files. */
    @Override
    public InputStream getResourceAsStream(String path) {
        byte[] bytes = answer.get(path.replaceFirst("\\.class$", "").replace('/', '.'));
        return bytes == null ? super.getResourceAsStream(path) : new ByteArrayInputStream(bytes);
    }

    private boolean isInTask(String name) {
        if (name.startsWith("java.")) {
            return false;
        }
        String path = name.replace('.', '/') + ".class";
        return folders.stream().anyMatch(folder -> new File(folder, path).exists());
    }
}
