// The optional services, squads and allies, in the example's game with more added to it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Rtsai;
using Village;

static partial class Stories
{
    /// <summary>It has every service. The orders that the world lacks are only noted.</summary>
    sealed class Complete : Adapter, IGame, IResearchService, IRepairService, IPathService, IPermitService, IStoryService,
        IPlaceService, IAllyService, IWaterService, ITransportService, IAbilityService, IUpgradeService,
        IPointService, IEnemyResearchService, ICancelService
    {
        public readonly List<string> Orders = new List<string>();
        public readonly SortedSet<string> Asked = new SortedSet<string>(StringComparer.Ordinal);
        public Point Gate = new Point(20, 20);
        public bool IsNight;

        public Complete(World world) : base(world, "campaign", null) { }

        Catalogue IGame.Catalogue()
        {
            var catalogue = Catalogue();
            var bless = new Ability("bless") { Effect = Effect.Heal, Amount = 10, Range = 4, Cooldown = 5 };
            catalogue.Types.Add(new EntityType("monk", Role.Soldier) { Abilities = new[] { bless }, Repairs = true });
            catalogue.Types.Add(new EntityType("ferry", Role.Soldier) { Moves = Moves.Water, Carries = 4, CanHit = new[] { Moves.Air } });
            catalogue.Types.Add(new EntityType("castle", Role.Building) { UpgradeOf = "keep" });
            catalogue.Types.Add(new EntityType("steel", Role.Research));
            catalogue.Types.Single(type => type.Id == "keep").Makes = new[] { "peasant", "monk", "ferry", "steel" };
            return catalogue;
        }

        public IEnumerable<string> Researched(string faction) => Answer("researched", new[] { "steel" });

        public double? PathLength(string faction, Point start, Point goal) => Answer("pathLength", World.Apart((start.X, start.Z), (goal.X, goal.Z)));

        public bool Allows(string faction, string type) => Answer("allows", true);

        public IDictionary<string, object> Story() => new Dictionary<string, object> { ["night"] = IsNight };

        public IDictionary<string, Point> NamedPlaces() => new Dictionary<string, Point> { ["gate"] = Gate };

        public IEnumerable<Entity> AlliedEntities(string faction) => Answer("alliedEntities", Array.Empty<Entity>());

        public IEnumerable<string> WaterMap(string faction) => Answer("waterMap", new[] { "......", "......", "......", "~....." });

        public IEnumerable<CapturePoint> CapturePoints(string faction) => Answer("capturePoints", new[] { new CapturePoint(9, 9) { Team = 2 } });

        public IDictionary<string, double> Scores(string faction) => Answer("scores", new Dictionary<string, double> { [faction] = 3 });

        public IEnumerable<string> EnemyResearch(string faction) => Answer("enemyResearch", new[] { "steel" });

        public void CancelProduction(string faction, int building) => Note("cancel", building);

        public void Research(string faction, int building, string type) => Note("research", building, type);

        public void Repair(string faction, IReadOnlyList<int> workers, int building) => Note("repair", workers, building);

        public void BoardTransport(string faction, IReadOnlyList<int> units, int transport) => Note("board", units, transport);

        public void UnloadTransport(string faction, int transport, double x, double z) => Note("unload", transport, x, z);

        public void UseAbility(string faction, int caster, string ability, int? target, double x, double z) => Note("cast", caster, ability, target, x, z);

        public void UpgradeBuilding(string faction, int building, string type) => Note("upgrade", building, type);

        void Note(string order, params object[] arguments) => Orders.Add(order + JsonConvert.SerializeObject(arguments).Replace('"', '\''));

        T Answer<T>(string question, T answer)
        {
            Asked.Add(question);
            return answer;
        }
    }

    sealed class Campaign : IDisposable
    {
        const string Plan = @"{id: campaign, name: Campaign, think: 1, workers: 6, supplyMargin: 2, build: [barracks],
            army: [{unit: spearman, weight: 1}], waves: false, defend: true, tactics: [focus], abilities: true, transport: ferry,
            allies: {defend: true, join: true}, triggers: {dusk: [map.distance > 40, story.night == true]},
            squads: [{name: watch, units: {spearman: 2}, do: [{emit: posted}, {hold: gate}]}], nodes: [{use: script, when: since.dusk >= 0}]}";

