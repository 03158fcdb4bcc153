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
    static readonly string[] BookConfig = { "Seed", "LossRate", "RttMs", "JitterMs", "RtoFactor", "Count", "IntervalMs", "Streams" };
    static readonly string[] BookSummary = { "P50", "P99", "Max", "Mean" };

    static double Number(string word) => double.Parse(word, Invariant);
    static long Whole(string word) => long.Parse(word, Invariant);

    // "R" loses a bit of some numbers on Mono and the .NET Framework. "G17" never does.
    static string Text(double x) => x.ToString("G17", Invariant);
    static string Plain(params double[] values) => string.Concat(values.Select(x => " " + Text(x)));

    // maxBackoff, MaxBackoff and max_backoff are one name.
    static string Fold(string name) => Regex.Replace(name, "[-_ ]", "").ToLowerInvariant();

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
        var given = pairs.ToDictionary(pair => Fold(pair[0]), pair => Json.Parse(pair[1]));
        given["streams"] = words[7];
        return (SimConfig)Json.Fill(config, given, "");
    }

    static string Fields() => string.Concat(Member.Of(typeof(SimConfig))
        .Where(member => member.Set != null && !BookConfig.Contains(member.Name))
        .Select(member => " " + member.Name + "=" + Json.Unset(member, new[] { typeof(SimConfig) })));

    static string FurtherResults(object summary) => string.Concat(Member.Of(summary.GetType())
        .Where(member => !BookSummary.Contains(member.Name))
        .Select(member => " " + member.Name + "=" + Json.Write(member.Get(summary))));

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
                return "ok" + Plain(summary.P50, summary.P99, summary.Max, summary.Mean) + FurtherResults(summary) + Plain(samples);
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

    // A field or a property. Set is null where it is computed.
    class Member
    {
        public string Name;
        public Type Type;
        public Func<object, object> Get;
        public Action<object, object> Set;

        const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Instance;

        public static IEnumerable<Member> Of(Type type, BindingFlags which = BindingFlags.Public | BindingFlags.Instance) =>
            type.GetFields(which).Select(field => new Member { Name = field.Name, Type = field.FieldType, Get = field.GetValue, Set = field.SetValue })
            .Concat(type.GetProperties(which).Where(property => property.GetIndexParameters().Length == 0).Select(Of));

        public static IEnumerable<Member> HiddenIn(Type type) => Of(type, Hidden);

        // A property that has only { get; } is set through the field that the compiler gave it.
        static Member Of(PropertyInfo property)
        {
            var member = new Member { Name = property.Name, Type = property.PropertyType, Get = property.GetValue };
            FieldInfo backing = property.DeclaringType.GetField($"<{property.Name}>k__BackingField", Hidden);
            if (property.CanWrite) member.Set = property.SetValue;
            else if (backing != null) member.Set = backing.SetValue;
            return member;
        }
    }

    // Further fields and results as JSON. Mono and Unity lack System.Text.Json, and holcheck sends only compact, valid JSON.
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

        static Exception Misfit(string name, string why) => new FormatException($"The member {name} {why}.");

        static Type Bare(Type type) => Nullable.GetUnderlyingType(type) ?? type;

        // Whether a type is a struct or a class of your own, whose members are set one by one.
        static bool IsNested(Type type, string name)
        {
            if (Regex.IsMatch(type.Name, @"^(Value)?Tuple`")) throw Misfit(name, "is a tuple, which keeps no names; make it a struct");
            bool isOfSystem = type.Namespace?.Split('.')[0] == "System";
            return !isOfSystem && !type.IsEnum && !type.IsArray && !typeof(Delegate).IsAssignableFrom(type);
        }

        // What `fields` lists for a member. A nested one shows its own members, so that holcheck can match them to the Go's.
        public static string Unset(Member member, Type[] outer)
        {
            Type type = Bare(member.Type);
            if (!IsNested(type, member.Name) || outer.Contains(type)) return type == member.Type && type.IsValueType ? "0" : "null";
            var inner = Member.Of(type).Where(one => one.Set != null);
            return "{" + string.Join(",", inner.Select(one => $"\"{one.Name}\":{Unset(one, outer.Append(type).ToArray())}")) + "}";
        }

        // Sets each member that is given, whole or as in fecGroup for Fec.Group, and takes it out of `given`.
        public static object Fill(object result, Dictionary<string, object> given, string prefix)
        {
            foreach (var member in Member.Of(result.GetType()))
            {
                string name = prefix + member.Name, key = Fold(name);
                bool isWhole = given.TryGetValue(key, out object value);
                if (isWhole && member.Set == null) throw Misfit(name, "is computed; give it a setter");
                if (isWhole) member.Set(result, ToType(value, member.Type, name));
                if (given.Remove(key) || member.Set == null || !given.Keys.Any(other => other.StartsWith(key, StringComparison.Ordinal))) continue;
                if (!IsNested(Bare(member.Type), name)) continue;
                int left = given.Count;
                object inner = Fill(member.Get(result) ?? Create(Bare(member.Type), name), given, name);
                if (given.Count < left) member.Set(result, inner);
            }
            var hidden = Member.HiddenIn(result.GetType()).FirstOrDefault(one => given.ContainsKey(Fold(prefix + one.Name)));
            return hidden == null ? result : throw Misfit(prefix + hidden.Name, "is not public; make it so");
        }

        static object Create(Type type, string name) => type.IsValueType || type.GetConstructor(Type.EmptyTypes) != null
            ? Activator.CreateInstance(type)
            : throw Misfit(name, $"is a {type.Name}, which needs a constructor with no parameters");

        // Turns a parsed value into a number, bool, string, enum, TimeSpan, array, List, Dictionary, struct or class.
        static object ToType(object value, Type type, string name)
        {
            if (value == null && type == Bare(type) && type.IsValueType) throw Misfit(name, "cannot be null; make it nullable");
            type = Bare(type);
            if (value == null) return null;
            bool isNested = IsNested(type, name);
            if (value is Dictionary<string, object> entries) return isNested ? ToNested(entries, type, name) : ToMap(entries, type, name);
            if (value is List<object> items) return ToList(items, type, name);
            try
            {
                return ToScalar((string)value, type);
            }
            catch (Exception error)
            {
                throw Misfit(name, $"is a {type.Name}, and cannot be {value}; give it a type that can ({error.Message})");
            }
        }

        static object ToScalar(string text, Type type)
        {
            if (type == typeof(bool)) return bool.Parse(text == "1" ? "true" : text == "0" ? "false" : text);
            if (type.IsEnum) return Enum.Parse(type, Enum.GetNames(type).FirstOrDefault(one => Fold(one) == Fold(text)) ?? text);
            if (type != typeof(TimeSpan)) return Convert.ChangeType(text, type, Invariant);
            long nanoseconds = Whole(text);
            return nanoseconds % 100 == 0 ? TimeSpan.FromTicks(nanoseconds / 100) : throw new FormatException("A tick is 100 ns.");
        }

        static object ToNested(Dictionary<string, object> entries, Type type, string name)
        {
            var given = entries.ToDictionary(entry => Fold(name + entry.Key), entry => entry.Value);
            object result = Fill(Create(type, name), given, name);
            string unknown = entries.Keys.FirstOrDefault(key => given.ContainsKey(Fold(name + key)));
            return unknown == null ? result : throw Misfit(name, $"has no member {unknown}; add it");
        }

        static object ToMap(Dictionary<string, object> entries, Type type, string name)
        {
            Type[] inner = type.GetGenericArguments();
            if (inner.Length != 2) throw Misfit(name, "is given an object; make it a struct, a class or a Dictionary");
            var map = (IDictionary)Activator.CreateInstance(type.IsInterface ? typeof(Dictionary<,>).MakeGenericType(inner) : type);
            foreach (var entry in entries) map[ToType(entry.Key, inner[0], name)] = ToType(entry.Value, inner[1], name);
            return map;
        }

        static object ToList(List<object> items, Type type, string name)
        {
            Type inner = type.IsArray ? type.GetElementType() : type.GetGenericArguments().FirstOrDefault();
            if (inner == null) throw Misfit(name, "is given a list; make it an array or a List");
            var array = Array.CreateInstance(inner, items.Count);
            for (int i = 0; i < items.Count; i++) array.SetValue(ToType(items[i], inner, name), i);
            return type.IsInstanceOfType(array) ? array : Activator.CreateInstance(type, new object[] { array });
        }

        // A result with no spaces. A bool or an enum is its number, and a TimeSpan is in nanoseconds.
        public static string Write(object value)
        {
            if (value == null) return "null";
            if (value is string text) return "\"" + Regex.Replace(text, @"[^!#-\[\]-~]", c => "\\u" + ((int)c.Value[0]).ToString("x4")) + "\"";
            if (value is TimeSpan time) return Text(time.Ticks * 100.0);
            if (value is IConvertible) return Text(Convert.ToDouble(value, Invariant));
            if (value is IDictionary map) return "{" + string.Join(",", map.Keys.Cast<object>().Select(key => Entry(key, map[key]))) + "}";
            if (value is IEnumerable items) return "[" + string.Join(",", items.Cast<object>().Select(Write)) + "]";
            return "{" + string.Join(",", Member.Of(value.GetType()).Select(one => Entry(one.Name, one.Get(value)))) + "}";
        }

        static string Entry(object key, object item) => Write(Convert.ToString(key, Invariant)) + ":" + Write(item);
    }
}
