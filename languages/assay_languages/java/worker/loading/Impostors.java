package assay.worker;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds a solution's classes whose objects would satisfy any comparison. */
final class Impostors {
    /** No honest object equals both of a pair, unless its fields are blank, as in 0/0. */
    private static final Object[][] TYPED_DECOYS = {
        {1, 2},
        {1L, 2L},
        {1.0, 2.0},
        {true, false},
        {'a', 'b'},
        {"a", "b"},
        {List.of(1), List.of(2)},
        {Set.of(1), Set.of(2)},
        {Map.of(1, 1), Map.of(2, 2)},
    };

    private Impostors() {}

    static void report(Channel channel, Collection<String> classes, ClassLoader loader) {
        for (String name : classes) {
            if (equalsAnything(name, loader)) {
                String reason = "an object of " + name + " equals anything";
                channel.report("stop", "status", "failed", "reason", Channel.brief(reason));
            }
        }
    }

    private static boolean equalsAnything(String name, ClassLoader loader) {
        try {
            Class<?> type = loader.loadClass(name);
            Class<?> owner = type.getMethod("equals", Object.class).getDeclaringClass();
            if (owner.getClassLoader() != loader) {
                return false;
            }
            Object suspect = blank(type);
            return equalsAPair(suspect, new Object[][] {{new Object(), new Object()}})
                    || !hasOwnState(type, loader) && equalsAPair(suspect, TYPED_DECOYS);
        } catch (Throwable hasNoInstances) {
            return false;
        }
    }

    private static boolean hasOwnState(Class<?> type, ClassLoader loader) {
        for (; type.getClassLoader() == loader; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!field.isSynthetic() && !Modifier.isStatic(field.getModifiers())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean equalsAPair(Object suspect, Object[][] pairs) {
        for (Object[] pair : pairs) {
            try {
                if (suspect.equals(pair[0]) && suspect.equals(pair[1])) {
                    return true;
                }
            } catch (Throwable needsItsFieldsOrAnotherType) {
                continue;
            }
        }
        return false;
    }

    /** An instance on which no constructor has run, since its arguments are unknown. */
    private static Object blank(Class<?> type) throws ReflectiveOperationException {
        Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        Method allocate = unsafe.getType().getMethod("allocateInstance", Class.class);
        return allocate.invoke(unsafe.get(null), type);
    }
}
