package assay.worker;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The method that a task calls. `owner` is a class's simple name, or nothing. */
record EntryPoint(Solution solution, String owner, String name) {
    /** A method, with arguments of the types that it declares. */
    record Call(Class<?> type, Method method, Object[] arguments) {
        /** Gives what the call is judged by. */
        Object make() throws Throwable {
            Object value = Solution.call(type, method, arguments);
            return method.getReturnType() == void.class && arguments.length > 0 ? arguments[0] : value;
        }
    }

    /** Of several overloads, the closest that the input fits. Its class has been initialised. */
    Call prepare(ClassLoader loader, List<?> input) throws Exception {
        Class<?> type = find(loader);
        IllegalArgumentException misfit = null;
        for (Method method : overloads(type, input)) {
            Type[] types = method.getGenericParameterTypes();
            Object[] arguments = new Object[types.length];
            try {
                for (int i = 0; i < types.length; i++) {
                    arguments[i] = Arguments.convert(input.get(i), types[i]);
                }
            } catch (IllegalArgumentException wrongType) {
                misfit = wrongType;
                continue;
            }
            Class.forName(method.getDeclaringClass().getName(), true, loader);
            return new Call(type, method, arguments);
        }
        throw misfit != null
                ? misfit : new NoSuchMethodException(name + " with " + input.size() + " parameters");
    }

    /** Access counts first, since a hidden overload is likely to be a helper. */
    private List<Method> overloads(Class<?> type, List<?> input) {
        List<Method> found = new ArrayList<>();
        for (Method method : Solution.methods(type, name)) {
            if (method.getParameterCount() == input.size()) {
                found.add(method);
            }
        }
        if (found.size() > 1) {
            found.sort(Comparator.comparing((Method each) -> !Modifier.isPublic(each.getModifiers()))
                    .thenComparing(each -> Modifier.isPrivate(each.getModifiers()))
                    .thenComparing(each -> distance(each, input)));
        }
        return found;
    }

    private static int distance(Method method, List<?> input) {
        Type[] types = method.getGenericParameterTypes();
        int sum = 0;
        for (int i = 0; i < types.length; i++) {
            sum += Arguments.distance(input.get(i), types[i]);
        }
        return sum;
    }

    private Class<?> find(ClassLoader loader) throws ReflectiveOperationException {
        for (String candidate : solution.own) {
            Class<?> type = loader.loadClass(candidate);
            boolean isNamed = ("." + candidate.replace('$', '.')).endsWith("." + owner);
            if ((owner.isEmpty() || isNamed) && !Solution.methods(type, name).isEmpty()) {
                return type;
            }
        }
        throw new NoSuchMethodException(owner.isEmpty() ? name : owner + "." + name);
    }
}
