using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Rtsai
{
    /// <summary>The conversation with one bridge: a message, the orders and questions that come of it, and its end.</summary>
    sealed class Session
    {
        readonly IGame game;
        readonly Func<Fields, object> askHandlers;
        readonly Action<string> warn;
        readonly Dictionary<string, Observer> observers = new Dictionary<string, Observer>();

        /// <param name="askHandlers">Answers for the hooks and the game's own nodes.</param>
        public Session(IGame game, IBridge bridge, Func<Fields, object> askHandlers, Action<string> warn) =>
            (this.game, Bridge, this.askHandlers, this.warn) = (game, bridge, askHandlers, warn);

        public IBridge Bridge { get; }

        /// <summary>The reply <c>done</c>. After any exception but a lost bridge, the next message can follow.</summary>
        public Fields Send(object message)
        {
            ExceptionDispatchInfo failure = null;
            var done = Bridge.Tell(Json.Write(message), question =>
            {
                try
                {
                    return Json.Write(new AnswerMessage(Answer(Obeyed(question))));
                }
                catch (Exception error)  // It must not pass through native code.
                {
                    observers.Clear();  // It is not known which of the changes the bridge has taken.
                    failure ??= ExceptionDispatchInfo.Capture(error);
                    return null;
                }
            });
            failure?.Throw();
            return Obeyed(done);
        }

        Fields Obeyed(Fields reply)
        {
            if (reply.Get<string>("kind") == "error") throw new RefusedException(reply.Get<string>("error"));
            foreach (Fields order in (List<object>)reply["orders"]) Services.Obey(game, order);
            return reply;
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
    }
}
