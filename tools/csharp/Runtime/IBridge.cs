using System;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Rtsai
{
    /// <summary>A bridge, in a process of its own or in the game's.</summary>
    interface IBridge
    {
        /// <summary>Sets how long the next messages may wait for the bridge, all together.</summary>
        void Allow(TimeSpan time);

        /// <summary>The last reply to a message, which is <c>done</c> or <c>error</c>.</summary>
        /// <param name="answer">
        /// Takes each question, or the error that refuses its answer. It returns a line, or null to abort, and never throws.
        /// </param>
        Fields Tell(string message, Func<Fields, string> answer);

        /// <summary>Ends the bridge, which may take this long to finish its work.</summary>
        void Stop(TimeSpan limit);
    }
}
