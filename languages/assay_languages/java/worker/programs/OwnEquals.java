package assay.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The answer's own `equals` has no say in a program's check: the expected value must agree. */
final class OwnEquals {
    private OwnEquals() {}

    /** Asked of two values that the program has found equal. */
    static boolean decides(Object actual, Object expected, ClassLoader loader) {
        List<Object> own = new ArrayList<>();
        gather(actual, loader, own);
        if (own.isEmpty() || expected == null || expected.equals(actual)) {
            return false;
        }
        // With no `equals` to ask, the program has compared them in a way of its own.
        return own.stream().anyMatch(OwnEquals::hasEquals) || actual.equals(expected);
    }

    private static boolean hasEquals(Object value) {
        try {
            Class<?> owner = value.getClass().getMethod("equals", Object.class).getDeclaringClass();
            return owner != Object.class && owner != Enum.class;
        } catch (NoSuchMethodException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static void gather(Object value, ClassLoader loader, List<Object> own) {
        if (value == null || value.getClass().isArray()) {
            return;
        }
        if (value.getClass().getClassLoader() == loader) {
            own.add(value);
        } else if (value instanceof Map<?, ?> map) {
            gather(map.keySet(), loader, own);
            gather(map.values(), loader, own);
        } else if (value instanceof Optional<?> optional) {
            gather(optional.orElse(null), loader, own);
        } else if (value instanceof Iterable<?> items && !(value instanceof java.nio.file.Path)) {
            for (Object item : items) {
                gather(item, loader, own);
            }
        }
    }
}
