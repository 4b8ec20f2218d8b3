using System.Collections.Generic;
using System.Linq;

namespace Rtsai
{
    // What a game can ask of the opponent in a running match. A call that is refused changes nothing.
    public sealed partial class Opponent
    {
        /// <summary>Has a computer faction play another plan from its next think.</summary>
        public void SetPlan(string faction, string plan) => Command<object>(new SetPlanMessage(faction, plan));

        /// <summary>Gives a faction a squad, in place of any of that name which the game has formed.</summary>
        /// <param name="squad">An entry of a plan's <c>squads</c>, as an anonymous object or a dictionary.</param>
        public void FormSquad(string faction, object squad, IEnumerable<int> members = null) =>
            Command<object>(new FormSquadMessage(faction, squad) { Members = members?.ToList() });

        /// <summary>Frees the units of the squads of this name. Returns false if there is none.</summary>
        public bool DismissSquad(string faction, string name) => Command<bool>(new DismissSquadMessage(faction, name));

        /// <summary>Has a faction's free soldiers <c>attack</c> or <c>defend</c> a place, for this long at most.</summary>
        /// <param name="place">A place's name, or a <see cref="Point"/>.</param>
        public void AskAlly(string faction, string action, object place, double seconds = 120) =>
            Command<object>(new AskAllyMessage(faction, action, place) { Seconds = seconds });

        /// <summary>Reads the files and the texts of the plans again, and applies what has been edited.</summary>
        public void Reload() => Call(options.StartLimit, () =>
        {
            SendUpdate();
            Send(new ReloadMessage { Plans = Sources(options.Plans, options.PlanTexts) });
        });

        /// <summary>A short hash of the opponent's state. Peers in lockstep that ask on the same frame get the same one.</summary>
        public string Checksum()
        {
            object checksum = null;
            Call(options.TimeLimit, () =>
            {
                SendUpdate();
                checksum = Send(new ChecksumMessage());
            });
            return (string)checksum;
        }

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
