package assay.worker;

import java.lang.reflect.Array;
import java.util.Map;
import java.util.Optional;

/** Writes what a solution returned as plain data, which the host compares. */
final class Json {
    private final StringBuilder text = new StringBuilder();

    private Json() {}

    static String of(Object value) {
        Json json = new Json();
        json.write(value);
        return json.text.toString();
    }

    private void write(Object value) {
        if (value == null || value instanceof Boolean || isPlainNumber(value)) {
            text.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            Channel.appendJson(text, value.toString());
        } else if (value instanceof Enum<?> constant) {
            write(constant.name());
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null));
        } else if (value instanceof Map<?, ?> map && !map.keySet().stream().allMatch(Json::isText)) {
            var pairs = map.entrySet().stream().map(e -> new Object[] {e.getKey(), e.getValue()});
            write(Map.of("$dict", pairs.toList()));
        } else if (value instanceof Map<?, ?> map) {
            text.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                write(entry.getKey());
                text.append(':');
                item(entry.getValue());
            }
            close('}');
        } else if (value instanceof Iterable<?> items) {
            text.append('[');
            for (Object item : items) {
                item(item);
            }
            close(']');
        } else if (value.getClass().isArray()) {
            text.append('[');
            for (int i = 0; i < Array.getLength(value); i++) {
                item(Array.get(value, i));
            }
            close(']');
        } else {
            write(Map.of("$object", value.getClass().getName()));
        }
    }

    private void item(Object value) {
        write(value);
        text.append(',');
    }

    private void close(char bracket) {
        if (text.charAt(text.length() - 1) == ',') {
            text.setLength(text.length() - 1);
        }
        text.append(bracket);
    }

    private static boolean isText(Object key) {
        return key instanceof CharSequence || key instanceof Character || key instanceof Enum;
    }

    /** A subclass could print itself as anything. */
    private static boolean isPlainNumber(Object value) {
        return value instanceof Number && value.getClass().getClassLoader() == null;
    }
}
