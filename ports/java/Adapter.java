// The holcheck protocol: one request a line in, one answer a line out.
// It finds the components that you add at the end of Model.Config and Model.Summary by itself, so it needs no editing.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Array;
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
import java.util.function.DoubleSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

public final class Adapter {
    private static final int BOOK_FIELDS = 7;
    private static final List<String> BOOK_SUMMARY = List.of("p50", "p99", "max", "mean");

    private static double[] numbers(String[] words, int from) {
        return Arrays.stream(words, from, words.length).mapToDouble(Double::parseDouble).toArray();
    }

    /** Double.toString keeps every bit and ignores the locale, unlike String.format. */
    private static String plain(double... values) {
        return Arrays.stream(values).mapToObj(x -> " " + x).collect(Collectors.joining());
    }

    /** maxBackoff, MaxBackoff and max_backoff are one name. */
    private static String fold(Object name) {
        return name.toString().replaceAll("[-_ ]", "").toLowerCase(Locale.ROOT);
    }

    /** The book's fields come in their order, and further ones as words such as maxBackoff=4. */
    private static Model.Config config(String[] words) throws ReflectiveOperationException {
        var components = Model.Config.class.getRecordComponents();
        var given = new LinkedHashMap<String, Object>();
        for (int i = 0; i < BOOK_FIELDS; i++) given.put(fold(components[i].getName()), words[1 + i]);
        given.put("streams", words[1 + BOOK_FIELDS]);
        for (int i = 2 + BOOK_FIELDS; i < words.length; i++) {
            String[] pair = words[i].split("=", 2);
            given.put(fold(pair[0]), Json.parse(pair[1]));
        }
        return (Model.Config) Json.toRecord(given, Model.Config.class, "");
    }

    private static String fields() {
        return Arrays.stream(Model.Config.class.getRecordComponents())
                .skip(BOOK_FIELDS)
                .filter(one -> !one.getName().equals("streams"))
                .map(one -> " " + one.getName() + "=" + Json.unset(one.getType(), List.of()))
                .collect(Collectors.joining());
    }

    private static String furtherResults(Model.Summary summary) throws ReflectiveOperationException {
        var text = new StringBuilder();
        for (var component : Model.Summary.class.getRecordComponents()) {
            if (BOOK_SUMMARY.contains(component.getName())) continue;
            text.append(" " + component.getName() + "=" + Json.write(component.getAccessor().invoke(summary), component.getName()));
        }
        return text.toString();
    }

    /** Answered only if the model has a method draws. */
    private static String random(long seed, int count) throws ReflectiveOperationException {
        try {
            Object draw = Model.class.getDeclaredMethod("draws", long.class).invoke(null, seed);
            return "ok" + plain(DoubleStream.generate((DoubleSupplier) draw).limit(count).toArray());
        } catch (NoSuchMethodException absent) {
            return "unsupported";
        }
    }

    /** Each statistic is followed by its samples as they stand after the call, which shows whether it changed them. */
    private static String answer(String[] words) throws ReflectiveOperationException {
        switch (words[0]) {
            case "simulate":
                return "ok" + plain(Model.simulate(config(words), Integer.parseInt(words[8])));
            case "percentile": {
                double[] samples = numbers(words, 2);
                return "ok" + plain(Model.percentile(samples, Double.parseDouble(words[1]))) + plain(samples);
            }
            case "mean": {
                double[] samples = numbers(words, 1);
                return "ok" + plain(Model.mean(samples)) + plain(samples);
            }
            case "summarize": {
                double[] samples = numbers(words, 1);
                var summary = Model.summarize(samples);
                String book = plain(summary.p50(), summary.p99(), summary.max(), summary.mean());
                return "ok" + book + furtherResults(summary) + plain(samples);
            }
            case "fields":
                return "ok" + fields();
            case "random":
                return random(Long.parseLong(words[1]), Integer.parseInt(words[2]));
            default:
                return "unsupported";
        }
    }

    /** An exception refuses the request. */
    private static String reply(String line) {
        try {
            return answer(line.trim().split(" "));
        } catch (Exception thrown) {
            Throwable error = thrown instanceof ReflectiveOperationException && thrown.getCause() != null ? thrown.getCause() : thrown;
            return ("error " + error + " at " + Arrays.toString(error.getStackTrace())).replaceAll("\\s+", " ");
        }
    }

    public static void main(String[] args) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            System.out.println(reply(line));
            System.out.flush();
        }
    }

    /** Further fields and results as JSON. The JDK has no library for that, and holcheck sends only compact, valid JSON. */
    private static final class Json {
        private static final Pattern TOKEN = Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|[\\[\\]{}]|[^\\[\\]{},:]+");
        private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(....)|(.))");
        private static final Pattern UNSAFE = Pattern.compile("[^!-~]|[\"\\\\]");

        /** Gives a Map, a List, null, or the text of any other value. */
        static Object parse(String text) {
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

        /** What `fields` lists for a component. A record shows its own, so that holcheck can match them to the Go's. */
        static String unset(Class<?> kind, List<Class<?>> outer) {
            if (!kind.isRecord() || outer.contains(kind)) return kind.isPrimitive() ? "0" : "null";
            var path = new ArrayList<Class<?>>(outer);
            path.add(kind);
            return Arrays.stream(kind.getRecordComponents())
                    .map(one -> "\"" + one.getName() + "\":" + unset(one.getType(), path))
                    .collect(Collectors.joining(",", "{", "}"));
        }

        /**
         * Takes each component out of `given`, where it stands whole or as in fecGroup for fec.group. One that is not
         * there is 0, false or null, as in Go.
         */
        static Object toRecord(Map<String, Object> given, Class<?> kind, String prefix) throws ReflectiveOperationException {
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
        static String write(Object value, String name) throws ReflectiveOperationException {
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
}
