// The holcheck protocol: one request a line in, one answer a line out.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;

static class Adapter
{
    // Without the invariant culture, a German system reads and prints a decimal comma.
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    static double Number(string field) => double.Parse(field, Invariant);
    static long Whole(string field) => long.Parse(field, Invariant);

    static IEnumerable<double> Answer(string name, string[] fields)
    {
        double[] samples;
        switch (name)
        {
            case "simulate":
                var config = new SimConfig
                {
                    Seed = Whole(fields[0]),
                    LossRate = Number(fields[1]),
                    RttMs = Number(fields[2]),
                    JitterMs = Number(fields[3]),
                    RtoFactor = Number(fields[4]),
                    Count = (int)Whole(fields[5]),
                    IntervalMs = Number(fields[6]),
                };
                return Model.Simulate(config, (int)Whole(fields[7]));
            // Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
            case "percentile":
                samples = fields.Skip(1).Select(Number).ToArray();
                return new[] { Model.Percentile(samples, Number(fields[0])) }.Concat(samples);
            case "mean":
                samples = fields.Select(Number).ToArray();
                return new[] { Model.Mean(samples) }.Concat(samples);
            case "summarize":
                samples = fields.Select(Number).ToArray();
                var summary = Model.Summarize(samples);
                return new[] { summary.P50, summary.P99, summary.Max, summary.Mean }.Concat(samples);
            case "random": // Answered only if the model has Draws.
                var draw = typeof(Model).GetMethod("Draws")?.Invoke(null, new object[] { Whole(fields[0]) }) as Func<double>;
                return draw == null ? null : Enumerable.Range(0, (int)Whole(fields[1])).Select(_ => draw());
            default:
                return null;
        }
    }

    static void Main()
    {
        var input = new StreamReader(Console.OpenStandardInput());
        var output = new StreamWriter(Console.OpenStandardOutput());
        for (string line; (line = input.ReadLine()) != null;)
        {
            string[] fields = line.Trim().Split(' ');
            var values = Answer(fields[0], fields.Skip(1).ToArray());
            // "R" loses a bit of some numbers on Mono and the .NET Framework. "G17" never does.
            var words = values?.Select(x => x.ToString("G17", Invariant));
            output.WriteLine(words == null ? "unsupported" : "ok " + string.Join(" ", words));
            output.Flush();
        }
    }
}
