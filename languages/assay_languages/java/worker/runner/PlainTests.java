package assay.worker;

import $assay.Steps;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.opentest4j.TestAbortedException;

/**
 * Calls tests directly where JUnit would do no more than that, since a launch costs many times
 * what a small test does. It is only for answers that may share a JVM: they have no extensions.
 */
final class PlainTests {
    private static final String API = "org.junit.jupiter.api.";
    private static final Set<String> LABELS = Set.of(API + "DisplayName", API + "Tag", API + "Tags");
    private static final Set<String> HOOKS =
            Set.of(API + "BeforeAll", API + "BeforeEach", API + "AfterEach", API + "AfterAll");

    private final List<String> testClasses;
    /** Methods by the name of their test, or of their hook's annotation. Null until first asked. */
    private Map<String, String> methods;

    PlainTests(List<String> testClasses) {
        this.testClasses = testClasses;
    }

    boolean cover(List<String> tests, ClassLoader loader) throws ClassNotFoundException {
        if (methods == null) {
            methods = testClasses.size() == 1 ? read(loader.loadClass(testClasses.get(0))) : Map.of();
        }
        return !methods.isEmpty() && methods.keySet().containsAll(tests);
    }

    /** Stops at the first test that fails. As in JUnit, a failed assumption is no failure. */
    boolean pass(List<String> tests, ClassLoader loader, Consumer<String> onStart)
            throws ReflectiveOperationException {
        Class<?> type = loader.loadClass(testClasses.get(0));
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        try {
            call(type, null, API + "BeforeAll");
            for (int i = 0; i < tests.size() && !Steps.ranAway(); i++) {
                onStart.accept(tests.get(i));
                if (!passes(constructor, tests.get(i))) {
                    return false;
                }
            }
        } catch (InvocationTargetException thrown) {
            if (!isAssumption(thrown)) {
                return false;
            }
        }
        return passes(type, null, API + "AfterAll");
    }

    private boolean passes(Constructor<?> constructor, String test)
            throws ReflectiveOperationException {
        Class<?> type = constructor.getDeclaringClass();
        Object instance;
        try {
            instance = constructor.newInstance();
        } catch (InvocationTargetException thrown) {
            return isAssumption(thrown);
        }
        return passes(type, instance, API + "BeforeEach", test)
                && passes(type, instance, API + "AfterEach");
    }

    private boolean passes(Class<?> type, Object instance, String... keys)
            throws ReflectiveOperationException {
        try {
            for (String key : keys) {
                call(type, instance, key);
            }
            return true;
        } catch (InvocationTargetException thrown) {
            return isAssumption(thrown);
        }
    }

    private void call(Class<?> type, Object instance, String key)
            throws ReflectiveOperationException {
        if (methods.containsKey(key)) {
            Method method = type.getDeclaredMethod(methods.get(key));
            method.setAccessible(true);
            method.invoke(instance);
        }
    }

    private static boolean isAssumption(InvocationTargetException thrown) {
        return thrown.getCause() instanceof TestAbortedException;
    }

    /** Empty if the class asks for more of JUnit than one hook of each kind. */
    private static Map<String, String> read(Class<?> type) {
        Constructor<?>[] constructors = type.getDeclaredConstructors();
        if (type.getSuperclass() != Object.class || type.getInterfaces().length > 0
                || constructors.length > 1 || constructors[0].getParameterCount() > 0
                || !roles(type).isEmpty()) {
            return Map.of();
        }
        Map<String, String> methods = new HashMap<>();
        for (Method method : type.getDeclaredMethods()) {
            Set<String> roles = roles(method);
            boolean simple = roles.size() == 1 && method.getParameterCount() == 0
                    && !Modifier.isPrivate(method.getModifiers());
            if (simple && roles.contains(API + "Test")) {
                methods.put(type.getSimpleName() + "." + method.getName(), method.getName());
            }
            for (String role : roles) {
                // An annotation of the answer's own may stand for a hook.
                if (!role.startsWith("org.junit.") || HOOKS.contains(role)
                        && (!simple || methods.put(role, method.getName()) != null)) {
                    return Map.of();
                }
            }
        }
        return methods;
    }

    private static Set<String> roles(AnnotatedElement element) {
        Set<String> roles = new HashSet<>();
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            roles.add(annotation.annotationType().getName());
        }
        roles.removeAll(LABELS);
        return roles;
    }
}
