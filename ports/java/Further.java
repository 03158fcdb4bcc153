// The adapter's part for a simulator that has outgrown the book. It finds the components that you add at the end of
// Model.Config and Model.Summary by reflection, so it needs no editing.
// It has its own JSON code, since the JDK has none. holcheck sends only compact, valid JSON.
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

final class Further {
    private static final int BOOK_FIELDS = 7;
    private static final List<String> BOOK_SUMMARY = List.of("p50", "p99", "max", "mean");
    private static final Pattern TOKEN = Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|[\\[\\]{}]|[^\\[\\]{},:]+");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(....)|(.))");
    private static final Pattern UNSAFE = Pattern.compile("[^!-~]|[\"\\\\]");

    /** maxBackoff, MaxBackoff and max_backoff are one name. */
    private static String fold(Object name) {
        return name.toString().replaceAll("[-_ ]", "").toLowerCase(Locale.ROOT);
    }

    /** The book's fields come in their order, and further ones as words such as maxBackoff=4. */
    static Model.Config readConfig(String[] words) throws ReflectiveOperationException {
        var components = Model.Config.class.getRecordComponents();
        var given = new LinkedHashMap<String, Object>();
        for (int i = 0; i < BOOK_FIELDS; i++) given.put(fold(components[i].getName()), words[1 + i]);
        given.put("streams", words[1 + BOOK_FIELDS]);
        for (int i = 2 + BOOK_FIELDS; i < words.length; i++) {
            String[] pair = words[i].split("=", 2);
            given.put(fold(pair[0]), parse(pair[1]));
        }
        return (Model.Config) toRecord(given, Model.Config.class, "");
    }

    /** Gives a word such as maxBackoff=0 for each further field. */
    static String listFields() {
        return Arrays.stream(Model.Config.class.getRecordComponents())
                .skip(BOOK_FIELDS)
                .filter(one -> !one.getName().equals("streams"))
                .map(one -> " " + one.getName() + "=" + writeExample(one.getGenericType(), List.of()))
                .collect(Collectors.joining());
    }

    /** Gives a word such as p90=4 for each further result. */
    static String writeResults(Model.Summary summary) throws ReflectiveOperationException {
        var text = new StringBuilder();
        for (var component : Model.Summary.class.getRecordComponents()) {
            if (BOOK_SUMMARY.contains(component.getName())) continue;
            text.append(" " + component.getName() + "=" + write(component.getAccessor().invoke(summary), component.getName()));
        }
        return text.toString();
    }

    /** Gives a Map, a List, null, or the text of any other value. */
    private static Object parse(String text) {
        Matcher tokens = TOKEN.matcher(text);
        tokens.find();
        return parse(tokens);
    }

    private static Object parse(Matcher tokens) {
        String token = tokens.group();
        if (token.startsWith("\"")) return unquote(token);
        if (!token.equals("[") && !token.equals("{")) return token.equals("null") ? null : token;
        var items = new ArrayList<Object>();
        while (tokens.find() && !"]}".contains(tokens.group())) items.add(parse(tokens));
        if (token.equals("[")) return items;
        var entries = new LinkedHashMap<Object, Object>();
        for (int i = 0; i < items.size(); i += 2) entries.put(items.get(i), items.get(i + 1));
        return entries;
    }

    private static String unquote(String token) {
        return ESCAPE.matcher(token.substring(1, token.length() - 1)).replaceAll(escape -> {
            String hex = escape.group(1);
            String text = hex != null ? Character.toString(Integer.parseInt(hex, 16)) : escape.group(2);
            int named = hex != null ? -1 : "bfnrt".indexOf(text);
            return Matcher.quoteReplacement(named < 0 ? text : "\b\f\n\r\t".substring(named, named + 1));
        });
    }

    private static IllegalArgumentException misfit(String name, String why) {
        return new IllegalArgumentException("The component " + name + " " + why + ".");
    }

    /**
     * What `fields` lists for a component: a value that shows the components of each record in it, so that holcheck can
     * match them to the Go's. In a map, the key "*" stands for any key. A recursive record stops with null.
     */
    private static String writeExample(Type type, List<Class<?>> outer) {
        if (type instanceof GenericArrayType array) return wrapExample("[", array.getGenericComponentType(), "]", outer);
        if (type instanceof ParameterizedType generic) {
            var kind = (Class<?>) generic.getRawType();
            Type[] inner = generic.getActualTypeArguments();
            if (kind == Optional.class) return wrapExample("", inner[0], "", outer);
            if (Iterable.class.isAssignableFrom(kind)) return wrapExample("[", inner[0], "]", outer);
            if (Map.class.isAssignableFrom(kind)) return wrapExample("{\"*\":", inner[inner.length - 1], "}", outer);
            return writeExample(kind, outer);
        }
        if (!(type instanceof Class<?> kind) || outer.contains(kind)) return "null";
        if (kind.isArray()) return wrapExample("[", kind.getComponentType(), "]", outer);
        if (!kind.isRecord()) return kind.isPrimitive() ? "0" : "null";
        var path = new ArrayList<Class<?>>(outer);
        path.add(kind);
        return Arrays.stream(kind.getRecordComponents())
                .map(one -> "\"" + one.getName() + "\":" + writeExample(one.getGenericType(), path))
                .collect(Collectors.joining(",", "{", "}"));
    }

    /** The example of a container with one item, or null if the item has no record in it. */
    private static String wrapExample(String open, Type item, String close, List<Class<?>> outer) {
        String example = writeExample(item, outer);
        return example.contains("{") ? open + example + close : "null";
    }

    /**
     * Takes each component out of `given`, where it stands whole or as in fecGroup for fec.group. One that is not
     * there is 0, false or null, as in Go.
     */
    private static Object toRecord(Map<String, Object> given, Class<?> kind, String prefix) throws ReflectiveOperationException {
        RecordComponent[] components = kind.getRecordComponents();
        var types = new Class<?>[components.length];
        var values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            String name = (prefix.isEmpty() ? "" : prefix + "_") + components[i].getName();
            types[i] = components[i].getType();
            values[i] = Array.get(Array.newInstance(types[i], 1), 0);
            if (given.containsKey(fold(name))) {
                values[i] = convert(given.remove(fold(name)), components[i].getGenericType(), name);
            } else if (types[i].isRecord() && given.keySet().stream().anyMatch(key -> isMember(key, name, components))) {
                values[i] = toRecord(given, types[i], name);
            }
        }
        return kind.getDeclaredConstructor(types).newInstance(values);
    }

    /** Whether a key such as fecgroup lies inside the component `name`, and is not one of its siblings. */
    private static boolean isMember(String key, String name, RecordComponent[] siblings) {
        return key.startsWith(fold(name)) && Arrays.stream(siblings).noneMatch(one -> fold(one.getName()).equals(key));
    }

    /** Turns a parsed value into a number, boolean, String, enum, Duration, Optional, array, List, Map or record. */
    private static Object convert(Object value, Type type, String name) throws ReflectiveOperationException {
        var kind = (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
        Type[] inner = type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : null;
        if (kind == Optional.class) return Optional.ofNullable(convert(value, inner[0], name));
        if (value == null && kind.isPrimitive()) throw misfit(name, "cannot be null; give it a boxed type");
        if (value == null) return null;
        if (value instanceof String text) return toScalar(text, kind, name);
        if (value instanceof List<?> items && kind.isArray()) {
            Object array = Array.newInstance(kind.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) Array.set(array, i, convert(items.get(i), kind.getComponentType(), name));
            return array;
        }
        if (value instanceof List<?> items && inner != null && kind.isAssignableFrom(ArrayList.class)) {
            var list = new ArrayList<Object>();
            for (Object item : items) list.add(convert(item, inner[0], name));
            return list;
        }
        if (value instanceof Map<?, ?> entries && kind.isRecord()) {
            var given = new LinkedHashMap<String, Object>();
            entries.forEach((key, item) -> given.put(fold(name + key), item));
            Object record = toRecord(given, kind, name);
            for (Object key : entries.keySet()) if (given.containsKey(fold(name + key))) throw misfit(name, "has no member " + key + "; add it");
            return record;
        }
        if (value instanceof Map<?, ?> entries && inner != null && kind.isAssignableFrom(LinkedHashMap.class)) {
            var map = new LinkedHashMap<Object, Object>();
            for (var entry : entries.entrySet()) map.put(convert(entry.getKey(), inner[0], name), convert(entry.getValue(), inner[1], name));
            return map;
        }
        throw misfit(name, "is a " + kind.getSimpleName() + "; make it an array or a List for a list, and a record or a Map for an object");
    }

    private static Object toScalar(String text, Class<?> kind, String name) {
        try {
            if (kind == double.class || kind == Double.class) return Double.parseDouble(text);
            if (kind == float.class || kind == Float.class) return Float.parseFloat(text);
            if (kind == long.class || kind == Long.class) return Long.parseLong(text);
            if (kind == int.class || kind == Integer.class) return Integer.parseInt(text);
            if (kind == short.class || kind == Short.class) return Short.parseShort(text);
            if (kind == byte.class || kind == Byte.class) return Byte.parseByte(text);
            if (kind == Duration.class) return Duration.ofNanos(Long.parseLong(text));
        } catch (NumberFormatException unfit) {
            // The message below names the component.
        }
        if ((kind == boolean.class || kind == Boolean.class) && text.matches("0|1|false|true")) return text.matches("1|true");
        if (kind == String.class) return text;
        for (Object constant : kind.isEnum() ? kind.getEnumConstants() : new Object[0]) {
            if (fold(((Enum<?>) constant).name()).equals(fold(text)) || text.equals("" + ((Enum<?>) constant).ordinal())) return constant;
        }
        throw misfit(name, "is a " + kind.getSimpleName() + ", and cannot be " + text + "; give it a type that can");
    }

    /** A result with no spaces. A boolean or an enum is its number, and a Duration is in nanoseconds. */
    private static String write(Object value, String name) throws ReflectiveOperationException {
        if (value == null) return "null";
        if (value instanceof Optional<?> maybe) return write(maybe.orElse(null), name);
        if (value instanceof OptionalDouble maybe) return maybe.isPresent() ? "" + maybe.getAsDouble() : "null";
        if (value instanceof Number number) return "" + number.doubleValue();
        if (value instanceof Boolean flag) return flag ? "1" : "0";
        if (value instanceof Enum<?> constant) return "" + constant.ordinal();
        if (value instanceof Duration time) return "" + time.toNanos();
        if (value instanceof String text) {
            return "\"" + UNSAFE.matcher(text).replaceAll(c -> c.group().chars().mapToObj(unit -> String.format("\\\\u%04x", unit)).collect(Collectors.joining())) + "\"";
        }
        var parts = new StringJoiner(",");
        if (value instanceof Iterable<?> items) {
            for (Object item : items) parts.add(write(item, name));
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) parts.add(write(Array.get(value, i), name));
        } else {
            for (var entry : entriesOf(value, name).entrySet()) parts.add(write("" + entry.getKey(), name) + ":" + write(entry.getValue(), name));
            return "{" + parts + "}";
        }
        return "[" + parts + "]";
    }

    private static Map<?, ?> entriesOf(Object value, String name) throws ReflectiveOperationException {
        if (value instanceof Map<?, ?> entries) return entries;
        if (!value.getClass().isRecord()) throw misfit(name, "holds a " + value.getClass().getSimpleName() + "; make that a record");
        var entries = new LinkedHashMap<String, Object>();
        for (var component : value.getClass().getRecordComponents()) entries.put(component.getName(), component.getAccessor().invoke(value));
        return entries;
    }
}
