// Newtonsoft.Json generates code unless it is told not to. Unity has a build of it for IL2CPP that never does.
using System.Reflection;
using Newtonsoft.Json;

namespace System.Runtime.CompilerServices
{
    sealed class ModuleInitializerAttribute : Attribute { }

    static class WithoutCodeGeneration
    {
        [ModuleInitializer]
        internal static void Begin() =>
            typeof(JsonConvert).Assembly.GetType("Newtonsoft.Json.Serialization.JsonTypeReflector")
                .GetField("_dynamicCodeGeneration", BindingFlags.Static | BindingFlags.NonPublic).SetValue(null, false);
    }
}
