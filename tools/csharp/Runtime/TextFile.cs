using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Newtonsoft.Json;

namespace Rtsai
{
    /// <summary>A file of plans, or a mod, that the game has read itself.</summary>
    [Preserve]
    public sealed class TextFile
    {
        static readonly string[] Suffixes = { ".yaml", ".yml", ".json" };

        /// <param name="name">What messages about it call it.</param>
        /// <param name="text">YAML or JSON.</param>
        public TextFile(string name, string text) => (Name, Text) = (name, text);

        [Preserve, JsonProperty("file")] public string Name { get; }

        [Preserve, JsonProperty("text")] public string Text { get; }

        /// <summary>A file, or those of a folder, as a bridge that has files would read them.</summary>
        internal static IEnumerable<TextFile> ReadAll(string path)
        {
            try
            {
                var files = Directory.Exists(path) ? Directory.GetFiles(path).Where(IsDocument).ToList() : new List<string> { path };
                if (files.Count == 0) throw new RefusedException($"{path}: holds no plan");
                files.Sort(StringComparer.Ordinal);
                return files.ConvertAll(Read);
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException || error is ArgumentException)
            {
                throw new RefusedException($"{path}: cannot read it: {error.Message}", error);
            }
        }

        static TextFile Read(string file)
        {
            try
            {
                return new TextFile(file, File.ReadAllText(file, new UTF8Encoding(false, throwOnInvalidBytes: true)));
            }
            catch (DecoderFallbackException error)
            {
                throw new RefusedException($"{file}: not UTF-8 text; save the file as plain text in the UTF-8 encoding", error);
            }
        }

        static bool IsDocument(string file)
        {
            var name = Path.GetFileName(file).ToLowerInvariant();
            return Suffixes.Contains(Path.GetExtension(name)) && name[0] != '.' && !name.EndsWith(".schema.json", StringComparison.Ordinal);
        }
    }
}
