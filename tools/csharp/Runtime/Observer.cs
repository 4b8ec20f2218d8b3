using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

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
            if (records is null) throw new RefusedException($"the game gave null for its {key}; give an empty list");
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
            // Moves are most of a line in a battle, and Mono takes longer to write them in digits than a think takes.
            readonly MemoryStream moves = new MemoryStream();

            public Changes ChangeTo(IEnumerable<T> records)
            {
                var (changed, moved) = (new List<object>(), new BinaryWriter(moves));
                moves.SetLength(0);
                var ids = new List<int>(sent.Count);
                spare.Clear();
                foreach (var record in records)
                {
                    if (!sent.TryGetValue(record.Id, out var last) || !record.SameAs(last))
                        changed.Add(last = record.Copy());
                    else if (record is Entity now && last is Entity was && (now.X != was.X || now.Z != was.Z || now.Health != was.Health))
                    {
                        (was.X, was.Z, was.Health) = (now.X, now.Z, now.Health);
                        moved.Write((long)now.Id);
                        moved.Write(now.X);
                        moved.Write(now.Z);
                        moved.Write(now.Health);
                    }
                    ids.Add(record.Id);
                    spare[record.Id] = last;
                }
                var reordered = sentIds is null || !ids.SequenceEqual(sentIds);
                (sent, spare, sentIds) = (spare, sent, ids);
                var packed = Convert.ToBase64String(moves.GetBuffer(), 0, (int)moves.Length);
                return new Changes { Changed = changed, Packed = packed, Ids = reordered ? ids : null };
            }
        }

        public static IList<T> CopyOf<T>(IList<T> list) => list is null ? null : list.Count == 0 ? Array.Empty<T>() : list.ToArray();

        public static bool Same<T>(IList<T> one, IList<T> other) =>
            (one?.Count ?? 0) == (other?.Count ?? 0) && ((one?.Count ?? 0) == 0 || one.SequenceEqual(other));
    }
}
