// The C# side of csharp_bench.py: it plays a recorded match through the package, and times each think.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Newtonsoft.Json;
using Rtsai;

sealed class Recording
{
    public Catalogue Catalogue { get; set; }
    public double[] MapSize { get; set; }
    public Seat[] Factions { get; set; }
    public Think[] Thinks { get; set; }

    public sealed class Seat
    {
        public string Id { get; set; }
        public int Team { get; set; }
        public double[] Start { get; set; }
        public string Ai { get; set; }
    }

    public sealed class Think
    {
        public double Clock { get; set; }
        public Dictionary<string, double> Stock { get; set; }
        public Supply Supply { get; set; }
        public Entity[] Entities { get; set; }
        public Entity[] Enemies { get; set; }
        public ResourceNode[] Nodes { get; set; }
        public Queue<double[]> Sites { get; set; }
    }
}

/// <summary>It answers from the recording and obeys nothing, so that the game itself costs no time.</summary>
sealed class Replay : IGame, ISupplyService, IRepairService
{
    const int OwnCpuClock = 2;

    readonly Recording recording;
    readonly Faction[] factions;
    Recording.Think now;

    Replay(Recording recording)
    {
        this.recording = recording;
        factions = recording.Factions.Select(seat => new Faction(seat.Id, seat.Team, At(seat.Start)) { Ai = seat.Ai }).ToArray();
    }

    /// <summary>Prints the CPU and the elapsed seconds of each think, and then the opponent's save.</summary>
    static void Main(string[] words)
    {
        var settings = new JsonSerializerSettings { ObjectCreationHandling = ObjectCreationHandling.Replace };
        var game = new Replay(JsonConvert.DeserializeObject<Recording>(File.ReadAllText(words[1]), settings));
        using var opponent = new Opponent(game, new Options { Program = words[0] });
        opponent.Start();
        clock_getcpuclockid(opponent.ProcessId.Value, out var bridgesCpuClock);
        var times = new List<double[]>();
        foreach (var think in game.recording.Thinks)
        {
            game.now = think;
            var (cpu, watch) = (Seconds(OwnCpuClock) + Seconds(bridgesCpuClock), Stopwatch.StartNew());
            opponent.Update();
            times.Add(new[] { Seconds(OwnCpuClock) + Seconds(bridgesCpuClock) - cpu, watch.Elapsed.TotalSeconds });
        }
        Console.WriteLine(JsonConvert.SerializeObject(times));
        Console.WriteLine(opponent.Save());
    }

    [DllImport("libc")]
    static extern int clock_getcpuclockid(int process, out int clock);

    [DllImport("libc")]
    static extern int clock_gettime(int clock, [Out] long[] time);

    static double Seconds(int clock)
    {
        var time = new long[2];
        if (clock_gettime(clock, time) != 0) throw new InvalidOperationException("cannot read a CPU clock");
        return time[0] + time[1] / 1e9;
    }

    static Point At(double[] pair) => new Point(pair[0], pair[1]);

    public event Action<Hit> Damaged { add { } remove { } }

    public double Clock() => now.Clock;
    public bool Over() => false;
    public Point MapSize() => At(recording.MapSize);
    public IReadOnlyList<Faction> Factions() => factions;
    public Catalogue Catalogue() => recording.Catalogue;
    public IDictionary<string, double> Stock(string faction) => now.Stock;
    public Supply Supply(string faction) => now.Supply;
    public IEnumerable<Entity> Entities(string faction) => now.Entities;
    public IEnumerable<Entity> Enemies(string faction) => now.Enemies;
    public IEnumerable<ResourceNode> Nodes(string faction) => now.Nodes;
    public Point? FindSite(string faction, string type, IReadOnlyList<Point> spots) => now.Sites.Dequeue() is double[] site ? At(site) : (Point?)null;
    public void Train(string faction, int building, string type, int count) { }
    public void Place(string faction, int worker, string type, double x, double z) { }
    public void Assist(string faction, IReadOnlyList<int> workers, int site) { }
    public void Repair(string faction, IReadOnlyList<int> workers, int building) { }
    public void Gather(string faction, IReadOnlyList<int> workers, int node) { }
    public void Move(string faction, IReadOnlyList<int> units, double x, double z) { }
    public void Attack(string faction, IReadOnlyList<int> units, int target) { }
    public void AttackMove(string faction, IReadOnlyList<int> units, double x, double z) { }
}
