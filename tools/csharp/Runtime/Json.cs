using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using Newtonsoft.Json;

namespace Rtsai
{
    /// <summary>The protocol's JSON, whatever the player's language and the game's own JSON settings are.</summary>
    static class Json
    {
        static readonly JsonSerializer Serializer = JsonSerializer.Create(new JsonSerializerSettings
        {
            Converters = { new PointAsPair(), new EnumInCamelCase() },
            DateParseHandling = DateParseHandling.None,
            NullValueHandling = NullValueHandling.Ignore,
            ObjectCreationHandling = ObjectCreationHandling.Replace,
        });

        public static string Write(object value)
        {
            var text = new StringWriter(CultureInfo.InvariantCulture);
            // Escaped, since UTF-8 cannot hold half of a surrogate pair and a C# string can.
            var writer = new JsonTextWriter(text) { StringEscapeHandling = StringEscapeHandling.EscapeNonAscii };
            Serializer.Serialize(writer, value);
            return text.ToString();
        }

        /// <summary>As dictionaries, lists and scalars.</summary>
        public static object Read(string text)
        {
            var reader = new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None };
            Advance(reader);
            return ReadValue(reader);
        }

        /// <summary>What <see cref="Read"/> gave, as a record or another type.</summary>
        public static T As<T>(object value) =>
            value is T same ? same : Serializer.Deserialize<T>(new JsonTextReader(new StringReader(Write(value))));

        public static T Get<T>(this Dictionary<string, object> fields, string key) =>
            fields.TryGetValue(key, out var value) ? As<T>(value) : default;

        public static string CamelCase(string name) => char.ToLowerInvariant(name[0]) + name.Substring(1);

        static object ReadValue(JsonReader reader)
        {
            switch (reader.TokenType)
            {
                case JsonToken.StartArray:
                    var list = new List<object>();
                    while (Advance(reader) != JsonToken.EndArray) list.Add(ReadValue(reader));
                    return list;
                case JsonToken.StartObject:
                    var fields = new Dictionary<string, object>();
                    while (Advance(reader) != JsonToken.EndObject)
                    {
                        var key = (string)reader.Value;
                        Advance(reader);
                        fields[key] = ReadValue(reader);
                    }
                    return fields;
                default:
                    return reader.Value;
            }
        }

        static JsonToken Advance(JsonReader reader) =>
            reader.Read() ? reader.TokenType : throw new JsonReaderException("the text ends too soon");

        sealed class PointAsPair : JsonConverter
        {
            public override bool CanConvert(Type type) => type == typeof(Point) || type == typeof(Point?);

            public override void WriteJson(JsonWriter writer, object value, JsonSerializer serializer) =>
                serializer.Serialize(writer, new[] { ((Point)value).X, ((Point)value).Z });

            public override object ReadJson(JsonReader reader, Type type, object old, JsonSerializer serializer) =>
                serializer.Deserialize<double[]>(reader) is double[] pair ? new Point(pair[0], pair[1]) : (object)null;
        }

        sealed class EnumInCamelCase : JsonConverter
        {
            public override bool CanConvert(Type type) => (Nullable.GetUnderlyingType(type) ?? type).IsEnum;

            public override void WriteJson(JsonWriter writer, object value, JsonSerializer serializer) =>
                serializer.Serialize(writer, CamelCase(value.ToString()));

            public override object ReadJson(JsonReader reader, Type type, object old, JsonSerializer serializer) =>
                reader.Value is null ? null : Enum.Parse(Nullable.GetUnderlyingType(type) ?? type, reader.Value.ToString(), true);
        }
    }
}
