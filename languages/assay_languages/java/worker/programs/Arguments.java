package assay.worker;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;

/** Turns a case's JSON values into the types that a method declares. */
final class Arguments {
    /** The types for a whole number, then a fraction, then a string, each with the closest first. */
    private static final List<Class<?>> WHOLE = List.of(int.class, Integer.class, long.class,
            Long.class, BigInteger.class, double.class, Double.class, float.class, Float.class);
    private static final List<Class<?>> FRACTION = List.of(double.class, Double.class, float.class,
            Float.class, BigDecimal.class, Number.class, Object.class);
    private static final List<Class<?>> TEXT = List.of(String.class, CharSequence.class);

    private Arguments() {}

    /** Throws IllegalArgumentException if the value does not fit. */
    static Object convert(Object value, Type type) {
        Class<?> raw = erased(type);
        Object converted;
        if (raw == Optional.class) {
            converted = Optional.ofNullable(convert(value, part(type, 0)));
        } else if (value instanceof Collection<?> items) {
            converted = raw.isArray() ? array(items, type) : collection(items, type);
        } else if (value instanceof Map<?, ?> entries) {
            converted = map(entries, type);
        } else if (value instanceof String text) {
            converted = text(text, raw);
        } else {
            converted = value instanceof Number number ? number(number, boxed(raw)) : value;
        }
        if (converted == null ? raw.isPrimitive() : !boxed(raw).isInstance(converted)) {
            throw misfit(value, type);
        }
        return converted;
    }

    /** How far a type is from the value's own, for choosing among overloads. */
    static int distance(Object value, Type type) {
        Class<?> raw = erased(type);
        if (value instanceof Collection<?> items) {
            Type item = raw.isArray() ? component(type) : part(type, 0);
            return items.stream().mapToInt(each -> distance(each, item)).max().orElse(0);
        }
        if (value instanceof Map<?, ?> entries) {
            return entries.values().stream()
                    .mapToInt(each -> distance(each, part(type, 1))).max().orElse(0);
        }
        List<Class<?>> closest = value instanceof Double ? FRACTION
                : value instanceof Number ? WHOLE : value instanceof String ? TEXT : List.of();
        return closest.contains(raw)
                ? closest.indexOf(raw) : closest.size() + (raw == Object.class ? 1 : 0);
    }

    private static Object array(Collection<?> items, Type type) {
        Type component = component(type);
        Object array = Array.newInstance(erased(component), items.size());
        int i = 0;
        for (Object item : items) {
            Array.set(array, i++, convert(item, component));
        }
        return array;
    }

    private static Object collection(Collection<?> items, Type type) {
        List<Collection<Object>> kinds = List.of(
                items instanceof Set ? new LinkedHashSet<>() : new ArrayList<>(),
                new ArrayList<>(), new LinkedList<>(),
                new LinkedHashSet<>(), new TreeSet<>(), new ArrayDeque<>(), new Stack<>(),
                new PriorityQueue<>());
        for (Collection<Object> kind : kinds) {
            if (erased(type).isInstance(kind)) {
                for (Object item : items) {
                    kind.add(convert(item, part(type, 0)));
                }
                return kind;
            }
        }
        return items;
    }

    /** JSON's keys are all strings, so those of other types are read from their text. */
    private static Object map(Map<?, ?> entries, Type type) {
        Map<Object, Object> map =
                erased(type).isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>() : new TreeMap<>();
        Class<?> keys = erased(part(type, 0));
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            Object key = entry.getKey();
            if (key instanceof String text && Number.class.isAssignableFrom(keys)) {
                key = new BigDecimal(text);
            } else if (key instanceof String text && keys == Boolean.class) {
                key = Boolean.valueOf(text);
            }
            map.put(convert(key, part(type, 0)), convert(entry.getValue(), part(type, 1)));
        }
        return map;
    }

    private static Object text(String text, Class<?> type) {
        if (text.length() == 1 && boxed(type) == Character.class) {
            return text.charAt(0);
        }
        if (text.length() == 1 && boxed(type) == Byte.class && text.charAt(0) < 256) {
            return (byte) text.charAt(0);
        }
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                if (((Enum<?>) constant).name().equals(text)) {
                    return constant;
                }
            }
        }
        return type == char[].class ? text.toCharArray() : text;
    }

    private static Object number(Number number, Class<?> type) {
        if (type.isInstance(number)) {
            return number;
        }
        try {
            return switch (type.getName()) {
                case "java.lang.Double" -> (Object) number.doubleValue();
                case "java.lang.Float" -> number.floatValue();
                case "java.lang.Long" -> new BigDecimal(number.toString()).longValueExact();
                case "java.lang.Integer" -> new BigDecimal(number.toString()).intValueExact();
                case "java.lang.Short" -> new BigDecimal(number.toString()).shortValueExact();
                case "java.lang.Byte" -> new BigDecimal(number.toString()).byteValueExact();
                case "java.math.BigInteger" -> new BigDecimal(number.toString()).toBigIntegerExact();
                default -> new BigDecimal(number.toString());
            };
        } catch (ArithmeticException | NumberFormatException inexact) {
            throw misfit(number, type);
        }
    }

    private static Type component(Type array) {
        return array instanceof GenericArrayType generic
                ? generic.getGenericComponentType() : erased(array).getComponentType();
    }

    private static Type part(Type type, int index) {
        if (type instanceof WildcardType wildcard) {
            return part(wildcard.getUpperBounds()[0], index);
        }
        return type instanceof ParameterizedType generic
                && index < generic.getActualTypeArguments().length
                ? generic.getActualTypeArguments()[index] : Object.class;
    }

    private static Class<?> erased(Type type) {
        if (type instanceof ParameterizedType generic) {
            return (Class<?>) generic.getRawType();
        } else if (type instanceof GenericArrayType array) {
            return erased(array.getGenericComponentType()).arrayType();
        } else if (type instanceof WildcardType wildcard) {
            return erased(wildcard.getUpperBounds()[0]);
        }
        return type instanceof TypeVariable<?> variable
                ? erased(variable.getBounds()[0]) : (Class<?>) type;
    }

    private static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    private static IllegalArgumentException misfit(Object value, Type type) {
        return new IllegalArgumentException(
                "a parameter of type " + type.getTypeName() + " cannot take " + Json.of(value));
    }
}