        public readonly World World = new World();
        public readonly Complete Game;
        public readonly Opponent Ai;
        public readonly List<SquadEvent> Squads = new List<SquadEvent>();
        readonly string file = Path.Combine(Path.GetTempPath(), Guid.NewGuid() + ".yaml");

        public Campaign(Func<NodeTurn, NodeResult> script)
        {
            File.WriteAllText(file, Plan);
            Game = new Complete(World);
            Ai = new Opponent(Game, new Options { Program = bridge, InProcess = InProcess, Plans = { file }, TimeLimit = Limit });
            Ai.AddNode("script", script);
            Ai.On<SquadEvent>(Squads.Add);
        }

        public void Play(double until)
        {
            while (World.Time < until)
            {
                World.Step();
                Ai.Update();
            }
        }

        public bool HasSquadAt(string name, double x, double z) => Squads.Last(squad => squad.Name == name).Units is var units
            && units.Count > 0 && units.All(id => World.Apart(World.Things[id].At, (x, z)) < 5);

        public void Dispose()
        {
            Ai.Dispose();
            File.Delete(file);
        }
    }

    public static void ANodeThatATriggerWakesGivesEveryOptionalOrder()
    {
        using var campaign = new Campaign(turn =>
        {
            turn.Research(2, "steel");
            turn.Repair(new[] { 3, 4 }, 2);
            turn.BoardTransport(new[] { 3 }, 9);
            turn.UnloadTransport(9, 1.5, 2.5);
            turn.UseAbility(8, "bless", null, 3.5, 4.5);
            turn.UseAbility(8, "bless", 3, 3.5, 4.5);
            turn.UpgradeBuilding(2, "castle");
            turn.CancelProduction(2);
            return turn.Succeed("all given");
        });
        var triggers = new List<TriggerEvent>();
        campaign.Ai.On<TriggerEvent>(triggers.Add);
        campaign.Play(5);
        campaign.Game.IsNight = true;
        campaign.Play(6);
        Equal("dusk", triggers.Single().Name);
        Equal(
            "research[2,'steel'] repair[[3,4],2] board[[3],9] unload[9,1.5,2.5] cast[8,'bless',null,3.5,4.5] cast[8,'bless',3,3.5,4.5] upgrade[2,'castle'] cancel[2]",
            string.Join(" ", campaign.Game.Orders));
        Equal("all given", campaign.Ai.Explain()[0].Nodes.Single(node => node.Name == "script").Reason);
    }

    public static void SquadsFollowTheGamesPlacesAndItsCommands()
    {
        using var campaign = new Campaign(turn => turn.Fail("it is never night"));
        var signals = new List<SignalEvent>();
        campaign.Ai.On<SignalEvent>(signals.Add);
        campaign.Play(110);
        Equal(("west", "posted"), (signals.Single().Faction, signals.Single().Name));
        True(campaign.HasSquadAt("watch", 20, 20), "the watch is not at the gate");
        campaign.Game.Gate = new Point(30, 8);
        campaign.Ai.FormSquad("west", new { name = "guard", @do = new { hold = new Point(12, 28) } });
        campaign.Play(130);
        True(campaign.HasSquadAt("watch", 30, 8), "the watch has not followed the gate");
        True(campaign.HasSquadAt("guard", 12, 28), "the guard is not at its post");
        Equal((true, false), (campaign.Ai.DismissSquad("west", "guard"), campaign.Ai.DismissSquad("west", "guard")));
        Is<RefusedException>(Caught(() => campaign.Ai.AskAlly("west", "defend", "gait")), "did you mean 'gate'?");
        campaign.Ai.AskAlly("west", "defend", new Point(25, 30));
        campaign.Play(150);
        True(campaign.HasSquadAt("Asked to help", 25, 30), "nobody has come to help");
        Equal("alliedEntities allows capturePoints enemyResearch pathLength researched scores waterMap", string.Join(" ", campaign.Game.Asked));
    }
}
