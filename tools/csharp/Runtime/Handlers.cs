using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Rtsai
{
    /// <summary>The base of the events, such as <see cref="WaveEvent"/>.</summary>
    public abstract class OpponentEvent
    {
        /// <summary>As the manual has it, such as <c>rts.ai.wave</c>.</summary>
        internal abstract string EventName { get; }
    }

    /// <summary>The base of what a hook is asked about, such as <see cref="AttackHook"/>.</summary>
    public abstract class OpponentHook
    {
        internal abstract string HookName { get; }
    }

    /// <summary>The game's listeners, hooks and nodes. They outlast a bridge.</summary>
    sealed class Handlers
    {
        static readonly Dictionary<Type, string> SettingKinds = new Dictionary<Type, string>
        {
            [typeof(string)] = "text",
            [typeof(bool)] = "boolean",
            [typeof(int)] = "integer",
            [typeof(long)] = "integer",
            [typeof(float)] = "number",
            [typeof(double)] = "number",
        };

        readonly Dictionary<string, Action<Fields>> listeners = new Dictionary<string, Action<Fields>>();
        readonly Dictionary<string, Func<object, Ruling>> hooks = new Dictionary<string, Func<object, Ruling>>();
        readonly Dictionary<string, (NodeType type, Func<Fields, NodeResult> act)> nodes =
            new Dictionary<string, (NodeType, Func<Fields, NodeResult>)>();

        public void AddListener<T>(Action<T> listener) where T : OpponentEvent, new()
        {
            var name = new T().EventName;
            listeners.TryGetValue(name, out var earlier);
            listeners[name] = earlier + (payload => listener(Json.As<T>(payload)));
        }

        public void AddHook<T>(Func<T, Ruling> hook) where T : OpponentHook, new() =>
            Add(hooks, "the hook", new T().HookName, payload => hook(Json.As<T>(payload)));

        public void AddNode<TSettings>(string name, Func<NodeTurn, TSettings, NodeResult> act) where TSettings : new()
        {
            const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance;
            var members = typeof(TSettings).GetFields(Own).Select(field => (field.Name, type: field.FieldType))
                .Concat(typeof(TSettings).GetProperties(Own).Where(p => p.CanWrite).Select(p => (p.Name, type: p.PropertyType)));
            var kinds = members.ToDictionary(member => Json.CamelCase(member.Name), member => KindOf(member.type));
            Add(nodes, "the node", name, (new NodeType(name) { Settings = kinds }, Act));

            NodeResult Act(Fields question) => act(new NodeTurn(question), question.Get<TSettings>("settings"));
        }

        public void ListIn(HelloMessage hello)
        {
            hello.Events = listeners.Keys.ToList();
            hello.Hooks = hooks.Keys.ToList();
            hello.Nodes = nodes.Values.Select(node => node.type).ToList();
        }

        public void Tell(Fields payload)
        {
            if (listeners.TryGetValue(payload.Get<string>("event"), out var listener)) listener(payload);
        }

        public object Answer(Fields question) => question.Get<string>("question") == "hook"
            ? hooks[question.Get<string>("hook")](question["payload"])
            : (object)nodes[question.Get<string>("node")].act(question);

        static string KindOf(Type type) => SettingKinds.TryGetValue(Nullable.GetUnderlyingType(type) ?? type, out var kind) ? kind : "any";

        static void Add<T>(Dictionary<string, T> known, string what, string name, T handler)
        {
            if (known.ContainsKey(name)) throw new InvalidOperationException($"{what} '{name}' has been added already");
            known[name] = handler;
        }
    }
}
