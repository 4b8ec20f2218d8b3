// What each player sees, and nothing more. None of this changes the match: it only reads, and
// what it adds to the game's objects is hidden from the game's own record of its state.
(function openEyes(listeners, wares) {
  const system = iid => Engine.QueryInterface(SYSTEM_ENTITY, iid);
  const part = Engine.QueryInterface;
  const ranges = system(IID_RangeManager);
  const templates = system(IID_TemplateManager);
  const gui = system(IID_GuiInterface);
  const ai = system(IID_AIInterface);
  const players = system(IID_PlayerManager).GetAllPlayers().slice(1);

  const FIELD_AMOUNT = 1e6;
  const tenths = number => Math.round(number * 10) / 10;
  const sees = (player, entity) => ranges.GetLosVisibility(entity, player) === "visible";

  function place(entity) {
    const position = part(entity, IID_Position);
    return position?.IsInWorld() ? position.GetPosition2D() : undefined;
  }

  function replace(method, value) {
    Object.defineProperty(ai, method, { value, enumerable: false });
  }

  function overhear(method, listener) {
    const original = ai[method];
    replace(method, function(...message) {
      listener(...message);
      return original.apply(this, message);
    });
  }

  // The game makes a new entity for a finished site, a promoted unit, a carcass and a thing
  // remembered under fog. They all go by the id of the first.
  const firstIds = new Map();
  const idOf = entity => firstIds.get(entity) ?? entity;
  overhear("OnGlobalEntityRenamed", ({ entity, newentity }) => {
    if (!part(entity, IID_Mirage) && !part(newentity, IID_Mirage))
      firstIds.set(newentity, idOf(entity));
  });

  let hits = [];
  overhear("PushEvent", (event, { target, attacker, attackerOwner }) => {
    if (event !== "Attacked") return;
    const owner = part(target, IID_Ownership)?.GetOwner();
    const at = listeners.includes(owner) && place(target);
    if (!at) return;
    const known = attackerOwner > 0 && sees(owner, attacker);
    hits.push([
      owner, idOf(target), templates.GetCurrentTemplateName(target),
      known ? idOf(attacker) : null, tenths(at.x), tenths(at.y),
    ]);
  });

  // This is the answer to every step. The game's own is the whole world, without fog.
  replace("GetFullRepresentation", () => [
    system(IID_Timer).GetTime(),
    players.map(player => QueryPlayerIDInterface(player).GetState()),
    hits.splice(0),
  ]);

  function outward(entity, at = place(entity)) {
    const health = part(entity, IID_Health);
    if (!at || !health?.GetHitpoints()) return undefined;
    const fraction = health.GetHitpoints() / health.GetMaxHitpoints();
    const thousandths = Math.max(Math.floor(fraction * 1000), 1) / 1000;
    return [
      idOf(entity), entity, templates.GetCurrentTemplateName(entity), tenths(at.x), tenths(at.y),
      thousandths, part(entity, IID_Foundation) ? Math.min(thousandths, 0.999) : 1,
    ];
  }

  // The standing order is the last in a unit's queue: it pushes its own ideas in front.
  function standingOrder(mind) {
    const { type, data } = mind.GetOrders().pop() ?? {};
    switch (type) {
      case "Gather": {
        const returning = mind.GetCurrentState().includes("RETURNINGRESOURCE");
        return ["gather", idOf(returning ? data.formerTarget : data.target), data.type.generic];
      }
      case "GatherNearPosition":
        return ["gather", null, data.type.generic];
      case "Repair":
        return [part(data.target, IID_Foundation) ? "build" : "repair", idOf(data.target), null];
      case "Heal":
        return data.force ? ["repair", idOf(data.target), null] : ["idle", null, null];
      case "Garrison":
        return ["board", idOf(data.target), null];
      case "Walk":
        return [data.force ? "move" : "idle", null, null];
      case "WalkAndFight":
        return ["attackMove", null, null];
      case "Attack":
        return data.force ? ["attack", idOf(data.target), null] : ["idle", null, null];
      default:
        return ["idle", null, null];
    }
  }

  function look(player) {
    const state = QueryPlayerIDInterface(player);
    const technologies = QueryPlayerIDInterface(player, IID_TechnologyManager);
    const units = [], buildings = [], enemies = [], slipping = [];
    for (const entity of ranges.GetEntitiesByPlayer(player)) {
      const ship = part(entity, IID_Garrisonable)?.HolderID();
      const row = outward(entity, place(ship || entity));
      if (!row) continue;
      const mind = part(entity, IID_UnitAI);
      if (mind) {
        const state = ship ? ["idle", null, null, idOf(ship)] : [...standingOrder(mind), null];
        units.push(row.concat(state));
        continue;
      }
      const queue = part(entity, IID_ProductionQueue)?.GetQueue() ?? [];
      row.push(queue.map(item => [
        item.unitTemplate ?? item.technologyTemplate, item.count ?? 1, item.progress > 0,
      ]));
      buildings.push(row);
      if (part(entity, IID_TerritoryDecay)?.IsDecaying()) slipping.push(row[0]);
    }
    const diplomacy = state.IsEnemy ? state : QueryPlayerIDInterface(player, IID_Diplomacy);  // 0.27
    for (const other of players.filter(other => diplomacy.IsEnemy(other)))
      for (const entity of ranges.GetEntitiesByPlayer(other)) {
        const row = sees(player, entity) && outward(entity);
        if (row) enemies.push([...row, other]);
      }
    return {
      units, buildings, enemies, slipping,
      stock: state.GetResourceCounts(),
      supply: [state.GetPopulationCount(), state.GetPopulationLimit(), state.GetMaxPopulation()],
      researched: [...technologies.GetResearchedTechs()],
    };
  }

  // For each player, the templates and technologies of its civilisation.
  const waresOf = player => wares[player - 1];
  const categories = new Map(wares.flat().filter(name => !TechnologyTemplates.Has(name)).map(name => {
    const { BuildRestrictions, TrainingRestrictions } = templates.GetTemplate(name);
    return [name, (BuildRestrictions ?? TrainingRestrictions)?.Category];
  }));

  function allowed(player) {
    const technologies = QueryPlayerIDInterface(player, IID_TechnologyManager);
    const limits = QueryPlayerIDInterface(player, IID_EntityLimits);
    const [most, count] = [limits.GetLimits(), limits.GetCounts()];
    return waresOf(player).filter(name => {
      if (!categories.has(name)) return technologies.CanResearch(name);
      const category = categories.get(name);
      return technologies.CanProduce(name) && !(count[category] >= most[category]);
    });
  }

  const nodeKinds = new Map();

  // What never changes about a node, or null for what nobody should be sent to: game that flees
  // or fights back, and fish.
  function nodeKind(entity) {
    const name = templates.GetCurrentTemplateName(entity).replace("mirage|", "");
    if (!nodeKinds.has(name)) {
      const { ResourceSupply, Obstruction, UnitAI, Identity } = templates.GetTemplate(name);
      const wild = UnitAI && !GetIdentityClasses(Identity).includes("Domestic");
      const box = Obstruction?.Static;
      nodeKinds.set(name, !ResourceSupply || wild || ResourceSupply.Type === "food.fish" ? null : [
        ResourceSupply.Type.split(".")[0],
        +ResourceSupply.MaxGatherers,
        box ? Math.max(+box["@width"], +box["@depth"]) : 1,
      ]);
    }
    return nodeKinds.get(name);
  }

  const reported = new Map(players.map(player => [player, new Map()]));

  // A forest is long and changes little, so only the differences since the last call are sent.
  function nodeChanges(player) {
    const before = reported.get(player), now = new Map(), changed = [];
    const candidates = [IID_ResourceSupply, IID_Mirage].flatMap(Engine.GetEntitiesWithInterface);
    for (const entity of candidates) {
      if (ranges.GetLosVisibility(entity, player) === "hidden") continue;
      const supply = QueryMiragedInterface(entity, IID_ResourceSupply);
      const amount = Math.min(Math.ceil(supply?.GetCurrentAmount() ?? 0), FIELD_AMOUNT);
      const owner = amount && part(entity, IID_Ownership)?.GetOwner();
      if (!amount || owner > 0 && owner !== player) continue;
      if (before.get(entity) !== amount || part(entity, IID_UnitAI)) {
        const kind = nodeKind(entity), at = place(entity);
        if (!kind || !at || part(entity, IID_Foundation)) continue;
        const real = part(entity, IID_Mirage)?.GetParent();
        if (real) firstIds.set(entity, idOf(real));
        changed.push([idOf(entity), entity, tenths(at.x), tenths(at.y), amount, ...kind]);
      }
      now.set(entity, amount);
    }
    reported.set(player, now);
    return { gone: [...before.keys()].filter(entity => !now.has(entity)).map(idOf), changed };
  }

  function firstSite(player, template, spots) {
    const index = spots.findIndex(([x, z]) => {
      // The game turns a dock to face the water.
      const angle = gui.GetFoundationSnapData(player, { template, x, z }).angle ?? 0;
      return gui.SetBuildingPlacementPreview(player, { template, x, z, angle }).success;
    });
    gui.SetBuildingPlacementPreview(player, { template: "" });
    return index;
  }

  function inSight(player, points) {
    const side = system(IID_Terrain).GetMapSize();
    return points.map(([x, z]) => Math.min(x, z) >= 0 && Math.max(x, z) < side &&
      ranges.GetLosVisibilityPosition(x, z, player) === "visible");
  }

  // What is public before the match: the lie of the land, and where each player starts.
  function land() {
    const terrain = system(IID_Terrain);
    const tiles = terrain.GetTilesPerSide(), metres = terrain.GetMapSize();
    const corners = Array.from({ length: tiles + 1 }, (_, index) => index * metres / tiles);
    const starts = players.map(player => ranges.GetEntitiesByPlayer(player)
      .filter(entity => part(entity, IID_Identity)?.HasClass("CivCentre"))
      .map(entity => outward(entity).slice(3, 5))[0]);
    const sea = system(IID_WaterManager).GetWaterLevel(0, 0);
    const heights = corners.map(z => corners.map(x => tenths(terrain.GetGroundLevel(x, z) - sea)));
    return { metres, heights, starts };
  }

  globalThis.rtsai = { look, allowed, nodeChanges, firstSite, inSight, land };
})
