using System;

// Unity knows these two by their names alone, so the package needs no reference to the engine.
namespace Rtsai
{
    /// <summary>Keeps what only reflection reaches from being stripped out of a build.</summary>
    [AttributeUsage(AttributeTargets.All, Inherited = false)]
    sealed class PreserveAttribute : Attribute { }

    /// <summary>Has a method that native code calls compiled ahead of time.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type callback) { }
    }
}
