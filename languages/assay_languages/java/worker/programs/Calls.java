package assay.worker;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;

/** Calls a solution's method once for each case, and reports what it returns. */
final class Calls {
    private Calls() {}

    /** The request holds a class's simple name or nothing, a method's, then each case's list. */
    static void run(Channel channel, Solution solution) throws IOException {
        String owner = channel.text();
        String name = channel.text();
        ClassLoader loader = solution.load();
        for (int number = 0; channel.hasField(); number++) {
            String test = String.valueOf(number);
            List<?> input = (List<?>) Arguments.read(channel);
            channel.report("start", "test", test);
            try {
                Object value = call(find(solution, loader, owner, name), name, input);
                channel.report("end", "test", test, "outcome", "passed", "value", Json.of(value));
            } catch (Throwable thrown) {
                solution.reportError(test, thrown, frame -> true);
            }
        }
    }

    private static Class<?> find(Solution solution, ClassLoader loader, String owner, String name)
            throws ReflectiveOperationException {
        for (String candidate : solution.own) {
            Class<?> type = loader.loadClass(candidate);
            boolean isNamed = ("." + candidate.replace('$', '.')).endsWith("." + owner);
            if ((owner.isEmpty() || isNamed) && !Solution.methods(type, name).isEmpty()) {
                return type;
            }
        }
        throw new NoSuchMethodException(owner.isEmpty() ? name : owner + "." + name);
    }

    /** Of several overloads, the first that the input fits. */
    private static Object call(Class<?> type, String name, List<?> input) throws Throwable {
        Exception misfit = new NoSuchMethodException(name + " with " + input.size() + " parameters");
        for (Method method : Solution.methods(type, name)) {
            Type[] types = method.getGenericParameterTypes();
            if (types.length != input.size()) {
                continue;
            }
            Object[] arguments = new Object[types.length];
            try {
                for (int i = 0; i < types.length; i++) {
                    arguments[i] = Arguments.convert(input.get(i), types[i]);
                }
            } catch (IllegalArgumentException wrongType) {
                misfit = wrongType;
                continue;
            }
            Object value = Solution.call(type, method, arguments);
            return method.getReturnType() == void.class && types.length > 0 ? arguments[0] : value;
        }
        throw misfit;
    }
}
