// The page: it starts rtsai as WebAssembly, takes the player's orders, and runs the game.

import { answer, handle, hello, update } from "./adapter.js";
import { draw } from "./picture.js";
import { openBridge } from "./rtsai.js";
import { FLOWERS, FRAME, HOMES, KINDS, WIDTH, World } from "./world.js";

const COMB_SITE = { x: 230, z: 370 };
const NEWS_SECONDS = 8;
const $ = (selector) => document.querySelector(selector);

async function download(file) {
  $("#news").textContent = `Loading ${file}…`;
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file}: ${response.status} ${response.statusText}`);
  return response;
}

let world, nextThink, timer;
const shownUntil = { "#news": 0, "#answer": 0 };

function say(where, text) {
  $(where).textContent = text;
  shownUntil[where] = world.time + NEWS_SECONDS;
}

function tell(message) {
  const done = handle(world, bridge(JSON.stringify(message)));
  nextThink = done.nextThink ?? Infinity;
  for (const warning of done.warnings) console.warn(warning);
  for (const { event, wave, size } of done.events) {
    if (event === "rts.ai.wave") say("#news", `Wave ${wave} sets out, ${size} strong!`);
  }
  return done.value;
}

const module = await WebAssembly.compileStreaming(await download("rtsai.wasm"));
const bridge = await openBridge(module, (line) => JSON.stringify(answer(world, handle(world, line))));
tell(hello([{ file: "plan.yaml", text: await (await download("plan.yaml")).text() }]));
const beginning = tell({ kind: "save" });

function run(running) {
  clearInterval(timer);
  timer = running ? setInterval(frame, FRAME * 1000) : null;
  $("#pause").textContent = running ? "Pause" : "Resume";
}

function start() {
  world = new World();
  world.add("comb", "bees", COMB_SITE);
  tell({ kind: "load", save: beginning, clock: 0 });
  say("#news", "The wasps are awake.");
  say("#answer", "");
  for (const button of document.querySelectorAll("button")) button.disabled = false;
  run(true);
}

function stop(why) {
  run(false);
  say("#news", why);
  say("#answer", "");
  for (const button of document.querySelectorAll("button")) button.disabled = button !== $("#again");
  $("#news").focus(); // Not on a button, since the player may still be pressing Enter.
}

function frame() {
  // The player's foragers find their work by themselves.
  const [foragers, [comb]] = [world.of("bees", "forager"), world.of("bees", "comb")];
  world.command("bees", foragers, "gather", FLOWERS[0]);
  if (comb?.built < 1) world.command("bees", foragers.slice(0, 1), "build", comb);
  if (world.time >= nextThink) tell(update(world));
  world.step();
  show();
}

function show() {
  draw($("canvas").getContext("2d"), world);
  $("#honey").textContent = Math.floor(world.honey.bees);
  for (const where in shownUntil) if (world.time > shownUntil[where]) $(where).textContent = "";
  if (world.loser()) stop(world.loser() === "bees" ? "The wasps have won." : "You have won!");
}

function make(type, maker, site) {
  const refusal = world.make("bees", world.of("bees", maker)[0], type, site);
  say("#answer", refusal ? `No ${type}: ${refusal}.` : `A ${type} is on its way.`);
  show();
}

// With "move" the guards leave any fight. With "attackMove" they fight whatever they meet.
function send(task, goal) {
  if (world.loser()) return;
  const guards = world.of("bees", "guard");
  world.command("bees", guards, task, goal);
  say("#answer", guards.length ? `Guards sent: ${guards.length}.` : "You have no guards to send.");
}

start();
addEventListener("error", (event) => stop(`The game has stopped. ${event.message}`));
for (const type of ["forager", "guard", "comb"]) $(`#${type}`).append(` (${KINDS[type].price})`);
$("#forager").onclick = () => make("forager", "hive");
$("#guard").onclick = () => make("guard", "comb");
$("#comb").onclick = () => {
  if (world.of("bees", "comb").length) say("#answer", "You have a comb already.");
  else make("comb", "forager", COMB_SITE);
};
$("#attack").onclick = () => send("attackMove", HOMES.wasps);
$("#defend").onclick = () => send("move", HOMES.bees);
$("#pause").onclick = () => run(!timer);
onkeydown = ({ key, ctrlKey, metaKey }) => void (/^p$/i.test(key) && !ctrlKey && !metaKey && $("#pause").click());
$("#again").onclick = start;
$("canvas").onclick = ({ offsetX, offsetY, target }) => {
  const scale = WIDTH / target.clientWidth;
  send("move", { x: offsetX * scale, z: offsetY * scale });
};
$("fieldset").disabled = false;
