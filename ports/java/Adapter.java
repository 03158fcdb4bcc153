// The holcheck protocol: one request a line in, one answer a line out.
// It finds the components that you add at the end of Model.Config and Model.Summary by itself, so it needs no editing.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

    /** The book's fields come in their order, and further ones as words such as maxBackoff=4. */
    private static Model.Config config(String[] words) throws ReflectiveOperationException {
        var components = Model.Config.class.getRecordComponents();
        var values = new LinkedHashMap<String, Object>();
        for (int i = 0; i < BOOK_FIELDS; i++) values.put(components[i].getName(), words[1 + i]);
        for (int i = 2 + BOOK_FIELDS; i < words.length; i++) {
            String[] pair = words[i].split("=", 2);
            values.put(pair[0], Json.parse(pair[1]));
        }
        return (Model.Config) Json.convert(values, Model.Config.class);
    }

    private static String fields() {
        return Arrays.stream(Model.Config.class.getRecordComponents())
                .skip(BOOK_FIELDS)
                .map(one -> " " + one.getName() + (one.getType().isPrimitive() ? "=0" : "=null"))
                .collect(Collectors.joining());
    }

    private static String furtherNumbers(Model.Summary summary) throws ReflectiveOperationException {
        var text = new StringBuilder();
        for (var component : Model.Summary.class.getRecordComponents()) {
            Object value = component.getAccessor().invoke(summary);
            if (value instanceof Boolean flag) value = flag ? 1 : 0;
            if (value instanceof Number number && !BOOK_SUMMARY.contains(component.getName())) {
                text.append(" " + component.getName() + "=" + number.doubleValue());
            }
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
                return "ok" + book + furtherNumbers(summary) + plain(samples);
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

    /** Reads the value of a further field. The JDK has no reader for JSON, and holcheck sends only compact, valid JSON. */
    private static final class Json {
        private static final Pattern TOKEN = Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|[\\[\\]{}]|[^\\[\\]{},:]+");
        private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(....)|(.))");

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

        /** maxBackoff, MaxBackoff and max_backoff are one name. */
        private static String fold(Object name) {
            return name.toString().replace("_", "").toLowerCase(Locale.ROOT);
        }

        /** Turns a parsed value into a number, boolean, String, enum, array, List, Map or record. */
        static Object convert(Object value, Type type) throws ReflectiveOperationException {
            var kind = (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
            if (value == null) return kind.isPrimitive() ? Array.get(Array.newInstance(kind, 1), 0) : null;
            if (kind.isRecord()) return toRecord((Map<?, ?>) value, kind);
            if (kind.isArray()) {
                var items = (List<?>) value;
                Object array = Array.newInstance(kind.getComponentType(), items.size());
                for (int i = 0; i < items.size(); i++) Array.set(array, i, convert(items.get(i), kind.getComponentType()));
                return array;
            }
            if (type instanceof ParameterizedType generic) {
                Type[] inner = generic.getActualTypeArguments();
                if (value instanceof List<?> items) {
                    var list = new ArrayList<Object>();
                    for (Object item : items) list.add(convert(item, inner[0]));
                    return list;
                }
                var map = new LinkedHashMap<Object, Object>();
                for (var entry : ((Map<?, ?>) value).entrySet()) map.put(convert(entry.getKey(), inner[0]), convert(entry.getValue(), inner[1]));
                return map;
            }
            return toScalar((String) value, kind);
        }

        private static Object toScalar(String text, Class<?> kind) {
            if (kind == double.class || kind == Double.class) return Double.parseDouble(text);
            if (kind == float.class || kind == Float.class) return Float.parseFloat(text);
            if (kind == long.class || kind == Long.class) return Long.parseLong(text);
            if (kind == int.class || kind == Integer.class) return Integer.parseInt(text);
            if (kind == boolean.class || kind == Boolean.class) return text.equals("1") || text.equals("true");
            if (kind == String.class) return text;
            for (Object constant : kind.isEnum() ? kind.getEnumConstants() : new Object[0]) {
                if (fold(constant).equals(fold(text)) || text.equals("" + ((Enum<?>) constant).ordinal())) return constant;
            }
            throw new IllegalArgumentException("cannot read " + text + " as " + kind.getSimpleName());
        }

        /** A component that is not given is 0, false or null. */
        private static Object toRecord(Map<?, ?> given, Class<?> kind) throws ReflectiveOperationException {
            var byName = new LinkedHashMap<String, Object>();
            given.forEach((name, value) -> byName.put(fold(name), value));
            RecordComponent[] components = kind.getRecordComponents();
            var types = new Class<?>[components.length];
            var values = new Object[components.length];
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                values[i] = convert(byName.get(fold(components[i].getName())), components[i].getGenericType());
            }
            return kind.getDeclaredConstructor(types).newInstance(values);
        }
    }
}
