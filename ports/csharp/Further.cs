// The adapter's part for a simulator that has outgrown the book. It finds the public members that you add to SimConfig
// and Summary by reflection, so it needs no editing.
// It has its own JSON code, since Mono and Unity lack System.Text.Json. holcheck sends only compact, valid JSON.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

static class Further
{
    // A result that contains itself is stopped at this depth, since a stack overflow cannot be caught.
    const int MaxResultDepth = 200;

    static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;
    static readonly string[] BookConfig = { "Seed", "LossRate", "RttMs", "JitterMs", "RtoFactor", "Count", "IntervalMs", "Streams" };
    static readonly string[] BookSummary = { "P50", "P99", "Max", "Mean" };
    static readonly Regex Token = new Regex(@"""(?:\\.|[^""\\])*""|[\[\]{}]|[^\[\]{},:]+");

    // Sets the members that words such as maxBackoff=4 name. A member Streams gets the run's number of streams.
    public static SimConfig SetFields(SimConfig config, string streams, IEnumerable<string> words)
    {
        var pairs = words.Select(word => word.Split(new[] { '=' }, 2));
        var given = pairs.ToDictionary(pair => Fold(pair[0]), pair => Parse(pair[1]));
        given["streams"] = streams;
        return (SimConfig)Fill(config, given, "");
    }

    // Gives a word such as MaxBackoff=0 for each further field.
    public static string ListFields() => string.Concat(ListSettable(typeof(SimConfig))
        .Where(member => !BookConfig.Contains(member.Name))
        .Select(member => " " + member.Name + "=" + WriteExample(member.Type, member.Name, new[] { typeof(SimConfig) })));

    // Gives a word such as P90=4 for each further result.
    public static string WriteResults(object summary) => string.Concat(Member.Of(summary.GetType())
        .Where(member => !BookSummary.Contains(member.Name))
        .Select(member => " " + member.Name + "=" + WriteResult(member, summary)));

    // maxBackoff, MaxBackoff and max_backoff are one name.
    static string Fold(string name) => Regex.Replace(name, "[-_ ]", "").ToLowerInvariant();

    // Gives a Dictionary, a List, null, or the text of any other value.
    static object Parse(string text) =>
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

    static bool IsTuple(Type type) => Regex.IsMatch(type.Name, @"^(Value)?Tuple`");

    // Whether a type is a struct or a class of your own, whose members are set one by one.
    static bool IsNested(Type type, string name)
    {
        if (IsTuple(type)) throw Misfit(name, "is a tuple, which keeps no names; make it a struct");
        bool isOfSystem = type.Namespace?.Split('.')[0] == "System";
        return !isOfSystem && !type.IsEnum && !type.IsArray && !typeof(Delegate).IsAssignableFrom(type);
    }

    // The members that a request can set: directly, or through a parameter of the constructor.
    static IEnumerable<Member> ListSettable(Type type)
    {
        ParameterInfo[] parameters = FindConstructor(type)?.GetParameters() ?? new ParameterInfo[0];
        return Member.Of(type).Where(member => member.Set != null || parameters.Any(one => Fold(one.Name) == Fold(member.Name)));
    }

    // What `fields` lists for a member: a value that shows the members of each struct or class in it, so that holcheck can
    // match them to the Go's. In a Dictionary, the key "*" stands for any key. A recursive type stops with null.
    static string WriteExample(Type declared, string name, Type[] outer)
    {
        Type type = Bare(declared);
        if (outer.Contains(type)) return "null";
        if (IsNested(type, name))
        {
            Type[] path = outer.Append(type).ToArray();
            return "{" + string.Join(",", ListSettable(type).Select(one => $"\"{one.Name}\":{WriteExample(one.Type, one.Name, path)}")) + "}";
        }
        Type[] inner = type.IsArray ? new[] { type.GetElementType() } : type.GetGenericArguments();
        bool isContainer = typeof(IEnumerable).IsAssignableFrom(type) && inner.Length > 0 && !IsTuple(Bare(inner.Last()));
        string item = isContainer ? WriteExample(inner.Last(), name, outer) : "";
        if (item.Contains("{")) return inner.Length == 2 ? "{\"*\":" + item + "}" : "[" + item + "]";
        return type == declared && type.IsValueType ? "0" : "null";
    }

    // Whether a key such as fecgroup may name a part of the member `name`.
    static bool HasParts(Dictionary<string, object> given, string name) =>
        given.Keys.Any(key => key.StartsWith(Fold(name), StringComparison.Ordinal));

    // Sets each member that is given, whole or as in fecGroup for Fec.Group, and takes it out of `given`.
    static object Fill(object result, Dictionary<string, object> given, string prefix)
    {
        foreach (var member in Member.Of(result.GetType()))
        {
            string name = prefix + member.Name, key = Fold(name);
            bool isWhole = given.TryGetValue(key, out object value);
            if (isWhole && member.Set == null) throw Misfit(name, "is computed; give it a setter");
            if (isWhole) member.Set(result, ToType(value, member.Type, name));
            if (given.Remove(key) || member.Set == null || !HasParts(given, name)) continue;
            if (!IsNested(Bare(member.Type), name)) continue;
            int left = given.Count;
            object inner = Fill(member.Get(result) ?? Create(Bare(member.Type), given, name), given, name);
            if (given.Count < left) member.Set(result, inner);
        }
        var hidden = Member.HiddenIn(result.GetType()).FirstOrDefault(one => given.ContainsKey(Fold(prefix + one.Name)));
        return hidden == null ? result : throw Misfit(prefix + hidden.Name, "is not public; make it so");
    }

    // The constructor of a class that has none without parameters, such as a positional record. Null for any other type.
    static ConstructorInfo FindConstructor(Type type) => type.IsValueType || type.GetConstructor(Type.EmptyTypes) != null
        ? null
        : type.GetConstructors().OrderBy(one => one.GetParameters().Length).LastOrDefault();

    // Makes a struct or an instance of a class. What the constructor gets is taken out of `given`.
    static object Create(Type type, Dictionary<string, object> given, string name)
    {
        if (type.IsValueType || type.GetConstructor(Type.EmptyTypes) != null) return Activator.CreateInstance(type);
        ConstructorInfo constructor = FindConstructor(type) ?? throw Misfit(name, $"is a {type.Name}, which needs a public constructor");
        return constructor.Invoke(constructor.GetParameters().Select(one => TakeArgument(one, given, name + one.Name)).ToArray());
    }

    // A parameter that is not given gets its default, or else 0, false or null, as in Go.
    static object TakeArgument(ParameterInfo parameter, Dictionary<string, object> given, string name)
    {
        Type type = Bare(parameter.ParameterType);
        if (given.TryGetValue(Fold(name), out object value))
        {
            given.Remove(Fold(name));
            return ToType(value, parameter.ParameterType, name);
        }
        int left = given.Count;
        object fromParts = HasParts(given, name) && IsNested(type, name) ? Fill(Create(type, given, name), given, name) : null;
        if (given.Count < left) return fromParts;
        return parameter.HasDefaultValue ? Type.Missing : null; // Invoke turns null into the zero of a value type.
    }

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
        long nanoseconds = long.Parse(text, Invariant);
        return nanoseconds % 100 == 0 ? TimeSpan.FromTicks(nanoseconds / 100) : throw new FormatException("A tick is 100 ns.");
    }

    static object ToNested(Dictionary<string, object> entries, Type type, string name)
    {
        var given = entries.ToDictionary(entry => Fold(name + entry.Key), entry => entry.Value);
        object result = Fill(Create(type, given, name), given, name);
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

    static string WriteResult(Member member, object summary)
    {
        object value = member.Get(summary);
        try
        {
            return WriteValue(value, 0);
        }
        catch (InvalidCastException error)
        {
            throw new FormatException($"The result {member.Name} cannot be written ({error.Message}); use lists and structs.");
        }
    }

    static string QuoteText(string text) =>
        "\"" + Regex.Replace(text, @"[^!#-\[\]-~]", c => "\\u" + ((int)c.Value[0]).ToString("x4")) + "\"";

    // JSON with no spaces. A bool or an enum is its number, and a TimeSpan is in nanoseconds.
    static string WriteValue(object value, int depth)
    {
        if (depth > MaxResultDepth) throw new InvalidCastException("it contains itself, or is nested too deeply");
        if (value == null) return "null";
        if (value is string text) return QuoteText(text);
        if (value is TimeSpan time) return WriteValue(time.Ticks * 100.0, depth);
        if (value is IConvertible) return Convert.ToDouble(value, Invariant).ToString("G17", Invariant);
        if (value is IDictionary map) return "{" + string.Join(",", map.Keys.Cast<object>().Select(key => WriteEntry(key, map[key], depth))) + "}";
        if (value is IEnumerable items) return "[" + string.Join(",", items.Cast<object>().Select(item => WriteValue(item, depth + 1))) + "]";
        Type type = value.GetType();
        if (!Member.Of(type).Any() && Member.HiddenIn(type).Any()) throw new InvalidCastException($"a {type.Name} has no public members");
        return "{" + string.Join(",", Member.Of(type).Select(one => WriteEntry(one.Name, one.Get(value), depth))) + "}";
    }

    static string WriteEntry(object key, object item, int depth) =>
        QuoteText(Convert.ToString(key, Invariant)) + ":" + WriteValue(item, depth + 1);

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
}
