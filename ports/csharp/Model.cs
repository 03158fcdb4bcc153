// Head-of-line blocking: messages over a lossy link, on one ordered stream or many.
using System;

public struct SimConfig
{
    public long Seed;
    public double LossRate, RttMs, JitterMs, RtoFactor, IntervalMs;
    public int Count;
}

public struct Summary
{
    public double P50, P99, Max, Mean;
}

public static class Model
{
    // Every draw of Simulate comes from here. The adapter shows them to holcheck.
    public static Func<double> Draws(long seed) => new GoRandom(seed).Draw;

    public static double[] Simulate(SimConfig config, int streams)
    {
        Func<double> draw = Draws(config.Seed);
        double timeout = (config.RtoFactor > 0 ? config.RtoFactor : 2) * config.RttMs;
        var lastDelivery = new double[Math.Max(streams, 1)]; // No message arrives before time 0.
        var delays = new double[config.Count];
        for (int i = 0; i < config.Count; i++)
        {
            double sent = i * config.IntervalMs;
            double attempt = sent;
            while (draw() < config.LossRate) attempt += timeout;
            double arrival = attempt + config.RttMs / 2;
            if (config.JitterMs > 0) arrival += draw() * config.JitterMs;
            int stream = i % lastDelivery.Length;
            double delivery = Math.Max(arrival, lastDelivery[stream]);
            lastDelivery[stream] = delivery;
            delays[i] = delivery - sent;
        }
        return delays;
    }

    public static double Percentile(double[] samples, double p)
    {
        if (samples.Length == 0) return 0;
        var sorted = (double[])samples.Clone();
        Array.Sort(sorted);
        double rank = Math.Ceiling(p / 100 * sorted.Length);
        return sorted[(int)Math.Min(Math.Max(rank, 1), sorted.Length) - 1];
    }

    public static double Mean(double[] samples)
    {
        double sum = 0;
        foreach (double x in samples) sum += x;
        return samples.Length == 0 ? 0 : sum / samples.Length;
    }

    public static Summary Summarize(double[] samples) => new Summary
    {
        P50 = Percentile(samples, 50),
        P99 = Percentile(samples, 99),
        Max = Percentile(samples, 100),
        Mean = Mean(samples),
    };
}
