// What the package must do. test_package.py runs each public method as a story. They play the example's game.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading;
using Rtsai;
using Village;

static partial class Stories
{
    static readonly TimeSpan Limit = TimeSpan.FromSeconds(3);
    static string bridge;

    static void Main(string[] words)
    {
        // A player's machine may write one and a half as 1,5 and the capital of i with a dot.
        CultureInfo.CurrentCulture = new CultureInfo("tr-TR");
        bridge = words[0];
        foreach (var name in words.Skip(1)) typeof(Stories).GetMethod(name, BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic).Invoke(null, null);
    }

    /// <summary>The example's adapter, with a way to spoil its answers.</summary>
    sealed class Spoilable : Adapter, IGame, IStoryService
    {
        public Func<List<Entity>, IEnumerable<Entity>> Spoil = entities => entities;
        public string Saga = "";

        public Spoilable(World world) : base(world, "legion", "militia") { }

        IEnumerable<Entity> IGame.Entities(string faction) => Spoil(Entities(faction).ToList());

        public IDictionary<string, object> Story() => new Dictionary<string, object> { ["saga"] = Saga };
    }

    sealed class Match : IDisposable
    {
        public readonly World World = new World();
        public readonly Spoilable Game;
        public readonly List<WaveEvent> Waves = new List<WaveEvent>();
        public readonly List<string> Warnings = new List<string>();
        public Func<NodeTurn, NodeResult> Taunt = turn => turn.Fail("silent");
        public Opponent Ai;

        sealed class Settings
        {
            public string Line { get; set; }
        }

        public Match()
        {
            Game = new Spoilable(World);
            NewOpponent();
        }

        public void NewOpponent()
        {
            Ai?.Dispose();
            Ai = new Opponent(Game, new Options { Program = bridge, InProcess = InProcess, Plans = { "plans" }, TimeLimit = Limit });
            Ai.On<WaveEvent>(Waves.Add);
            Ai.Warning += Warnings.Add;
            Ai.AddNode<Settings>("taunt", (turn, _) => Taunt(turn));
        }

        public string State => string.Join(" ", World.Things.Values.Select(thing => (thing.Id, thing.At, thing.Hp, thing.Job)));

        /// <summary>Returns the exceptions of each frame, as a game that logs them and plays on would see them.</summary>
        public List<Exception> Play(double until)
        {
            var errors = new List<Exception>();
            while (World.Time < until && !Game.Over())
            {
                World.Step();
                if (Caught(Ai.Update) is Exception error) errors.Add(error);
            }
            return errors;
        }

        public void PlayWell(double until) => Equal("", string.Join("\n", Play(until)));

        public void Dispose() => Ai.Dispose();
    }

    public static void AKilledBridgeIsOneExceptionAndTheMatchGoesOn() => Lose("-KILL", "the bridge has ended", 0);

    public static void AStoppedBridgeIsOneExceptionInTimeAndTheMatchGoesOn() => Lose("-STOP", "did not answer within 3 s", 0);

    public static void AStoppedBridgeWhosePipeIsFullBlocksNoLonger() => Lose("-STOP", "did not answer within 3 s", 500_000);

    static void Lose(string signal, string cause, int letters)
    {
        using var match = new Match();
        match.PlayWell(75);  // The east's first wave has left, and there has been a save since.
        var process = match.Ai.ProcessId.Value;
        Process.Start("kill", $"{signal} {process}").WaitForExit();
        match.Game.Saga = new string('a', letters);
        var watch = Stopwatch.StartNew();
        var errors = match.Play(80);
        Console.WriteLine($"{signal}: {watch.ElapsedMilliseconds} ms");
        True(watch.Elapsed < Limit + TimeSpan.FromSeconds(1), $"it took {watch.Elapsed}");
        Is<BridgeLostException>(errors.Single(), cause);
        Is<BridgeLostException>(Caught(() => match.Ai.Save()), "call Recover() or Load()");
        Ends(process);

        match.Game.Saga = "";
        match.Ai.Recover();
        match.PlayWell(600);
        True(match.World.HasLost(1), "the legion has not won");
        Equal(1, match.Waves.Count(wave => wave.Faction == "east" && wave.Wave == 1));
        Equal(2, match.World.Of(0).Count(thing => thing.Kind.Name == "barracks"));
    }

    public static void ANewBridgeGoesOnFromASaveAsTheOldOneWould()
    {
        using Match unbroken = new Match(), resumed = new Match();
        unbroken.PlayWell(80);
        resumed.PlayWell(80);
        var save = resumed.Ai.Save();
        var process = resumed.Ai.ProcessId;
        resumed.NewOpponent();
        if (!InProcess) Ends(process.Value);
        Is<RefusedException>(Caught(() => resumed.Ai.Load(save.Substring(0, 99))), "the save is damaged");
        Is<RefusedException>(Caught(() => resumed.Ai.Load(save.Replace("legion", "region"))), "the save is damaged");
        resumed.Ai.Load(save);
        unbroken.PlayWell(125);
        resumed.PlayWell(125);
        Equal(unbroken.State, resumed.State);
    }

