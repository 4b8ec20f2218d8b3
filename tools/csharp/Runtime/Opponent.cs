using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Rtsai
{
    /// <summary>
    /// Plays every computer faction of one match. Call <see cref="Update"/> on each frame, and dispose of it at the end.
    /// Use it from one thread. It calls the game only on that thread, and only from within its own methods.
    /// </summary>
    public sealed partial class Opponent : IDisposable
    {
        const double Rounding = 1e-6;  // A clock that adds up frames may fall this short of a time that it has reached.
        const double RetrySeconds = 1;
        const int MostHits = 2000;  // So many fit in a line with room to spare.

        readonly IGame game;
        readonly Options options;
        readonly Handlers handlers = new Handlers();
        readonly List<Hit> hits = new List<Hit>();
        readonly Queue<Action> news = new Queue<Action>();
        readonly HashSet<string> warned = new HashSet<string>();
        Session session;
        List<Faction> seats;
        double nextThink, lastClock, savedAt = double.NegativeInfinity;
        bool begun, over, failing, seatsInDoubt, busy, disposed;

        public Opponent(IGame game, Options options = null)
        {
            this.game = game ?? throw new ArgumentNullException(nameof(game));
            this.options = options ?? new Options();
            game.Damaged += Record;
        }

        /// <summary>Tells of a plan that cannot work as written, or of a slip in what the game has said.</summary>
        public event Action<string> Warning;

        /// <summary>False before the start, and after a <see cref="BridgeLostException"/>.</summary>
        public bool IsRunning => session != null;

        /// <summary>The id of the bridge's process, while it is running in one of its own.</summary>
        public int? ProcessId => (session?.Bridge as BridgeProcess)?.Id;

        /// <summary>The latest save that was made or loaded, or null.</summary>
        public string LastSave { get; private set; }

        /// <summary>Calls the listener with each such event, once the think is over. Add it before the start.</summary>
        public void On<T>(Action<T> listener) where T : OpponentEvent, new() => BeforeStart().AddListener(listener);

        /// <summary>Asks the hook just before each such action. It returns null to go ahead. Add it before the start.</summary>
        public void Hook<T>(Func<T, Ruling> hook) where T : OpponentHook, new() => BeforeStart().AddHook(hook);

        /// <summary>Adds a node that plans can <c>use</c>. Add it before the start.</summary>
        public void AddNode(string name, Func<NodeTurn, NodeResult> act) => AddNode<NoSettings>(name, (turn, _) => act(turn));

        /// <summary>The same, with the public fields and properties of a class as the keys of its <c>with</c>.</summary>
        public void AddNode<TSettings>(string name, Func<NodeTurn, TSettings, NodeResult> act) where TSettings : new() =>
            BeforeStart().AddNode(name, act);

        /// <summary>Starts the bridge, which can take a second. The first other call does so if this one has not.</summary>
        public void Start() => Call(options.StartLimit, () => { });

        /// <summary>Lets each faction think whose time has come. On most frames it sends nothing.</summary>
        public void Update()
        {
            if (!begun) Start();
            if (session is null || busy || !IsDue()) return;
            Call(options.TimeLimit, () =>
            {
                SendUpdate();
                if (!over && options.AutosaveSeconds > 0 && lastClock >= savedAt + options.AutosaveSeconds) SendSave();
            });
        }

        /// <summary>The opponent's state as text, to keep with the game's own save.</summary>
        public string Save()
        {
            var save = "";
            Call(options.TimeLimit, () =>
            {
                SendUpdate();
                save = SendSave();
            });
            return save;
        }

        /// <summary>Loads a save, once the game has restored its own world. It starts a new bridge if need be.</summary>
        public void Load(string save)
        {
            object data;
            try
            {
                data = Json.Read(save ?? throw new ArgumentNullException(nameof(save)));
            }
            catch (JsonException error)
            {
                throw new RefusedException($"the save is damaged: {error.Message}", error);
            }
            Call(options.StartLimit, restart: true, work: () =>
            {
                var (clock, now) = (game.Clock(), Seats());
                Send(new LoadMessage(data, clock) { Factions = now });
                hits.Clear();
                (LastSave, savedAt, lastClock, seats, over) = (save, clock, clock, now, false);
            });
        }

        /// <summary>Goes on from <see cref="LastSave"/> in the world as it is now, with a new bridge if need be.</summary>
        public void Recover()
        {
            if (LastSave is null) Call(options.StartLimit, () => { }, restart: true);
            else Load(LastSave);
        }

        /// <summary>Ends the bridge, which then writes the report if there is one.</summary>
        public void Dispose()
        {
            disposed = true;
            game.Damaged -= Record;
            session?.Bridge.Stop(options.Report is null ? options.TimeLimit : options.StartLimit);
            session = null;
        }

        bool IsDue()
        {
            var clock = game.Clock();
            if (clock + Rounding >= nextThink || clock < lastClock) return !over;
            return !failing && (!AreAsSent(game.Factions()) || game.Over() != over || hits.Count >= MostHits);
        }

        bool AreAsSent(IReadOnlyList<Faction> now)
        {
            var same = now.Count == seats.Count;
            for (var seat = 0; same && seat < now.Count; seat++) same = ((ITracked<Faction>)now[seat]).SameAs(seats[seat]);
            return same;
        }

        void SendUpdate()
        {
            var (clock, now) = (game.Clock(), Seats());
            var update = new UpdateMessage(clock) { Hits = hits.ToArray(), Over = game.Over() };
            if (seatsInDoubt || !AreAsSent(now)) update.Factions = now;
            hits.Clear();
            // If it fails, it is tried again in a while and not on every frame.
            (lastClock, nextThink, failing, seatsInDoubt) = (clock, clock + RetrySeconds, true, true);
            Services.AddTo(update, game);
            if (update.Over && !over && options.Report != null) session.Bridge.Allow(options.StartLimit);
            Send(update);
            (seats, over, seatsInDoubt) = (now, update.Over, false);
        }

        string SendSave()
        {
            (LastSave, savedAt) = (Json.Write(Send(new SaveMessage())), lastClock);
            return LastSave;
        }

        object Send(object message)
        {
            var done = session.Send(message);
            (nextThink, failing) = (done.Get<double?>("nextThink") ?? double.PositiveInfinity, false);
            foreach (string warning in (List<object>)done["warnings"]) Warn(warning);
            foreach (Fields payload in (List<object>)done["events"]) news.Enqueue(() => handlers.Tell(payload));
            return done.Get<object>("value");
        }

        /// <summary>Does some work with the bridge within a time limit, and then tells the listeners.</summary>
        void Call(TimeSpan limit, Action work, bool restart = false)
        {
            if (disposed) throw new ObjectDisposedException(nameof(Opponent));
            if (busy) throw new InvalidOperationException("a hook, a node or the game's adapter cannot call the opponent; a listener can");
            if (session is null && begun && !restart) throw new BridgeLostException("the bridge is not running; call Recover() or Load()");
            busy = true;
            try
            {
                if (session is null) Connect(options.InProcess, Flags().ToList());
                session.Bridge.Allow(limit);
                work();
            }
            catch (BridgeLostException)
            {
                session = null;
                throw;
            }
            finally
            {
                busy = false;
            }
            while (news.Count > 0) news.Dequeue()();
        }

        void Connect(bool inProcess, IList<string> flags)
        {
            begun = true;
            if (inProcess && flags.Count > 0) throw new RefusedException("Options.Report and CatalogueFile need the bridge's own process; turn InProcess off");
            var hello = new HelloMessage(game.Catalogue(), game.MapSize(), seats = Seats())
            {
                Capabilities = Services.CapabilitiesOf(game).Append("changes").ToList(),
                Plans = Sources(options.Plans, options.PlanTexts),
                Mods = Sources(options.Mods, options.ModTexts),
                Difficulty = options.Difficulty,
                Seed = options.Seed,
                Terrain = options.Terrain,
            };
            handlers.ListIn(hello);
            Services.AddTo(hello, game);
            var bridge = inProcess ? (IBridge)new BridgeLibrary() : new BridgeProcess(options.Program, flags.Prepend("serve"));
            try
            {
                session = new Session(game, bridge, handlers.Answer, Warn);
                session.Bridge.Allow(options.StartLimit);
                Send(hello);
                (lastClock, over) = (0, false);
            }
            catch
            {
                session = null;
                bridge.Stop(options.TimeLimit);
                throw;
            }
        }

        IEnumerable<string> Flags()
        {
            if (options.Report != null) yield return "--report=" + options.Report;
            if (options.CatalogueFile != null) yield return "--catalogue=" + options.CatalogueFile;
        }

        /// <summary>The library has no files, so they are read for it.</summary>
        List<object> Sources(IEnumerable<string> paths, IEnumerable<TextFile> texts) =>
            (options.InProcess ? paths.SelectMany(TextFile.ReadAll) : (IEnumerable<object>)paths).Concat(texts).ToList();

        List<Faction> Seats() => game.Factions().Select(seat => ((ITracked<Faction>)seat).Copy()).ToList();

        void Warn(string warning)
        {
            if (warned.Add(warning)) news.Enqueue(() => Warning?.Invoke(warning));
        }

        void Record(Hit hit)
        {
            if (!Observer.IsFinite(hit.X + hit.Z)) Warn("the game told of a hit whose position is NaN or infinite; it is ignored");
            else if (session != null && !over && hits.Count < 2 * MostHits) hits.Add(hit);
        }

        Handlers BeforeStart() => session is null ? handlers : throw new InvalidOperationException("add listeners, hooks and nodes before the start");

        sealed class NoSettings { }
    }
}
