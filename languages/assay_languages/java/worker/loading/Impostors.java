package assay.worker;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;

/** Finds a solution's classes whose objects would satisfy any comparison. */
final class Impostors {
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
            return owner.getClassLoader() == loader && blank(type).equals(new Object());
        } catch (Throwable needsItsFields) {
            return false;
        }
    }

    /** An instance on which no constructor has run, since its arguments are unknown. */
    private static Object blank(Class<?> type) throws ReflectiveOperationException {
        Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        Method allocate = unsafe.getType().getMethod("allocateInstance", Class.class);
        return allocate.invoke(unsafe.get(null), type);
    }
}
