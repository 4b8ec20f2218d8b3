using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using Newtonsoft.Json;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Rtsai
{
    /// <summary>
    /// The bridge's process. A thread of its own writes and reads the pipes, since either can block for good,
    /// and the game's thread waits for that one only as long as it may.
    /// </summary>
    sealed class BridgeProcess : IBridge
    {
#if ENABLE_IL2CPP && !UNITY_EDITOR
        static readonly bool IsIl2Cpp = true;
#else
        static readonly bool IsIl2Cpp = false;
#endif
        const int KeptLogLines = 200;
        static readonly TimeSpan LastWords = TimeSpan.FromMilliseconds(200);
        static readonly string Abort = Json.Write(new AbortMessage());

        readonly Process process;
        readonly Queue<string> log = new Queue<string>();
        readonly Thread logReader;
        readonly object gate = new object();
        string outgoing, incoming;
        bool closing, ended;
        TimeSpan allowed, waited;

        public BridgeProcess(string program, IEnumerable<string> arguments)
        {
            if (IsIl2Cpp) throw new BridgeLostException("a game built with IL2CPP cannot start a process; set Options.InProcess");
            var start = new ProcessStartInfo(program, string.Join(" ", arguments.Select(Quoted)))
            {
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardInput = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };
            try
            {
                process = Process.Start(start);
            }
            catch (Exception error) when (error is Win32Exception || error is InvalidOperationException)
            {
                throw new BridgeLostException($"cannot start the bridge '{program}'; see Options.Program: {error.Message}", error);
            }
            InBackground(Pump);
            logReader = InBackground(ReadLog);
            // If the game is killed, the end of its pipe ends the bridge. An editor may only unload the game's code.
            AppDomain.CurrentDomain.ProcessExit += Abandon;
            AppDomain.CurrentDomain.DomainUnload += Abandon;
        }

        public int Id => process.Id;

        /// <summary>The end of what it has written to its standard error.</summary>
        public string[] Log
        {
            get { lock (log) return log.ToArray(); }
        }

        /// <summary>Its exit status, once it has been stopped and if it ended by itself.</summary>
        public int? Status { get; private set; }

        public void Allow(TimeSpan time) => (allowed, waited) = (time, TimeSpan.Zero);

        public Fields Tell(string message, Func<Fields, string> answer)
        {
            var (reply, isOpen) = (Exchange(message), false);
            while (reply.Get<string>("kind") is var kind && (kind == "question" || kind == "error" && isOpen))
            {
                var line = answer(reply);
                (reply, isOpen) = (Exchange(line ?? Abort), line != null);
            }
            return reply;
        }

        /// <summary>Closes its input, which asks it to end, and kills it if it has not within the limit.</summary>
        public void Stop(TimeSpan limit)
        {
            lock (gate)
            {
                if (closing) return;
                closing = true;
                Monitor.PulseAll(gate);
            }
            AppDomain.CurrentDomain.ProcessExit -= Abandon;
            AppDomain.CurrentDomain.DomainUnload -= Abandon;
            if (process.WaitForExit(Milliseconds(limit)))
            {
                Status = process.ExitCode;
                logReader.Join(LastWords);
                return;
            }
            try
            {
                process.Kill();
            }
            catch (Exception error) when (error is InvalidOperationException || error is Win32Exception)
            {
                // It has just ended by itself.
            }
        }

        Fields Exchange(string line)
        {
            var reply = Await(line, out var timedOut);
            if (timedOut)
                throw Lost(FormattableString.Invariant($"did not answer within {allowed.TotalSeconds} s, and has been ended"), TimeSpan.Zero);
            if (reply is null) throw Lost("has ended", allowed - waited);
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

        /// <summary>The reply to a line; null if none came in time, or if the bridge has ended.</summary>
        string Await(string line, out bool timedOut)
        {
            var (watch, left) = (Stopwatch.StartNew(), allowed - waited);
            lock (gate)
            {
                (outgoing, incoming) = (line, null);
                Monitor.PulseAll(gate);
                while (incoming is null && !ended && watch.Elapsed < left)
                    Monitor.Wait(gate, Milliseconds(left - watch.Elapsed));
                waited += watch.Elapsed;
                timedOut = incoming is null && !ended;
                return incoming;
            }
        }

        BridgeLostException Lost(string what, TimeSpan grace)
        {
            Stop(grace);
            var status = Status is int code ? $" with status {code}" : "";
            var lastWords = Log.LastOrDefault(line => line.Trim() != "");
            return new BridgeLostException($"the bridge {what}{status}{(lastWords is null ? "" : ". The last line of its log: " + lastWords)}");
        }

        void Abandon(object sender, EventArgs arguments) => Stop(TimeSpan.FromSeconds(1));

        void Pump()
        {
            try
            {
                using var input = process.StandardInput.BaseStream;
                while (NextLine() is string line)
                {
                    var bytes = Encoding.UTF8.GetBytes(line + "\n");
                    input.Write(bytes, 0, bytes.Length);
                    input.Flush();
                    var reply = process.StandardOutput.ReadLine();
                    if (reply is null) break;
                    lock (gate)
                    {
                        incoming = reply;
                        Monitor.PulseAll(gate);
                    }
                }
            }
            catch (IOException)
            {
                // The bridge has closed its end.
            }
            lock (gate)
            {
                ended = true;
                Monitor.PulseAll(gate);
            }
        }

        string NextLine()
        {
            lock (gate)
            {
                while (outgoing is null && !closing) Monitor.Wait(gate);
                var line = closing ? null : outgoing;
                outgoing = null;
                return line;
            }
        }

        void ReadLog()
        {
            while (process.StandardError.ReadLine() is string line)
                lock (log)
                {
                    log.Enqueue(line);
                    if (log.Count > KeptLogLines) log.Dequeue();
                }
        }

        static Thread InBackground(ThreadStart work)
        {
            var thread = new Thread(work) { IsBackground = true, Name = "rtsai bridge" };
            thread.Start();
            return thread;
        }

        static int Milliseconds(TimeSpan time) => (int)Math.Min(Math.Max(Math.Ceiling(time.TotalMilliseconds), 0), int.MaxValue);

        /// <summary>A backslash is doubled only before a quote, as a Windows command line has it.</summary>
        static string Quoted(string word)
        {
            var escaped = Regex.Replace(word, @"(\\*)""", @"$1$1\""");
            return "\"" + Regex.Replace(escaped, @"(\\+)\z", "$1$1") + "\"";
        }
    }
}
