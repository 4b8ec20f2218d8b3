using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using Newtonsoft.Json;

namespace Rtsai
{
    /// <summary>A record that is sent again only when it has changed.</summary>
    interface ITracked<T>
    {
        /// <summary>The game may change its own record later.</summary>
        T Copy();

        /// <summary>For an entity, this leaves out the position and the health.</summary>
        bool SameAs(T other);
    }

    interface IListed<T> : ITracked<T>
    {
        int Id { get; }

        double X { get; }

        double Z { get; }
    }

    /// <summary>Remembers what the bridge has of one faction's lists, and gives only what has changed.</summary>
    sealed class Observer
    {
        readonly Dictionary<string, object> lists = new Dictionary<string, object>();
        readonly Action<string> warn;

        public Observer(Action<string> warn) => this.warn = warn;

        public object Changes<T>(string key, IEnumerable<T> records) where T : IListed<T>
        {
            if (!lists.TryGetValue(key, out var list)) lists[key] = list = new SentList<T>();
            return ((SentList<T>)list).ChangeTo(records.Where(IsSomewhere));

            bool IsSomewhere(T record)
            {
                if (IsFinite(record.X + record.Z + (record is Entity entity ? entity.Health : 0))) return true;
                warn($"the game's {key} have a position or a health that is NaN or infinite; it is ignored");
                return false;
            }
        }

        public static bool IsFinite(double number) => !double.IsNaN(number) && !double.IsInfinity(number);

        sealed class SentList<T> where T : IListed<T>
        {
            Dictionary<int, T> sent = new Dictionary<int, T>(), spare = new Dictionary<int, T>();
            List<int> sentIds;

            public Changes ChangeTo(IEnumerable<T> records)
            {
                var (changed, moved) = (new List<object>(), new MovedEntities());
                var ids = new List<int>(sent.Count);
                spare.Clear();
                foreach (var record in records)
                {
                    if (!sent.TryGetValue(record.Id, out var last) || !record.SameAs(last))
                        changed.Add(last = record.Copy());
                    else if (record is Entity now && last is Entity was && (now.X != was.X || now.Z != was.Z || now.Health != was.Health))
                    {
                        (was.X, was.Z, was.Health) = (now.X, now.Z, now.Health);
                        moved.Add(was);
                    }
                    ids.Add(record.Id);
                    spare[record.Id] = last;
                }
                var reordered = sentIds is null || !ids.SequenceEqual(sentIds);
                (sent, spare, sentIds) = (spare, sent, ids);
                return new Changes { Changed = changed, Moved = moved, Ids = reordered ? ids : null };
            }
        }

        /// <summary>Written as rows of <c>[id, x, z, health]</c>, which are most of a line in a battle.</summary>
        [JsonConverter(typeof(Rows))]
        sealed class MovedEntities : List<Entity> { }

        sealed class Rows : JsonConverter
        {
            public override bool CanConvert(Type type) => type == typeof(MovedEntities);

            public override void WriteJson(JsonWriter writer, object value, JsonSerializer serializer)
            {
                var rows = new StringBuilder("[");
                foreach (var entity in (MovedEntities)value)
                {
                    rows.Append(rows.Length > 1 ? ",[" : "[").Append(entity.Id.ToString(CultureInfo.InvariantCulture));
                    rows.Append(',').Append(Exact(entity.X)).Append(',').Append(Exact(entity.Z));
                    rows.Append(',').Append(Exact(entity.Health)).Append(']');
                }
                writer.WriteRawValue(rows.Append(']').ToString());
            }

            static string Exact(double number) => number == 1 ? "1" : number.ToString("G17", CultureInfo.InvariantCulture);

            public override object ReadJson(JsonReader reader, Type type, object old, JsonSerializer serializer) =>
                throw new NotSupportedException();
        }

        public static IList<T> CopyOf<T>(IList<T> list) => list is null ? null : list.Count == 0 ? Array.Empty<T>() : list.ToArray();

        public static bool Same<T>(IList<T> one, IList<T> other) =>
            (one?.Count ?? 0) == (other?.Count ?? 0) && ((one?.Count ?? 0) == 0 || one.SequenceEqual(other));
    }
}
