using System.Collections.Generic;
using System.Linq;

namespace Rtsai
{
    // What a game can ask of the opponent in a running match. A call that is refused changes nothing.
    public sealed partial class Opponent
    {
        /// <summary>Has a computer faction play another plan from its next think.</summary>
        public void SetPlan(string faction, string plan) => Command<object>(new SetPlanMessage(faction, plan));

        /// <summary>Reads the files of the plans again, and applies what has been edited.</summary>
        public void Reload() => Call(options.StartLimit, () =>
        {
            SendUpdate();
            Send(new ReloadMessage());
        });

        /// <summary>Each computer faction's plan and progress, and what its nodes did last and why.</summary>
        public IReadOnlyList<Explanation> Explain()
        {
            object rows = null;
            Call(options.TimeLimit, () => rows = Send(new ExplainMessage()));
            return Json.As<Explanation[]>(rows);
        }

        /// <summary>Sends a message that changes the opponent's state, which the next update then saves.</summary>
        T Command<T>(object message)
        {
            object value = null;
            Call(options.TimeLimit, () =>
            {
                SendUpdate();
                value = Send(message);
                savedAt = double.NegativeInfinity;
            });
            return Json.As<T>(value);
        }
    }
}
