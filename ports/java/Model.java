// Head-of-line blocking: messages over a lossy link, on one ordered stream or many. Needs Java 17 or later.
import java.util.Arrays;
import java.util.function.DoubleSupplier;

public final class Model {
    public record Config(
            long seed, double lossRate, double rttMs, double jitterMs, double rtoFactor, int count, double intervalMs) {}

    public record Summary(double p50, double p99, double max, double mean) {}

    /** Every draw of simulate comes from here. The adapter shows them to holcheck. */
    public static DoubleSupplier draws(long seed) {
        return new GoRandom(seed)::draw;
    }

    public static double[] simulate(Config config, int streams) {
        DoubleSupplier draw = draws(config.seed());
        double timeout = (config.rtoFactor() > 0 ? config.rtoFactor() : 2) * config.rttMs();
        double[] lastDelivery = new double[Math.max(streams, 1)]; // No message arrives before time 0.
        double[] delays = new double[config.count()];
        for (int i = 0; i < delays.length; i++) {
            double sent = i * config.intervalMs();
            double attempt = sent;
            while (draw.getAsDouble() < config.lossRate()) attempt += timeout;
            double arrival = attempt + config.rttMs() / 2;
            if (config.jitterMs() > 0) arrival += draw.getAsDouble() * config.jitterMs();
            int stream = i % lastDelivery.length;
            double delivery = Math.max(arrival, lastDelivery[stream]);
            lastDelivery[stream] = delivery;
            delays[i] = delivery - sent;
        }
        return delays;
    }

    public static double percentile(double[] samples, double p) {
        if (samples.length == 0) return 0;
        double[] sorted = samples.clone();
        Arrays.sort(sorted);
        double rank = Math.ceil(p / 100 * sorted.length);
        return sorted[(int) Math.min(Math.max(rank, 1), sorted.length) - 1];
    }

    public static double mean(double[] samples) {
        double sum = 0;
        for (double x : samples) sum += x; // DoubleStream.sum() rounds otherwise than Go.
        return samples.length == 0 ? 0 : sum / samples.length;
    }

    public static Summary summarize(double[] samples) {
        return new Summary(percentile(samples, 50), percentile(samples, 99), percentile(samples, 100), mean(samples));
    }
}
