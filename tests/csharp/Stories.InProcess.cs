// What only the library needs. test_package.py runs each internal method with it.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json;
using Rtsai;
using Village;

static partial class Stories
{
    static bool InProcess => bridge == "in-process";

    internal static void TwoCopiesAgreeToTheEndThoughOneLoadsASave()
    {
        using Match steady = new Match(), restless = new Match();
        var before = "";
        for (var time = 20; !steady.Game.Over(); time += 20)
        {
            steady.PlayWell(time);
            restless.PlayWell(time);
            if (time == 120)
            {
                var save = restless.Ai.Save();
                restless.NewOpponent();
                restless.Ai.Load(save);
            }
            Equal((steady.State, steady.Ai.Checksum()), (restless.State, restless.Ai.Checksum()));
            True(before != (before = steady.Ai.Checksum()) && time < 600, "the match stands still");
        }
        True(steady.World.HasLost(1) && steady.World.Time > 120, "the legion has not won after the save");
    }

    internal static void TheGameMayDisposeOfTheOpponentWhileItAnswers()
    {
        var match = new Match();
        match.PlayWell(2);
        match.Game.Spoil = entities => { match.Dispose(); GC.Collect(); return entities; };
        match.Play(4);
        Is<ObjectDisposedException>(Caught(() => match.Ai.Save()), "Opponent");
    }

    internal static void WhatTheLibraryCannotReadOrWriteIsNamed()
    {
        var folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
        Exception Reading(string path) => Starting(new Options { InProcess = true, Plans = { path } });

        Is<RefusedException>(Reading(folder), "holds no plan");
        File.WriteAllBytes(Path.Combine(folder, "café.YAML"), new byte[] { 35, 0xE9, 10 });
        Is<RefusedException>(Reading(folder), "café.YAML: not UTF-8");
        Directory.Delete(folder, recursive: true);
        Is<RefusedException>(Reading(folder), "cannot read it");
        Is<RefusedException>(Reading("plans"), "legion.yaml:13");
        Is<RefusedException>(Starting(new Options { InProcess = true, Report = "match.html" }), "turn InProcess off");
    }

    public static void PlansAndModsMayBeTextAndAreReadAgain()
    {
        var options = new Options { Program = bridge, InProcess = InProcess };
        options.PlanTexts.Add(new TextFile("res://militia.yaml", File.ReadAllText("plans/militia.yaml")));
        options.PlanTexts.Add(new TextFile("res://mine.yaml", "\uFEFFid: så\r\nextends: militia\r\n"));
        options.ModTexts.Add(new TextFile("res://mod.yaml", "difficulty: så"));
        using var opponent = new Opponent(new Adapter(new World(), "militia", null), options);
        Equal("så", opponent.Explain().Single().Plan);
        options.PlanTexts[1] = new TextFile("res://mine.yaml", "id: så\nextends: militia\nworkers: many");
        Is<RefusedException>(Caught(opponent.Reload), "res://mine.yaml:3");
    }

    static void AMissingLibraryIsNamed() =>
        Is<BridgeLostException>(Starting(new Options { InProcess = true }), "cannot load the library 'rtsai_native'");

    static void UnderIl2CppOnlyTheLibraryIsOffered() =>
        Is<BridgeLostException>(Starting(new Options()), "IL2CPP cannot start a process; set Options.InProcess");

    static void AFaultInTheLibraryLosesTheBridge()
    {
        using var match = new Match();
        Is<BridgeLostException>(match.Play(2).Single(), "the bridge has failed: the module has aborted");
        Is<BridgeLostException>(Caught(match.Ai.Recover), "the bridge has failed");
    }

    static void AllThatOnlyReflectionReachesIsKeptFromStripping()
    {
        const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        var properties = typeof(Opponent).Assembly.GetTypes().SelectMany(type => type.GetProperties(Own))
            .Where(property => property.IsDefined(typeof(JsonPropertyAttribute))).ToList();
        var members = properties.Concat<MemberInfo>(properties.Select(property => property.DeclaringType));
        True(properties.Count > 100, "no records were found");
        Equal("", string.Join(" ", members.Where(member => member.GetCustomAttributes().All(a => a.GetType().Name != "PreserveAttribute"))));
    }
}
