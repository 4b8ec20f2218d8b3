// The geometry of the hexes, and how a scene is drawn on them.

const COLUMNS = [...data.rows[0]].length;
const ROWS = data.rows.length;
const GROUND = data.rows.flatMap((row) => [...row].map((letter) => data.terrain[letter]));
const SITE_MARKS = { capital: "★", depot: "■", point: "◆" };
const SITE_CORNERS = { capital: 10, depot: 4, point: 4 };
const RULER = 15;

const hexOf = (area) => [area % COLUMNS, Math.floor(area / COLUMNS)];

/** A scenario's own terrain is drawn like the usual one that is as hard to cross. */
function groundColour({ name, cost }) {
  const usual = ["plain", "forest", "hills", "marsh", "mountain", "water"];
  return usual.includes(name) ? name : cost === null ? "mountain" : (["plain", "hills"][cost - 1] ?? "marsh");
}

function neighbours(area) {
  const [column, row] = hexOf(area);
  const left = (row % 2) - 1;
  return [[1, 0], [left + 1, 1], [left, 1], [-1, 0], [left, -1], [left + 1, -1]]
    .map(([right, down]) => [column + right, row + down])
    .filter(([x, y]) => x >= 0 && x < COLUMNS && y >= 0 && y < ROWS)
    .map(([x, y]) => y * COLUMNS + x);
}

/** As the brain's `turns_to_reach`. Stored for each unit and turn, it would dwarf the page. */
function turnsToReach({ at, moves }, ages) {
  const turns = new Map([[at, 0]]);
  const byPoints = [[at]];
  for (let spent = 0; spent < byPoints.length; spent++) {
    for (const beside of (byPoints[spent] ?? []).flatMap(neighbours)) {
      if (turns.has(beside) || ages[beside] === null || GROUND[beside].cost === null) continue;
      const points = Math.min(spent + GROUND[beside].cost, (Math.floor(spent / moves) + 1) * moves);
      turns.set(beside, Math.ceil(points / moves));
      (byPoints[points] ??= []).push(beside);
    }
  }
  return turns;
}

/** Where the hexes lie on a canvas of this size. */
function layout(width, height) {
  const radius = Math.min((width - 2 * RULER) / ((COLUMNS + 0.5) * Math.sqrt(3)), (height - 2 * RULER) / (ROWS * 1.5 + 0.5));
  const across = radius * Math.sqrt(3);
  const left = (width - across * (COLUMNS + 0.5)) / 2;
  const top = (height - radius * (ROWS * 1.5 + 0.5)) / 2;
  const centre = (area) => {
    const [column, row] = hexOf(area);
    return [left + across * (column + 0.5 + (row % 2) / 2), top + radius * (1 + row * 1.5)];
  };
  const areaAt = (x, y) => {
    const away = GROUND.map((_, area) => Math.hypot(centre(area)[0] - x, centre(area)[1] - y));
    const nearest = Math.min(...away);
    return nearest <= radius ? away.indexOf(nearest) : null;
  };
  return { radius, centre, areaAt };
}

function polygon(pen, [x, y], corners, radiusOf, turned = 0) {
  pen.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = ((corner + turned) / corners) * 2 * Math.PI;
    pen.lineTo(x + radiusOf(corner) * Math.sin(angle), y - radiusOf(corner) * Math.cos(angle));
  }
  pen.closePath();
}

function drawScene(pen, width, height, scene) {
  const grid = layout(width, height);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  drawRulers(pen, grid, scene);
  drawGround(pen, grid, scene);
  if (scene.showRoutes) drawRoutes(pen, grid, scene);
  for (const site of scene.sites) drawSite(pen, grid, site);
  if (scene.reach) drawReach(pen, grid, scene);
  if (scene.chosen) drawChosen(pen, grid, scene.chosen);
  for (const unit of scene.units) drawUnit(pen, grid, unit);
  if (scene.pointed !== null) outline(pen, grid, scene.pointed, "accent");
}

/** Each number stands beside its own hex at the edge. On a large map only every fifth or tenth has room. */
function drawRulers(pen, { radius, centre }, { pointed }) {
  const every = [1, 2, 5, 10, 20].find((count) => count * radius * 1.5 >= 14) ?? 50;
  const marked = pointed === null ? [] : hexOf(pointed);
  const write = (axis, number, area, right, down) => {
    if (number % every) return;
    const [x, y] = centre(area);
    pen.fillStyle = colour(number === marked[axis] ? "accent" : "muted");
    pen.font = `${number === marked[axis] ? 700 : 400} 10px ${pageFont}`;
    pen.fillText(number, x + right * (radius + RULER / 2), y + down * (radius + RULER / 2));
  };
  for (let column = 0; column < COLUMNS; column++) {
    write(0, column, column, 0, -1);
    write(0, column, (ROWS - 1) * COLUMNS + column, 0, 1);
  }
  for (let row = 0; row < ROWS; row++) {
    write(1, row, row * COLUMNS, -1, 0);
    write(1, row, (row + 1) * COLUMNS - 1, 1, 0);
  }
}

