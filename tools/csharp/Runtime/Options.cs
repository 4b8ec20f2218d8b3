using System;
using System.Collections.Generic;

namespace Rtsai
{
    /// <summary>What an opponent plays, and how its bridge is run. Paths start at the game's working folder.</summary>
    public sealed class Options
    {
        /// <summary>
        /// Whether the bridge is the library from <c>rtsai freeze --c</c>, within the game's process, and not <see cref="Program"/>.
        /// IL2CPP, phones, consoles and lockstep need it. It has no time limits, and writes no files.
        /// </summary>
        public bool InProcess { get; set; }

        /// <summary>The program that <c>rtsai freeze</c> made, or <c>rtsai</c> itself.</summary>
        public string Program { get; set; } = "rtsai";

        /// <summary>The files and folders of the plans.</summary>
        public IList<string> Plans { get; set; } = new List<string>();

        /// <summary>More plans, from files that only the engine can read.</summary>
        public IList<TextFile> PlanTexts { get; set; } = new List<TextFile>();

        /// <summary>The files of the mods, which apply in order.</summary>
        public IList<string> Mods { get; set; } = new List<string>();

        /// <summary>More mods, which apply after those.</summary>
        public IList<TextFile> ModTexts { get; set; } = new List<TextFile>();

        /// <summary>The plan for every computer faction. By default each plays the one that its <c>Ai</c> names.</summary>
        public string Difficulty { get; set; }

        /// <summary>Seeds the opponent's choices.</summary>
        public int Seed { get; set; }

        /// <summary>The longest that one call waits for the bridge. After that the bridge is ended.</summary>
        public TimeSpan TimeLimit { get; set; } = TimeSpan.FromSeconds(1);

        /// <summary>The same for the calls that start the bridge, read plans, load a save or write a report.</summary>
        public TimeSpan StartLimit { get; set; } = TimeSpan.FromSeconds(20);

        /// <summary>The match seconds between the saves that <see cref="Opponent.Recover"/> uses. 0 turns them off.</summary>
        public double AutosaveSeconds { get; set; } = 10;

        /// <summary>An HTML file in which to record the match.</summary>
        public string Report { get; set; }

        /// <summary>For the report, rows that cover the map from z = 0: <c>.</c> is open and <c>#</c> is blocked.</summary>
        public IList<string> Terrain { get; set; } = new List<string>();

        /// <summary>A JSON file in which to describe the game, for <c>rtsai check --host FILE</c> and <c>draft</c>.</summary>
        public string CatalogueFile { get; set; }
    }
}
