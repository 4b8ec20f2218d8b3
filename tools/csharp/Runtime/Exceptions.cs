using System;

namespace Rtsai
{
    /// <summary>The base of this package's exceptions. The message names the cause.</summary>
    public abstract class RtsaiException : Exception
    {
        private protected RtsaiException(string message, Exception cause) : base(message, cause) { }
    }

    /// <summary>
    /// The bridge has refused something, such as a faulty plan, a damaged save or a wrong answer of the game's.
    /// The opponent can go on.
    /// </summary>
    public sealed class RefusedException : RtsaiException
    {
        internal RefusedException(string message, Exception cause = null) : base(message, cause) { }
    }

    /// <summary>
    /// The bridge could not be started, has failed or has run out of time, and is gone.
    /// <see cref="Opponent.Update"/> does nothing until <see cref="Opponent.Recover"/> or <see cref="Opponent.Load"/>.
    /// </summary>
    public sealed class BridgeLostException : RtsaiException
    {
        internal BridgeLostException(string message, Exception cause = null) : base(message, cause) { }
    }
}
