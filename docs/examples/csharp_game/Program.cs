// A headless match between two plans. Flags: --in-process, --bridge PROGRAM, --report FILE.html, --catalogue FILE.json, --conformance.
using System;
using System.Linq;
using Rtsai;

namespace Village
{
    static class Program
    {
        const double TimeLimit = 1800;

        sealed class Taunt
        {
            public string Line = "Ha!";
        }

        sealed class Spoken
        {
            public bool Done;
        }

        static int Main(string[] flags)
        {
            string After(string flag) => flags.SkipWhile(word => word != flag).Skip(1).FirstOrDefault();

            var options = new Options
            {
                InProcess = flags.Contains("--in-process"),
                Program = After("--bridge") ?? "rtsai",
                Plans = { "plans" },
                Report = After("--report"),
                CatalogueFile = After("--catalogue"),
            };
            var world = new World();
            var game = new Adapter(world, "legion", "militia");
            try
            {
                if (!flags.Contains("--conformance")) return Play(world, game, options);
                var passed = Opponent.CheckConformance(game, world.Step, out var verdicts, options);
                Console.WriteLine(verdicts);
                return passed ? 0 : 1;
            }
            catch (RtsaiException error)
            {
                Console.Error.WriteLine(error.Message);
                return 1;
            }
        }

        static int Play(World world, Adapter game, Options options)
        {
            using var opponent = new Opponent(game, options);
            opponent.Warning += warning => Console.Error.WriteLine($"warning: {warning}");
            opponent.On<WaveEvent>(wave => Console.WriteLine($"{wave.At:0} s: {wave.Faction} sends {wave.Size} to {wave.Target.X:0}, {wave.Target.Z:0}"));
            opponent.AddNode<Taunt>("taunt", (turn, taunt) =>
            {
                if (turn.Recall<Spoken>().Done) return turn.Fail("it has had its say");
                Console.WriteLine($"{turn.Faction}: {taunt.Line}");
                turn.Remember(new Spoken { Done = true });
                return turn.Succeed("said it");
            });
            opponent.Start();

            while (!game.Over() && world.Time < TimeLimit)
            {
                world.Step();
                try
                {
                    opponent.Update();
                }
                catch (BridgeLostException error)
                {
                    Console.Error.WriteLine(error.Message);
                    opponent.Recover();
                }
            }
            Console.WriteLine(game.Over() ? $"{Adapter.Sides[world.HasLost(0) ? 1 : 0]} wins after {world.Time:0} seconds" : "a draw");
            return 0;
        }
    }
}
