// Draws the world.

import { FLOWERS, HEIGHT, WIDTH } from "./world.js";

const COLOURS = { bees: "#f0e442", wasps: "#f0644b" };
const BUZZ = 12; // Units in one place circle it, so that each can be seen.

export function draw(pen, world) {
  const disc = (x, z, radius, colour) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(x, z, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  };
  const label = (text, x, z) => {
    pen.fillStyle = "white";
    pen.fillText(text, x, z);
  };
  pen.clearRect(0, 0, WIDTH, HEIGHT);
  Object.assign(pen, { font: "13px system-ui", textAlign: "center" });
  for (const { x, z } of FLOWERS) disc(x, z, 10, "#f4b6e0");
  const largestFirst = world.things.toSorted((a, b) => b.kind.size - a.kind.size);
  for (const { id, kind, side, x, z, hp, built } of largestFirst) {
    const [buzz, angle] = [kind.dps && BUZZ, id * 2.4 + world.time * 2];
    pen.globalAlpha = 0.3 + 0.7 * Math.min(built, hp / kind.hp);
    disc(x + buzz * Math.cos(angle), z + buzz * Math.sin(angle), kind.size / 2, COLOURS[side]);
  }
  pen.globalAlpha = 1;
  for (const { x, z } of FLOWERS) label("flower", x - 10, z - 16);
  for (const { type, kind, x, z, hp, built, queued } of world.things) {
    if (kind.dps) continue;
    const state = built < 1 ? `${Math.floor(built * 100)}% built` : `${Math.ceil(hp)} HP`;
    const lines = [type, state, queued ? `making ${queued}` : ""];
    lines.forEach((text, line) => label(text, x, z + kind.size / 2 + 14 * (line + 1)));
  }
}
