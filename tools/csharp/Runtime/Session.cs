using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Newtonsoft.Json;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Rtsai
{
    /// <summary>The conversation with one bridge: a message, the orders and questions that come of it, and its end.</summary>
    sealed class Session
    {
        static readonly string Abort = Json.Write(new AbortMessage());

        readonly IGame game;
        readonly Func<Fields, object> askHandlers;
        readonly Action<string> warn;
        readonly Dictionary<string, Observer> observers = new Dictionary<string, Observer>();
        TimeSpan limit, waited;

        /// <param name="askHandlers">Answers for the hooks and the game's own nodes.</param>
        public Session(IGame game, BridgeProcess bridge, Func<Fields, object> askHandlers, Action<string> warn) =>
            (this.game, Bridge, this.askHandlers, this.warn) = (game, bridge, askHandlers, warn);

        public BridgeProcess Bridge { get; }

        /// <summary>Sets how long the next messages may wait for the bridge, all together.</summary>
        public void Allow(TimeSpan time) => (limit, waited) = (time, TimeSpan.Zero);

        /// <summary>The reply <c>done</c>. After any exception but a lost bridge, the next message can follow.</summary>
        public Fields Send(object message)
        {
            var reply = Exchange(Json.Write(message));
            var isOpen = false;
            try
            {
                while (true)
                {
                    var kind = reply.Get<string>("kind");
                    if (kind == "error") throw new RefusedException(reply.Get<string>("error"));
                    isOpen = kind == "question";
                    foreach (Fields order in (List<object>)reply["orders"]) Services.Obey(game, order);
                    if (!isOpen) return reply;
                    reply = Exchange(Json.Write(new AnswerMessage(Answer(reply))));
                }
            }
            catch (Exception error) when (isOpen && !(error is BridgeLostException))
            {
                observers.Clear();  // It is not known which of the changes the bridge has taken.
                Exchange(Abort);
                throw;
            }
        }

        object Answer(Fields question)
        {
            switch (question.Get<string>("question"))
            {
                case "observe":
                    var faction = question.Get<string>("faction");
                    if (!observers.TryGetValue(faction, out var observer)) observers[faction] = observer = new Observer(warn);
                    return Services.Observe(game, faction, observer);
                case "hook":
                case "node":
                    return askHandlers(question);
                default:
                    return Services.Answer(game, question);
            }
        }

        Fields Exchange(string line)
        {
            var watch = Stopwatch.StartNew();
            var reply = Bridge.Exchange(line, limit - waited, out var timedOut);
            waited += watch.Elapsed;
            if (timedOut)
                throw Lost(FormattableString.Invariant($"did not answer within {limit.TotalSeconds} s, and has been ended"), TimeSpan.Zero);
            if (reply is null) throw Lost("has ended", limit - waited);
            try
            {
                if (Json.Read(reply) is Fields fields && fields.ContainsKey("kind")) return fields;
            }
            catch (JsonException)
            {
                // It is reported below, with the text.
            }
            throw Lost($"wrote something other than a reply: {new string(reply.Take(80).ToArray())}", TimeSpan.Zero);
        }

        BridgeLostException Lost(string what, TimeSpan grace)
        {
            Bridge.Stop(grace);
            var status = Bridge.Status is int code ? $" with status {code}" : "";
            var lastWords = Bridge.Log.LastOrDefault(line => line.Trim() != "");
            return new BridgeLostException($"the bridge {what}{status}{(lastWords is null ? "" : ". The last line of its log: " + lastWords)}");
        }
    }
}