function outline(pen, { radius, centre }, area, ink) {
  pen.strokeStyle = colour(ink);
  pen.lineWidth = 2;
  polygon(pen, centre(area), 6, () => radius * 1.05);
  pen.stroke();
}

function drawGround(pen, { radius, centre }, { ages, staleAfter }) {
  GROUND.forEach((terrain, area) => {
    const age = ages ? ages[area] : 0;
    polygon(pen, centre(area), 6, () => radius - 0.4);
    pen.fillStyle = colour(groundColour(terrain));
    if (age !== null) pen.fill();
    pen.fillStyle = colour("fog");
    pen.globalAlpha = age === null ? 1 : age === 0 ? 0 : age < staleAfter ? 0.45 : 0.7;
    pen.fill();
    pen.globalAlpha = 1;
    pen.fillStyle = colour("muted");
    if (age >= staleAfter) pen.fillRect(centre(area)[0] - 1, centre(area)[1] + radius * 0.55, 2, 2);
  });
}

function drawRoutes(pen, { radius, centre }, { sites }) {
  for (const { route, owner, transport } of sites.filter((site) => site.route.length)) {
    // Each faction keeps to a lane of its own, so that a shared road shows them all.
    const lane = (area) => centre(area).map((side) => side + ((owner % 4) - 1.5) * radius * 0.1);
    pen.strokeStyle = pen.fillStyle = colour(owner);
    pen.lineWidth = Math.max(1, radius * 0.1);
    pen.beginPath();
    for (const area of route) pen.lineTo(...lane(area));
    pen.stroke();
    if (transport === null || transport === undefined) continue;
    polygon(pen, lane(transport), 3, () => radius * 0.36);
    pen.fill();
  }
}

function drawSite(pen, { radius, centre }, { at, kind, owner }) {
  const size = (corner) => radius * (kind === "capital" ? [1.2, 0.62][corner % 2] : 0.82);
  polygon(pen, centre(at), SITE_CORNERS[kind], size, kind === "depot" ? 0.5 : 0);
  pen.fillStyle = colour("card");
  pen.fill();
  pen.fillStyle = pen.strokeStyle = colour(owner ?? "muted");
  pen.globalAlpha = owner === null ? 0 : 0.4;
  pen.fill();
  pen.globalAlpha = 1;
  pen.lineWidth = 1.5;
  pen.stroke();
}

function drawReach(pen, { radius, centre }, { reach }) {
  if (radius < 7) return;
  pen.fillStyle = colour("text");
  for (const [area, turns] of reach) {
    pen.font = `${turns === 1 ? 700 : 400} ${radius * 0.62}px ${pageFont}`;
    pen.globalAlpha = turns === 1 ? 1 : 0.7;
    pen.fillText(turns, ...centre(area));
  }
  pen.globalAlpha = 1;
}

function drawChosen(pen, { radius, centre }, { at, goal }) {
  outline(pen, { radius, centre }, at, "text");
  if (goal === null || goal === undefined || goal === at) return;
  pen.lineWidth = 1.5;
  pen.setLineDash([4, 3]);
  polygon(pen, centre(goal), 6, () => radius);
  pen.moveTo(...centre(at));
  pen.lineTo(...centre(goal));
  pen.stroke();
  pen.setLineDash([]);
}

/** A disc with the unit's number, in a ring that is as whole as the unit. A memory is hollow. */
function drawUnit(pen, { radius, centre }, { id, at, seat, kind, strength, age }) {
  const [x, y] = centre(at);
  pen.beginPath();
  pen.arc(x, y, radius * 0.62, 0, 2 * Math.PI);
  pen.fillStyle = colour(age ? "card" : seat);
  pen.fill();
  pen.beginPath();
  pen.arc(x, y, radius * 0.68, -Math.PI / 2, (2 * strength / data.full[kind] - 0.5) * Math.PI);
  pen.strokeStyle = colour(age ? seat : "text");
  pen.lineWidth = Math.max(1, radius * 0.1);
  pen.stroke();
  pen.fillStyle = colour(age ? seat : "card");
  pen.font = `700 ${radius * (id > 99 ? 0.55 : 0.72)}px ${pageFont}`;
  if (radius >= 7) pen.fillText(id, x, y + 0.5);
}