    public static void AFaultOfTheGamesCostsOnlyThatThink()
    {
        using var match = new Match();
        match.PlayWell(5);
        match.Game.Spoil = _ => throw new DivideByZeroException("in the adapter");
        Is<DivideByZeroException>(match.Play(6).Single(), "in the adapter");
        match.Game.Spoil = entities => entities.Append(entities[0]);
        Is<RefusedException>(match.Play(7).Single(), "is listed twice");
        match.Game.Spoil = entities => { match.Ai.Save(); return entities; };
        Is<InvalidOperationException>(match.Play(8).Single(), "cannot call the opponent");
        match.Game.Spoil = _ => null;
        Is<RefusedException>(match.Play(9).Single(), "the game gave null for its entities");
        match.Game.Spoil = entities => entities.Append(new Entity(999, "peasant", "west", double.NaN, 0));
        match.PlayWell(12);
        True(match.Warnings.Single().Contains("NaN"), match.Warnings[0]);
        match.Game.Spoil = entities => entities;
        match.PlayWell(600);
        True(match.World.HasLost(1), "the legion has not won");
    }

    public static void AClockThatGoesBackIsRefusedOnceASecond()
    {
        using var match = new Match();
        match.PlayWell(20);
        match.World.Time = 10;
        var errors = match.Play(12);
        Equal(2, errors.Count);
        Is<RefusedException>(errors[0], "the clock went back");
    }

    public static void HooksEventsAndCommandsAreTyped()
    {
        using var match = new Match();
        var (vetoes, saves) = (new List<VetoEvent>(), new List<string>());
        match.Ai.Hook<BuildHook>(build => new Ruling { Cancel = build.Faction == "east" && build.Type == "barracks" });
        match.Ai.Hook<AttackHook>(attack => new Ruling { X = 20.5, Z = attack.Wave });
        match.Ai.Hook<DefendHook>(_ => null);
        match.Ai.On<VetoEvent>(vetoes.Add);
        match.Ai.On<WaveEvent>(_ => saves.Add(match.Ai.Save()));
        match.PlayWell(102);
        Equal("ai.build barracks", $"{vetoes[0].Hook} {vetoes[0].Payload["type"]}");
        Equal(("west", 20.5, 1.0), match.Waves.Select(wave => (wave.Faction, wave.Target.X, wave.Target.Z)).Single());
        Equal(1, saves.Count);

        Is<RefusedException>(Caught(() => match.Ai.SetPlan("east", "leigon")), "unknown plan 'leigon'");
        match.Ai.SetPlan("east", "legion");
        match.Ai.Reload();
        var rows = match.Ai.Explain();
        Equal("legion legion", string.Join(" ", rows.Select(row => row.Plan)));
        True(rows[0].ToString().StartsWith("west plays legion") && rows[0].ToString().Contains("  taunt ["), rows[0].ToString());
        Is<InvalidOperationException>(Caught(() => match.Ai.On<SkipEvent>(_ => { })), "before the start");
    }

    static Exception Starting(Options options)
    {
        using var opponent = new Opponent(new Adapter(new World(), "militia", null), options);
        var error = Caught(opponent.Update);
        Equal(null, Caught(opponent.Update));
        return error;
    }

    public static void ABridgeThatCannotStartSaysWhy()
    {
        Is<BridgeLostException>(Starting(new Options { Program = "./no such bridge" }), "cannot start the bridge './no such bridge'");
        Is<BridgeLostException>(Starting(new Options { Program = "/bin/echo" }), "the bridge ");
        Is<RefusedException>(Starting(new Options { Program = bridge, Plans = { "plans" } }), "legion.yaml:13");
        Is<BridgeLostException>(Starting(new Options { Program = bridge, Report = "a \"b\" $c/d.html" }), "there is no folder a \"b\" $c");
    }

    static void WaitToBeKilled()
    {
        var match = new Match();
        match.PlayWell(1);
        Console.WriteLine(match.Ai.ProcessId);
        Thread.Sleep(TimeSpan.FromMinutes(1));
    }

    static Exception Caught(Action action)
    {
        try
        {
            action();
            return null;
        }
        catch (Exception error)
        {
            return error;
        }
    }

    static void Ends(int process) =>
        True(SpinWait.SpinUntil(() => !System.IO.Directory.Exists($"/proc/{process}"), Limit), "the bridge is still there");

    static void Is<T>(Exception error, string cause) => True(error is T && error.Message.Contains(cause), $"not {typeof(T)} with '{cause}': {error}");

    static void Equal<T>(T expected, T found) => True(Equals(expected, found), $"expected {expected}, found {found}");

    static void True(bool holds, string otherwise)
    {
        if (!holds) throw new Exception(otherwise);
    }
}
