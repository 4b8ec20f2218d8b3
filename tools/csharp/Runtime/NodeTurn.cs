using System.Collections.Generic;
using System.Linq;

namespace Rtsai
{
    /// <summary>
    /// One tick of a game's own node. What the node asks for here is done once it has returned,
    /// and the later nodes of that think know of it.
    /// </summary>
    public sealed partial class NodeTurn
    {
        readonly List<int> claims = new List<int>(), releases = new List<int>();
        readonly List<object> orders = new List<object>();
        object memory;

        internal NodeTurn(Dictionary<string, object> question)
        {
            Faction = question.Get<string>("faction");
            Slot = question.Get<string>("slot");
            Claimed = question.Get<int[]>("claimed");
            memory = question["memory"];
        }

        /// <summary>The faction whose tree it is in.</summary>
        public string Faction { get; }

        /// <summary>Tells this use of the node from its other uses in the plan.</summary>
        public string Slot { get; }

        /// <summary>The living units that this node holds.</summary>
        public IReadOnlyList<int> Claimed { get; }

        /// <summary>What it last gave to <see cref="Remember"/>, or a new <typeparamref name="T"/>.</summary>
        public T Recall<T>() where T : class, new() => Json.As<T>(memory);

        /// <summary>Keeps an object's public fields until the next tick, through saves too.</summary>
        public void Remember<T>(T kept) where T : class, new() => memory = kept;

        /// <summary>Takes units away from the opponent until they are released.</summary>
        public void Claim(IEnumerable<int> units) => claims.AddRange(units);

        /// <summary>Gives units back to the opponent.</summary>
        public void Release(IEnumerable<int> units)
        {
            var released = units.ToList();
            releases.AddRange(released);
            claims.RemoveAll(released.Contains);
        }

        public NodeResult Succeed(string reason) => Result(Status.Success, reason);

        public NodeResult Fail(string reason) => Result(Status.Failure, reason);

        /// <summary>Reports that it is still running.</summary>
        public NodeResult Wait(string reason) => Result(Status.Running, reason);

        // As it is now, since the node may go on to change its list of units.
        void Give(Dictionary<string, object> order) => orders.Add(Json.Read(Json.Write(order)));

        NodeResult Result(Status status, string reason) =>
            new NodeResult(status) { Reason = reason, Memory = memory, Claim = claims, Release = releases, Orders = orders };
    }
}
