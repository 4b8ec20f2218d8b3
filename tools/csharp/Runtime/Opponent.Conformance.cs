using System;

namespace Rtsai
{
    public sealed partial class Opponent
    {
        /// <summary>
        /// Has the conformance suite play the first two teams of a new match, in place of the plans.
        /// Returns whether the game keeps every promise that a host must keep. The suite always runs in a process of its own.
        /// </summary>
        /// <param name="step">Advances the game by one frame.</param>
        /// <param name="verdicts">A line or a few for each promise.</param>
        public static bool CheckConformance(IGame game, Action step, out string verdicts, Options options = null)
        {
            using var suite = new Opponent(game, options);
            suite.Connect(inProcess: false, new[] { "--conformance" });
            var bridge = (BridgeProcess)suite.session.Bridge;
            try
            {
                while (true)
                {
                    step();
                    suite.Call(suite.options.StartLimit, suite.SendUpdate);
                }
            }
            catch (BridgeLostException) when (bridge.Status != null)
            {
                verdicts = string.Join(Environment.NewLine, bridge.Log);
                return bridge.Status == 0;
            }
        }
    }
}
