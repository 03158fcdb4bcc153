// The holcheck protocol: one request a line in, one answer a line out.
// It finds the public members that you add to SimConfig and Summary by itself, so it needs no editing.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

static class Adapter
{
    // Without the invariant culture, a German system reads and prints a decimal comma.
    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly string[] BookConfig = { "Seed", "LossRate", "RttMs", "JitterMs", "RtoFactor", "Count", "IntervalMs" };
    static readonly string[] BookSummary = { "P50", "P99", "Max", "Mean" };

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
        var pairs = words.Skip(8).Select(word => word.Split(new[] { '=' }, 2));
        return (SimConfig)Json.Fill(config, pairs.ToDictionary(pair => pair[0], pair => Json.Parse(pair[1])));
    }

    static string Fields() => string.Concat(Member.Of(typeof(SimConfig))
        .Where(member => member.Set != null && !BookConfig.Contains(member.Name))
        .Select(member => " " + member.Name + (member.Type.IsPrimitive ? "=0" : "=null")));

    static string FurtherNumbers(object summary) => string.Concat(Member.Of(summary.GetType())
        .Where(member => (member.Type.IsPrimitive || member.Type.IsEnum) && !BookSummary.Contains(member.Name))
        .Select(member => " " + member.Name + "=" + Text(Convert.ToDouble(member.Get(summary), Invariant))));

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
                return "ok" + Plain(summary.P50, summary.P99, summary.Max, summary.Mean) + FurtherNumbers(summary) + Plain(samples);
            case "fields":
                return "ok" + Fields();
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

    // A public field or property. Set is null where it is read-only.
    class Member
    {
        public string Name;
        public Type Type;
        public Func<object, object> Get;
        public Action<object, object> Set;

        const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;

        public static IEnumerable<Member> Of(Type type) =>
            type.GetFields(Public).Select(field => new Member { Name = field.Name, Type = field.FieldType, Get = field.GetValue, Set = field.SetValue })
            .Concat(type.GetProperties(Public).Select(property => new Member
            {
                Name = property.Name,
                Type = property.PropertyType,
                Get = property.GetValue,
                Set = property.CanWrite ? new Action<object, object>(property.SetValue) : null,
            }));
    }

    // Reads the value of a further field. Mono and Unity lack System.Text.Json, and holcheck sends only compact, valid JSON.
    static class Json
    {
        static readonly Regex Token = new Regex(@"""(?:\\.|[^""\\])*""|[\[\]{}]|[^\[\]{},:]+");

        // Gives a Dictionary, a List, null, or the text of any other value.
        public static object Parse(string text) =>
            Parse(new Queue<string>(Token.Matches(text).Cast<Match>().Select(match => match.Value)));

        static object Parse(Queue<string> tokens)
        {
            string token = tokens.Dequeue();
            if (token[0] == '"') return Regex.Unescape(token.Substring(1, token.Length - 2));
            if (token != "[" && token != "{") return token == "null" ? null : token;
            var items = new List<object>();
            while (tokens.Peek() != "]" && tokens.Peek() != "}") items.Add(Parse(tokens));
            tokens.Dequeue();
            if (token == "[") return items;
            return Enumerable.Range(0, items.Count / 2).ToDictionary(i => (string)items[2 * i], i => items[2 * i + 1]);
        }

        // maxBackoff, MaxBackoff and max_backoff are one name.
        static string Fold(string name) => name.Replace("_", "").ToLowerInvariant();

        // Turns a parsed value into a number, bool, string, enum, array, List, Dictionary, struct or class.
        static object ToType(object value, Type type)
        {
            if (value == null) return null;
            type = Nullable.GetUnderlyingType(type) ?? type;
            if (value is List<object> items) return ToList(items, type);
            if (value is Dictionary<string, object> entries) return Fill(Activator.CreateInstance(type), entries);
            var text = (string)value;
            if (type == typeof(bool)) return text == "1" || text == "true";
            return type.IsEnum ? Enum.Parse(type, Fold(text), true) : Convert.ChangeType(text, type, Invariant);
        }

        static object ToList(List<object> items, Type type)
        {
            Type inner = type.IsArray ? type.GetElementType() : type.GetGenericArguments()[0];
            var array = Array.CreateInstance(inner, items.Count);
            for (int i = 0; i < items.Count; i++) array.SetValue(ToType(items[i], inner), i);
            return type.IsInstanceOfType(array) ? array : Activator.CreateInstance(type, new object[] { array });
        }

        // Sets the members of a struct or a class, or the entries of a Dictionary, and gives it back.
        public static object Fill(object result, Dictionary<string, object> entries)
        {
            Type type = result.GetType();
            foreach (var entry in entries)
            {
                Type[] inner = type.GetGenericArguments();
                if (result is IDictionary map) map[ToType(entry.Key, inner[0])] = ToType(entry.Value, inner[1]);
                else foreach (var member in Member.Of(type).Where(one => one.Set != null && Fold(one.Name) == Fold(entry.Key)))
                    member.Set(result, ToType(entry.Value, member.Type));
            }
            return result;
        }
    }
}
