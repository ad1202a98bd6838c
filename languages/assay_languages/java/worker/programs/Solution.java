package assay.worker;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A compiled solution, with the task's classes. */
final class Solution {
    /** The classes of the answer's file, the likeliest to hold an entry point first. */
    final List<String> own;
    final Map<String, byte[]> classes = new HashMap<>();
    private final Channel channel;
    private final List<String> folders;

    Solution(Channel channel) {
        this.channel = channel;
        folders = channel.text().lines().toList();
        own = channel.text().lines().toList();
        for (int count = Integer.parseInt(channel.text()); count > 0; count--) {
            classes.put(channel.text(), channel.bytes());
        }
    }

    /**
     * Starts its static state afresh, with assertions off as under plain `java`. Class files stay
     * unreadable, as they hold the tests.
     */
    ClassLoader load() throws IOException {
        ClassLoader loader = new AnswerLoader(classes, Map.of(), folders);
        loader.setDefaultAssertionStatus(false);
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    /** Reports a case as errored, at the innermost line of the answer that `isAnswers` accepts. */
    void reportError(String test, Throwable thrown, Predicate<StackTraceElement> isAnswers) {
        Integer line = null;
        for (StackTraceElement frame : Faults.frames(thrown)) {
            if (own.contains(frame.getClassName()) && frame.getLineNumber() > 0
                    && isAnswers.test(frame)) {
                line = frame.getLineNumber();
                break;
            }
        }
        channel.report("end", "test", test, "outcome", "errored",
                "message", Faults.describe(thrown), "line", line);
    }

    /** Those that a class declares or inherits, in an order that is the same on every run. */
    static List<Method> methods(Class<?> type, String name) {
        List<Method> found = new ArrayList<>();
        for (; type != null && type != Object.class; type = type.getSuperclass()) {
            int inherited = found.size();
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isSynthetic()) {
                    found.add(method);
                }
            }
            if (found.size() > inherited + 1) {
                found.subList(inherited, found.size()).sort(
                        Comparator.comparing((Method each) -> !Modifier.isPublic(each.getModifiers()))
                                .thenComparing(Method::toString));
            }
        }
        return found;
    }

    /** Calls it on a new instance of `type` unless it is static, and throws what it throws. */
    static Object call(Class<?> type, Method method, Object... arguments) throws Throwable {
        try {
            Object instance = null;
            if (!Modifier.isStatic(method.getModifiers())) {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            method.setAccessible(true);
            return method.invoke(instance, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
