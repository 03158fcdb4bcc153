// The holcheck protocol: one request a line in, one answer a line out.
// Further.cs handles the fields and results that you add to the model.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

static class Adapter
{
    // Without the invariant culture, a German system reads and prints a decimal comma.
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    static double Number(string word) => double.Parse(word, Invariant);
    static long Whole(string word) => long.Parse(word, Invariant);

    // "R" loses a bit of some numbers on Mono and the .NET Framework. "G17" never does.
    static string Text(double x) => x.ToString("G17", Invariant);
    static string Plain(params double[] values) => string.Concat(values.Select(x => " " + Text(x)));

    // The book's fields come in their order, and further ones as words such as maxBackoff=4.
    static SimConfig Config(string[] words)
    {
        var config = new SimConfig
        {
            Seed = Whole(words[0]),
            LossRate = Number(words[1]),
            RttMs = Number(words[2]),
            JitterMs = Number(words[3]),
            RtoFactor = Number(words[4]),
            Count = (int)Whole(words[5]),
            IntervalMs = Number(words[6]),
        };
        return Further.SetFields(config, words[7], words.Skip(8));
    }

    // Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
    static string Answer(string name, string[] words)
    {
        double[] samples;
        switch (name)
        {
            case "simulate":
                return "ok" + Plain(Model.Simulate(Config(words), (int)Whole(words[7])).ToArray());
            case "percentile":
                samples = words.Skip(1).Select(Number).ToArray();
                return "ok" + Plain(Model.Percentile(samples, Number(words[0]))) + Plain(samples);
            case "mean":
                samples = words.Select(Number).ToArray();
                return "ok" + Plain(Model.Mean(samples)) + Plain(samples);
            case "summarize":
                samples = words.Select(Number).ToArray();
                var summary = Model.Summarize(samples);
                return "ok" + Plain(summary.P50, summary.P99, summary.Max, summary.Mean) + Further.WriteResults(summary) + Plain(samples);
            case "fields":
                return "ok" + Further.ListFields();
            case "random": // Answered only if the model has Draws.
                var draw = typeof(Model).GetMethod("Draws")?.Invoke(null, new object[] { Whole(words[0]) }) as Func<double>;
                return draw == null ? "unsupported" : "ok" + Plain(Enumerable.Range(0, (int)Whole(words[1])).Select(_ => draw()).ToArray());
            default:
                return "unsupported";
        }
    }

    // An exception refuses the request.
    static string Reply(string line)
    {
        string[] words = line.Trim().Split(' ');
        try
        {
            return Answer(words[0], words.Skip(1).ToArray());
        }
        catch (Exception error)
        {
            return "error " + Regex.Replace(error.GetBaseException().ToString(), @"\s+", " ");
        }
    }

    static void Main()
    {
        var input = new StreamReader(Console.OpenStandardInput());
        var output = new StreamWriter(Console.OpenStandardOutput());
        for (string line; (line = input.ReadLine()) != null;)
        {
            output.WriteLine(Reply(line));
            output.Flush();
        }
    }
}
