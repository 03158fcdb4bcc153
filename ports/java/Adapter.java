// The holcheck protocol: one request a line in, one answer a line out.
// Further.java handles the fields and results that you add to the model.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

public final class Adapter {
    private static double[] numbers(String[] words, int from) {
        return Arrays.stream(words, from, words.length).mapToDouble(Double::parseDouble).toArray();
    }

    /** Double.toString keeps every bit and ignores the locale, unlike String.format. */
    private static String plain(double... values) {
        return Arrays.stream(values).mapToObj(x -> " " + x).collect(Collectors.joining());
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
                return "ok" + plain(Model.simulate(Further.readConfig(words), Integer.parseInt(words[8])));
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
                return "ok" + book + Further.writeResults(summary) + plain(samples);
            }
            case "fields":
                return "ok" + Further.listFields();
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
}
