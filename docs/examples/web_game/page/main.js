// The page: it starts rtsai under Pyodide, takes the player's clicks, and draws.

import { answer, handle, hello, update } from "./adapter.js";
import { loadPyodide } from "./pyodide/pyodide.mjs";
import { FLOWERS, FRAME, HEIGHT, WIDTH, World } from "./world.js";

const $ = (selector) => document.querySelector(selector);
const world = new World();

const python = await loadPyodide();
for (const wheel of await (await fetch("wheels.json")).json()) {
  python.unpackArchive(await (await fetch(`wheels/${wheel}`)).arrayBuffer(), "wheel");
}
python.FS.writeFile("plan.yaml", await (await fetch("plan.yaml")).text());
const ask = (line) => JSON.stringify(answer(world, handle(world, line)));
const bridge = python.pyimport("rtsai.hosts.bridge").Bridge(ask);

let nextThink;
function tell(message) {
  const done = handle(world, bridge.tell(JSON.stringify(message)));
  nextThink = done.nextThink ?? Infinity;
  for (const warning of done.warnings) console.warn(warning);
  for (const { event, wave, size } of done.events) {
    if (event === "rts.ai.wave") $("#news").textContent = `Wave ${wave}: ${size} wasps are coming!`;
  }
}

// The player's bees begin with a comb, and their foragers find the flower by themselves.
const [[hive], comb] = [world.of("bees", "hive"), world.add("comb", "bees", { x: 220, z: 370 })];
$("#forager").onclick = () => world.make("bees", hive, "forager");
$("#guard").onclick = () => world.make("bees", comb, "guard");
$("canvas").onclick = ({ offsetX, offsetY, target }) => {
  const scale = WIDTH / target.clientWidth;
  const goal = { x: offsetX * scale, z: offsetY * scale };
  world.command("bees", world.of("bees", "guard"), "attackMove", goal);
};

function draw() {
  const pen = $("canvas").getContext("2d");
  const disc = (x, z, radius, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, z, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  };
  pen.clearRect(0, 0, WIDTH, HEIGHT);
  for (const { x, z } of FLOWERS) disc(x, z, 10, "#f4b6e0");
  for (const { id, kind, side, x, z, hp, built } of world.things) {
    const buzz = kind.dps && 12; // Units in one place circle it, so that each can be seen.
    const angle = id * 2.4 + world.time * 2;
    pen.globalAlpha = 0.3 + 0.7 * Math.min(built, hp / kind.hp);
    const colour = side === "bees" ? "#f0e442" : "#e8543b";
    disc(x + buzz * Math.cos(angle), z + buzz * Math.sin(angle), kind.size / 2, colour);
  }
  pen.globalAlpha = 1;
  $("#honey").value = Math.floor(world.honey.bees);
}

tell(hello("plan.yaml"));
$("#news").textContent = "The wasps are awake.";
const timer = setInterval(() => {
  world.command("bees", world.of("bees", "forager"), "gather", FLOWERS[0]);
  if (world.time >= nextThink) tell(update(world));
  world.step();
  draw();
  if (world.loser()) {
    $("#news").textContent = world.loser() === "bees" ? "The wasps have won." : "You have won!";
    clearInterval(timer);
  }
}, FRAME * 1000);
