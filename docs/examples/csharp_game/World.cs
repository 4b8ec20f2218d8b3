// The rules of a tiny RTS, in which buildings stand only on fixed plots. It knows nothing of rtsai.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Village
{
    public sealed class Kind
    {
        public string Name;
        public string[] Makes = { };
        public double Price, Seconds, Hp, Dps;
        public int Beds;

        public bool IsBuilding => Dps == 0;
    }

    public enum Job { Idle, Mine, Build, Attack, Walk, Raid }

    public sealed class Thing
    {
        public int Id, Side, Target, Queued;
        public Kind Kind;
        public (double X, double Y) At, Goal;
        public double Hp, Built, Work;
        public Job Job;
    }

    public sealed class World
    {
        public const double Width = 60, Height = 40, Sight = 8, Speed = 3, PlotSize = 3;
        public const int QueueLength = 2, MostBeds = 40;
        const double Frame = 0.25, Reach = 2, MinedASecond = 2;

        public static readonly Dictionary<string, Kind> Kinds = new[]
        {
            new Kind { Name = "keep", Makes = new[] { "peasant" }, Price = 400, Seconds = 60, Hp = 500, Beds = 6 },
            new Kind { Name = "hut", Price = 30, Seconds = 8, Hp = 100, Beds = 5 },
            new Kind { Name = "barracks", Makes = new[] { "spearman" }, Price = 100, Seconds = 15, Hp = 300 },
            new Kind { Name = "peasant", Makes = new[] { "hut", "barracks" }, Price = 40, Seconds = 6, Hp = 30, Dps = 1 },
            new Kind { Name = "spearman", Price = 60, Seconds = 10, Hp = 80, Dps = 8 },
        }.ToDictionary(kind => kind.Name);

        public static readonly (double X, double Y)[] Homes = { (10, 10), (50, 30) };

        /// <summary>They never run dry, and they have the first ids.</summary>
        public static readonly (double X, double Y)[] Mines = { (3, 10), (57, 30) };

        public readonly SortedDictionary<int, Thing> Things = new SortedDictionary<int, Thing>();
        public readonly double[] Gold = { 100, 100 };
        public double Time;
        int nextId = Mines.Length;

        public World()
        {
            for (var side = 0; side < 2; side++)
                foreach (var name in new[] { "keep", "peasant", "peasant" })
                    Add(Kinds[name], side, Homes[side], 1);
        }

        /// <summary>The attacker and the victim.</summary>
        public event Action<Thing, Thing> Blow;

        public static double Apart((double X, double Y) a, (double X, double Y) b) =>
            Math.Sqrt((a.X - b.X) * (a.X - b.X) + (a.Y - b.Y) * (a.Y - b.Y));

        public IEnumerable<Thing> Of(int side) => Things.Values.Where(thing => thing.Side == side);

        public bool HasLost(int side) => !Of(side).Any(thing => thing.Kind.Name == "keep");

        public bool Sees(int side, (double, double) at) => Of(side).Any(thing => Apart(thing.At, at) <= Sight);

        public int Beds(int side) => Math.Min(MostBeds, Of(side).Where(t => t.Built == 1).Sum(t => t.Kind.Beds));

        public int People(int side) => Of(side).Sum(thing => thing.Kind.IsBuilding ? thing.Queued : 1);

        public IEnumerable<(double X, double Y)> FreePlots(int side) =>
            from column in new[] { -1, 0, 1, 2 }
            from row in new[] { -1, 0, 1 }
            let plot = (Homes[side].X + 3.7 * column * (1 - 2 * side), Homes[side].Y + 3.7 * row)
            where !Things.Values.Any(thing => thing.Kind.IsBuilding && Apart(thing.At, plot) < 1)
            select plot;

        // What a player can do. An order that breaks the rules does nothing.

        public void Train(int side, int building, string name)
        {
            if (!(Maker(side, building, name) is Thing maker) || !maker.Kind.IsBuilding) return;
            if (maker.Queued == QueueLength || People(side) >= Beds(side)) return;
            maker.Queued++;
            Gold[side] -= Kinds[name].Price;
        }

        public void Found(int side, int peasant, string name, (double, double) plot)
        {
            if (!(Maker(side, peasant, name) is Thing maker) || maker.Kind.IsBuilding || !FreePlots(side).Contains(plot)) return;
            (maker.Job, maker.Target) = (Job.Build, Add(Kinds[name], side, plot, 0).Id);
            Gold[side] -= Kinds[name].Price;
        }

        public void Command(int side, IEnumerable<int> units, Job job, int target = 0, (double, double) goal = default)
        {
            Things.TryGetValue(target, out var other);
            foreach (var unit in Of(side).Where(thing => !thing.Kind.IsBuilding && units.Contains(thing.Id)))
            {
                var works = unit.Kind.Name == "peasant";
                var legal = job switch
                {
                    Job.Mine => works && target >= 0 && target < Mines.Length,
                    Job.Build => works && other?.Side == side,
                    Job.Attack => other?.Side == 1 - side,
                    _ => true,
                };
                if (legal) (unit.Job, unit.Target, unit.Goal) = (job, target, goal);
            }
        }

        // What happens on each frame.

        public void Step()
        {
            Time += Frame;
            foreach (var thing in Things.Values.ToList())
                if (thing.Queued > 0) Produce(thing);
                else if (!thing.Kind.IsBuilding && !GoesOn(thing)) thing.Job = Job.Idle;
            foreach (var dead in Things.Values.Where(thing => thing.Hp <= 0).ToList()) Things.Remove(dead.Id);
        }

        Thing Maker(int side, int id, string name) =>
            Of(side).FirstOrDefault(t => t.Id == id && t.Built == 1 && t.Kind.Makes.Contains(name) && Kinds[name].Price <= Gold[side]);

        Thing Add(Kind kind, int side, (double, double) at, double built)
        {
            var thing = new Thing { Id = nextId++, Kind = kind, Side = side, At = at, Hp = kind.Hp, Built = built };
            return Things[thing.Id] = thing;
        }

        void Produce(Thing building)
        {
            var kind = Kinds[building.Kind.Makes[0]];
            if ((building.Work += Frame) < kind.Seconds) return;
            Add(kind, building.Side, building.At, 1);
            (building.Queued, building.Work) = (building.Queued - 1, 0);
        }

        /// <summary>Carries a unit's job on, and says whether there is more to do.</summary>
        bool GoesOn(Thing unit)
        {
            Things.TryGetValue(unit.Target, out var target);
            var looks = unit.Job == Job.Raid || (unit.Job == Job.Idle && unit.Kind.Name == "spearman");
            var foes = looks ? Of(1 - unit.Side).Where(foe => Apart(foe.At, unit.At) <= Sight) : Enumerable.Empty<Thing>();
            if (foes.OrderBy(foe => Apart(foe.At, unit.At)).FirstOrDefault() is Thing nearest) return Fights(unit, nearest);
            switch (unit.Job)
            {
                case Job.Attack:
                    return target != null && Sees(unit.Side, target.At) && Fights(unit, target);
                case Job.Mine:
                    if (Reaches(unit, Mines[unit.Target], Reach)) Gold[unit.Side] += MinedASecond * Frame;
                    return true;
                case Job.Build when target?.Built < 1:
                    if (Reaches(unit, target.At, Reach)) target.Built = Math.Min(1, target.Built + Frame / target.Kind.Seconds);
                    return true;
                default:
                    return (unit.Job == Job.Walk || unit.Job == Job.Raid) && !Reaches(unit, unit.Goal, 0.1);
            }
        }

        bool Fights(Thing unit, Thing foe)
        {
            if (!Reaches(unit, foe.At, Reach)) return true;
            foe.Hp -= unit.Kind.Dps * Frame;
            Blow?.Invoke(unit, foe);
            return true;
        }

        /// <summary>Whether it is within reach of the goal. If not, it takes a step.</summary>
        static bool Reaches(Thing unit, (double X, double Y) goal, double reach)
        {
            var gap = Apart(unit.At, goal);
            if (gap <= reach) return true;
            var share = Math.Min(1, Speed * Frame / gap);
            unit.At = (unit.At.X + (goal.X - unit.At.X) * share, unit.At.Y + (goal.Y - unit.At.Y) * share);
            return false;
        }
    }
}
