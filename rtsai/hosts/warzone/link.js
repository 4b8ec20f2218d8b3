// The game's end of `link.py`. It runs beside the game's rules, and changes the match only by
// the orders that a player could give.
namespace("rtsai_");

const rtsai = (function () {
  const TURN_MILLISECONDS = 500;
  const players = [0, 1];
  let researched = [], attacks = [], requests = 0;

  // A unit's parts. Of its turret the game tells only a weapon's name, or else what it is for.
  const JOBS = new Map([[DROID_CONSTRUCT, "construction"], [DROID_REPAIR, "repair"]]);
  const design = unit =>
    `${unit.body} ${unit.propulsion} ${unit.weapons[0]?.id ?? JOBS.get(unit.droidType) ?? "sensor"}`;
  const unitRow = unit => [unit.id, design(unit), unit.x, unit.y, unit.health];
  const buildingRow = b => [b.id, b.name, b.x, b.y, b.health, b.modules ?? 0, b.status === BUILT];

  const ORDERS = { move: DORDER_MOVE, attackMove: DORDER_SCOUT, attack: DORDER_ATTACK,
    build: DORDER_HELPBUILD, repair: DORDER_REPAIR };
  const SHOWN = new Map([
    ...Object.entries(ORDERS).map(([name, order]) => [order, name]),
    [DORDER_BUILD, "build"],
    [DORDER_REARM, "rearm"],
  ]);

  function look(player) {
    return {
      units: enumDroid(player).map(unit => [...unitRow(unit), SHOWN.get(unit.order) ?? "idle"]),
      buildings: enumStruct(player).map(b => [...buildingRow(b), structureIdle(b)]),
      power: playerPower(player) - queuedPower(player),
    };
  }

  function news() {
    return {
      milliseconds: gameTime,
      losers: players.filter(player => playersTeam[player].state === "loser"),
      looks: players.map(look),
      researched: researched.splice(0),
      attacks: attacks.splice(0),
    };
  }

  // The map's own mark is for a headquarters, which a match without bases does not have.
  function firstTruck(player) {
    const mark = startPositions[player], way = unit => Math.hypot(unit.x - mark.x, unit.y - mark.y);
    return enumDroid(player).sort((one, other) => way(one) - way(other))[0];
  }

  const eachTile = tell => MapTiles.map((row, y) => row.map((tile, x) => tell(tile, x, y)));

  const questions = {
    news,

    // What the game shows before a match: the lie of the land, the oil and the starting places.
    land: () => ({
      heights: eachTile(tile => tile.height),
      rows: eachTile((tile, x, y) => {
        const steep = tile.terrainType === TER_CLIFFFACE || tile.terrainType === TER_WATER;
        const scenery = getObject(x, y);
        return steep || scenery?.type === FEATURE && scenery.stattype !== OIL_DRUM ? "#" : ".";
      }).map(row => row.join("")),
      oil: derrickPositions.map(({ x, y }) => [x, y]),
      starts: players.map(firstTruck).map(({ x, y }) => [x, y]),
    }),

    // The game lists each building that the player has ever seen, as it is now.
    enemies: player => ({
      units: enumDroid(1 - player, DROID_ANY, player).map(unitRow),
      buildings: enumStruct(1 - player, "", player).map(buildingRow),
    }),

    burns: (x, y) => tileIsBurning(x, y),

    // The game suggests a site near a corner. One that it does not move is legal, as the cursor
    // would tell a player.
    firstSite(player, builder, building, width, breadth, walledSides, tiles) {
      const unit = getObject(DROID, player, builder);
      return tiles.findIndex(([x, y]) => {
        const [left, top] = [x - (width >> 1), y - (breadth >> 1)];
        const site = pickStructLocation(unit, building, left, top, walledSides);
        return site?.x === x && site?.y === y;
      });
    },
  };

  const orders = {
    go: (unit, order, x, y) => orderDroidLoc(unit, ORDERS[order], x, y),
    target: (unit, order, owner, id) => orderDroidObj(unit, ORDERS[order], find(owner, id)),
    place: (unit, building, x, y) => orderDroidBuild(unit, DORDER_BUILD, building, x, y),
    train: (factory, name, body, propulsion, turret) =>
      buildDroid(factory, name, body, propulsion, "", "", turret),
    research: (lab, topic) => pursueResearch(lab, topic),
  };

  let things = new Map();

  function find(player, id) {
    if (!things.has(player))
      things.set(player, new Map([...enumDroid(player), ...enumStruct(player)].map(t => [t.id, t])));
    return things.get(player).get(id);
  }

  // An answer is a list of one value. Anything else is an error.
  function attempt(work) {
    try {
      return [work()];
    } catch (error) {
      return `${error}`;
    }
  }

  function turn() {
    things = new Map();
    let answer = attempt(news);
    for (;;) {
      debug(`rtsai:${JSON.stringify(answer)}`);
      include(`pipe${requests % 2}.js`);
      const { number, question, args, commands } = includeJSON("request.json");
      answer = attempt(() => {
        if (number !== requests++) throw new Error("it is out of step");
        if (question) return questions[question](...args);
        for (const [order, player, id, ...rest] of commands) orders[order](find(player, id), ...rest);
      });
      if (commands && Array.isArray(answer)) return;
    }
  }

  return {
    turn,
    start: () => setTimer("rtsai_turn", TURN_MILLISECONDS),
    researched: (player, topic) => researched.push([player, topic]),
    attacked: (victim, attacker) => attacks.push([victim.player, victim.id, attacker?.id ?? null]),
  };
})();

// The game's own would end the process, before we had heard who won.
gameOverMessage = () => {};

function rtsai_eventStartLevel() { rtsai.start(); }
function rtsai_turn() { rtsai.turn(); }
function rtsai_eventResearched(topic, lab, player) { rtsai.researched(player, topic.id); }
function rtsai_eventAttacked(victim, attacker) { rtsai.attacked(victim, attacker); }
