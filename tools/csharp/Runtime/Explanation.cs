using System;
using System.Linq;

namespace Rtsai
{
    public sealed partial class Explanation
    {
        /// <summary>The faction and its plan, and then a line for each node.</summary>
        public override string ToString() =>
            string.Join(Environment.NewLine, Nodes.Select(node => node.ToString()).Prepend($"{Faction} plays {Plan ?? "no plan"}"));
    }

    public sealed partial class NodeTrace
    {
        public override string ToString() => $"{new string(' ', 2 * Depth)}{Name} [{Status}]{(Reason == "" ? "" : ": " + Reason)}";
    }
}
