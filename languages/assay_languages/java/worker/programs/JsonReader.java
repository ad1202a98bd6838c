package assay.worker;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Reads JSON as Python writes it, so with NaN, Infinity and the tags for containers. */
final class JsonReader {
    private static final int DIGITS_THAT_FIT_A_LONG = 18;

    private final String text;
    private int at;

    private JsonReader(String text) {
        this.text = text;
    }

    static List<?> list(String text) {
        return (List<?>) new JsonReader(text).value();
    }

    private Object value() {
        if (takes('[')) {
            List<Object> items = new ArrayList<>();
            for (; !takes(']'); takes(',')) {
                items.add(value());
            }
            return items;
        }
        if (takes('{')) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (; !takes('}'); takes(',')) {
                Object key = value();
                takes(':');
                entries.put(key, value());
            }
            return entries.size() == 1 ? untagged(entries) : entries;
        }
        return takes('"') ? string() : word();
    }

    private static Object untagged(Map<Object, Object> object) {
        if (object.get("$tuple") instanceof List<?> items) {
            return items;
        }
        if (object.get("$set") instanceof List<?> items) {
            return new LinkedHashSet<>(items);
        }
        if (!(object.get("$dict") instanceof List<?> pairs)) {
            return object;
        }
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (Object each : pairs) {
            if (!(each instanceof List<?> pair) || pair.size() != 2) {
                return object;
            }
            entries.put(pair.get(0), pair.get(1));
        }
        return entries;
    }

    private boolean takes(char mark) {
        while (text.charAt(at) <= ' ') {
            at++;
        }
        boolean isNext = text.charAt(at) == mark;
        at += isNext ? 1 : 0;
        return isNext;
    }

    private String string() {
        StringBuilder read = new StringBuilder();
        for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
            if (c != '\\') {
                read.append(c);
            } else if ((c = text.charAt(at++)) == 'u') {
                read.append((char) Integer.parseInt(text, at, at += 4, 16));
            } else {
                read.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c)));
            }
        }
        return read.toString();
    }

    private Object word() {
        int start = at;
        boolean isWhole = true;
        for (char c; (c = text.charAt(at)) > ' ' && c != ',' && c != ']' && c != '}'; at++) {
            isWhole &= c == '-' || (c >= '0' && c <= '9');
        }
        String word = text.substring(start, at);
        return isWhole ? whole(word) : switch (word) {
            case "null" -> null;
            case "true", "false" -> Boolean.valueOf(word);
            default -> Double.valueOf(word);
        };
    }

    /** As the smallest of Integer, Long and BigInteger that holds it. */
    private static Object whole(String digits) {
        if (digits.length() > DIGITS_THAT_FIT_A_LONG) {
            BigInteger large = new BigInteger(digits);
            return large.bitLength() < Long.SIZE ? (Object) large.longValue() : large;
        }
        long number = Long.parseLong(digits);
        return number == (int) number ? (Object) (int) number : (Object) number;
    }
}
