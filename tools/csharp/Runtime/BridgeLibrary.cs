using System;
using System.Runtime.InteropServices;
using System.Text;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Rtsai
{
    /// <summary>The bridge in the game's own process, through the C library. It generates no code and starts no thread.</summary>
    sealed class BridgeLibrary : SafeHandle, IBridge
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL || RTSAI_STATIC) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "rtsai_native";
#endif

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate IntPtr Ask(IntPtr game, IntPtr question);

        // IL2CPP lets native code call only a static method. The field keeps its delegate from being collected.
        static readonly Ask Callback = OnQuestion;
        [ThreadStatic] static BridgeLibrary asking;

        Func<Fields, string> answer;
        IntPtr lastAnswer;

        public BridgeLibrary() : base(IntPtr.Zero, ownsHandle: true)
        {
            try
            {
                SetHandle(rtsai_open(Callback, IntPtr.Zero));
            }
            catch (Exception error) when (error is TypeLoadException || error is BadImageFormatException)
            {
                throw new BridgeLostException($"cannot load the library '{Library}', which Options.InProcess needs; build it with rtsai freeze --c: {error.Message}", error);
            }
            if (IsInvalid) throw new BridgeLostException("there is not enough memory for the bridge");
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Nothing can interrupt a call on the game's own thread.</summary>
        public void Allow(TimeSpan time) { }

        public void Stop(TimeSpan limit) => Dispose();

        public Fields Tell(string message, Func<Fields, string> answer)
        {
            var (outer, isHeld) = (asking, false);
            try
            {
                DangerousAddRef(ref isHeld);  // The game may dispose of the opponent while it answers.
                (asking, this.answer) = (this, answer);
                var reply = rtsai_tell(handle, Bytes(message));
                if (reply != IntPtr.Zero) return Read(reply);
                var fault = Marshal.PtrToStringAnsi(rtsai_fault(handle));
                Dispose();
                throw new BridgeLostException($"the bridge has failed: {fault}");
            }
            finally
            {
                asking = outer;
                if (isHeld) DangerousRelease();
            }
        }

        protected override bool ReleaseHandle()
        {
            rtsai_close(handle);
            Marshal.FreeHGlobal(lastAnswer);
            return true;
        }

        [MonoPInvokeCallback(typeof(Ask))]
        static IntPtr OnQuestion(IntPtr game, IntPtr question)
        {
            var bridge = asking;
            if (!(bridge.answer(Read(question)) is string line)) return IntPtr.Zero;
            var bytes = Bytes(line);
            var copy = Marshal.AllocHGlobal(bytes.Length);
            Marshal.Copy(bytes, 0, copy, bytes.Length);
            Marshal.FreeHGlobal(bridge.lastAnswer);
            return bridge.lastAnswer = copy;
        }

        static byte[] Bytes(string line) => Encoding.UTF8.GetBytes(line + "\0");

        /// <summary>The bridge writes only ASCII.</summary>
        static Fields Read(IntPtr line) => (Fields)Json.Read(Marshal.PtrToStringAnsi(line));

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr rtsai_open(Ask ask, IntPtr game);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr rtsai_tell(IntPtr bridge, byte[] message);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr rtsai_fault(IntPtr bridge);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void rtsai_close(IntPtr bridge);
    }
}
