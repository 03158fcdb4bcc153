// The holcheck protocol: one request a line in, one answer a line out.
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

public final class Adapter {
    private static double[] numbers(String[] fields, int from) {
        return Arrays.stream(fields, from, fields.length).mapToDouble(Double::parseDouble).toArray();
    }

    /** Each statistic is followed by its samples as they stand after the call, which shows whether it changed them. */
    private static DoubleStream echoed(double[] samples, double... values) {
        return DoubleStream.concat(Arrays.stream(values), Arrays.stream(samples));
    }

    /** Answered only if the model has a method draws. */
    private static DoubleStream random(long seed, int count) throws ReflectiveOperationException {
        try {
            Object draw = Model.class.getDeclaredMethod("draws", long.class).invoke(null, seed);
            return DoubleStream.generate((DoubleSupplier) draw).limit(count);
        } catch (NoSuchMethodException absent) {
            return null;
        }
    }

    private static DoubleStream answer(String[] fields) throws ReflectiveOperationException {
        switch (fields[0]) {
            case "simulate":
                double[] x = numbers(fields, 2);
                var config = new Model.Config(Long.parseLong(fields[1]), x[0], x[1], x[2], x[3], (int) x[4], x[5]);
                return Arrays.stream(Model.simulate(config, (int) x[6]));
            case "percentile": {
                double[] samples = numbers(fields, 2);
                return echoed(samples, Model.percentile(samples, Double.parseDouble(fields[1])));
            }
            case "mean": {
                double[] samples = numbers(fields, 1);
                return echoed(samples, Model.mean(samples));
            }
            case "summarize": {
                double[] samples = numbers(fields, 1);
                var summary = Model.summarize(samples);
                return echoed(samples, summary.p50(), summary.p99(), summary.max(), summary.mean());
            }
            case "random":
                return random(Long.parseLong(fields[1]), Integer.parseInt(fields[2]));
            default:
                return null;
        }
    }

    public static void main(String[] args) throws Exception {
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            DoubleStream values = answer(line.trim().split(" "));
            // Double.toString keeps every bit and ignores the locale, unlike String.format.
            System.out.println(values == null ? "unsupported" : "ok " + values.mapToObj(Double::toString).collect(Collectors.joining(" ")));
            System.out.flush();
        }
    }
}
