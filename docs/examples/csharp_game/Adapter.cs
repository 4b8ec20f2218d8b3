// The game in the opponent's words. It translates, and decides nothing.
using System;
using System.Collections.Generic;
using System.Linq;
using Rtsai;

namespace Village
{
    public class Adapter : IGame, ISupplyService, IFogService
    {
        public static readonly string[] Sides = { "west", "east" };
        static readonly Order[] OrderOfJob = { Order.Idle, Order.Gather, Order.Build, Order.Attack, Order.Move, Order.AttackMove };

        readonly World world;
        readonly Faction[] factions;

        public Adapter(World world, params string[] plans)
        {
            this.world = world;
            factions = Sides.Select((id, side) => new Faction(id, side, At(World.Homes[side])) { Ai = plans[side] }).ToArray();
            world.Blow += (by, to) => Damaged?.Invoke(new Hit(Sides[to.Side], to.Id, to.Kind.Name, by.Id, to.At.X, to.At.Y, world.Time));
        }

        public event Action<Hit> Damaged;

        // The match.

        public double Clock() => world.Time;

        public bool Over() => world.HasLost(0) || world.HasLost(1);

        public Point MapSize() => new Point(World.Width, World.Height);

        public IReadOnlyList<Faction> Factions()
        {
            foreach (var faction in factions) faction.Defeated = world.HasLost(faction.Team);
            return factions;
        }

        public Catalogue Catalogue() => new Catalogue(new[] { "gold" }, World.Kinds.Values.Select(Describe).ToList(), World.Sight);

        // What a player sees.

        public IDictionary<string, double> Stock(string faction) => new Dictionary<string, double> { ["gold"] = world.Gold[Side(faction)] };

        public Supply Supply(string faction) => new Supply(world.People(Side(faction)), world.Beds(Side(faction)), World.MostBeds);

        public IEnumerable<Entity> Entities(string faction) => world.Of(Side(faction)).Select(AsItsOwnerSeesIt);

        public IEnumerable<Entity> Enemies(string faction) =>
            world.Of(1 - Side(faction)).Where(thing => world.Sees(Side(faction), thing.At)).Select(AsAnyoneSeesIt);

        public IEnumerable<bool> InSight(string faction, IReadOnlyList<Point> points) =>
            points.Select(point => world.Sees(Side(faction), (point.X, point.Z)));

        public IEnumerable<ResourceNode> Nodes(string faction) =>
            World.Mines.Select((mine, id) => new ResourceNode(id, "gold", mine.X, mine.Y, amount: 1e6));

        // Buildings stand only on plots, so the answer is the free plot that is nearest to the best spot.
        public Point? FindSite(string faction, string type, IReadOnlyList<Point> spots) => spots.Take(1)
            .SelectMany(spot => world.FreePlots(Side(faction)).OrderBy(plot => World.Apart(plot, (spot.X, spot.Z))))
            .Select(plot => (Point?)At(plot))
            .FirstOrDefault();

        // What a player can order.

        public void Train(string faction, int building, string type, int count)
        {
            while (count-- > 0) world.Train(Side(faction), building, type);
        }

        public void Place(string faction, int worker, string type, double x, double z) => world.Found(Side(faction), worker, type, (x, z));

        public void Assist(string faction, IReadOnlyList<int> workers, int site) => world.Command(Side(faction), workers, Job.Build, site);

        public void Gather(string faction, IReadOnlyList<int> workers, int node) => world.Command(Side(faction), workers, Job.Mine, node);

        public void Attack(string faction, IReadOnlyList<int> units, int target) => world.Command(Side(faction), units, Job.Attack, target);

        public void Move(string faction, IReadOnlyList<int> units, double x, double z) =>
            world.Command(Side(faction), units, Job.Walk, goal: (x, z));

        public void AttackMove(string faction, IReadOnlyList<int> units, double x, double z) =>
            world.Command(Side(faction), units, Job.Raid, goal: (x, z));

        static int Side(string faction) => Array.IndexOf(Sides, faction);

        static Point At((double X, double Y) place) => new Point(place.X, place.Y);

        static EntityType Describe(Kind kind)
        {
            var role = kind.IsBuilding ? Role.Building : kind.Name == "peasant" ? Role.Worker : Role.Soldier;
            var type = new EntityType(kind.Name, role) { Makes = kind.Makes, Seconds = kind.Seconds, Hp = kind.Hp, Dps = kind.Dps };
            type.Cost["gold"] = kind.Price;
            if (kind.IsBuilding) (type.Size, type.Queue, type.Provides) = (World.PlotSize, World.QueueLength, kind.Beds);
            else (type.Speed, type.Supply) = (World.Speed, 1);
            if (role == Role.Worker) type.Gathers = new[] { "gold" };
            return type;
        }

        static Entity AsAnyoneSeesIt(Thing thing) => new Entity(thing.Id, thing.Kind.Name, Sides[thing.Side], thing.At.X, thing.At.Y)
        {
            Health = thing.Hp / thing.Kind.Hp,
            Progress = thing.Built,
        };

        static Entity AsItsOwnerSeesIt(Thing thing)
        {
            var entity = AsAnyoneSeesIt(thing);
            entity.Order = OrderOfJob[(int)thing.Job];
            if (thing.Job == Job.Mine || thing.Job == Job.Build || thing.Job == Job.Attack) entity.Target = thing.Target;
            if (thing.Job == Job.Mine) entity.Item = "gold";
            if (thing.Queued > 0) entity.Queue = Enumerable.Repeat(thing.Kind.Makes[0], thing.Queued).ToArray();
            return entity;
        }
    }
}
