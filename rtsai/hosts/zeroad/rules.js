// Reads a civilisation's rules from the game's templates: everything that its starting
// entities lead to, by training, building and researching.
(function readRules(player) {
  const templates = Engine.QueryInterface(SYSTEM_ENTITY, IID_TemplateManager);
  const gui = Engine.QueryInterface(SYSTEM_ENTITY, IID_GuiInterface);
  const civ = QueryPlayerIDInterface(player, IID_Identity).GetCiv();
  const technologies = QueryPlayerIDInterface(player, IID_TechnologyManager);
  const items = Resources.GetCodes();

  const words = list => (list?._string ?? "").split(/\s+/).filter(Boolean);
  const priced = cost => Object.fromEntries(items.filter(i => cost?.[i]).map(i => [i, cost[i]]));
  const pending = names => names.filter(name => !technologies.IsTechnologyResearched(name));

  function entitiesIn(list) {
    return words(list)
      .map(name => name.replace(/\{(civ|native)\}/, civ))
      .filter(name => templates.TemplateExists(name) && !name.startsWith("gaia/"))
      .filter(name => !templates.GetTemplate(name).WallSet);  // A wall needs more than a point.
  }

  function technologiesIn(list) {
    return words(list)
      .map(name => [civ, "generic"].map(variant => name.replace("{civ}", variant)))
      .map(variants => variants.find(name => TechnologyTemplates.Has(name)))
      .filter(name => name && requirements(name))
      .flatMap(name => {
        const { top, bottom } = TechnologyTemplates.Get(name);
        return top ? [top, bottom] : [name];
      });
  }

  // False for a technology of another civilisation.
  function requirements(name) {
    return DeriveTechnologyRequirements(TechnologyTemplates.Get(name), civ);
  }

  function technology(name) {
    const data = TechnologyTemplates.Get(name);
    const earlier = [name, data.pair].filter(Boolean).flatMap(n => requirements(n)[0]?.techs ?? []);
    return {
      template: name,
      role: "research",
      cost: priced(data.cost),
      seconds: data.researchTime ?? 0,
      requires: pending(earlier),
    };
  }

  function weapon(template, data) {
    const kind = ["Ranged", "Melee"].find(name => data.attack?.[name]?.Damage);
    if (!kind) return undefined;
    const { Damage, repeatTime, maxRange } = data.attack[kind];
    const rate = (data.buildingAI?.defaultArrowCount ?? 1) * 1000 / repeatTime;
    const { Bonuses, RestrictedClasses } = template.Attack[kind];
    const perSecond = ([name, points]) => [name, +(points * rate).toFixed(2)];
    return {
      damage: Object.fromEntries(Object.entries(Damage).map(perSecond)),
      range: maxRange,
      bonuses: Object.fromEntries([
        ...Object.values(Bonuses ?? {}).map(bonus => [bonus.Classes, +bonus.Multiplier]),
        ...words(RestrictedClasses).map(name => [name, 0]),
      ]),
    };
  }

  // Since 0.27 there may be several, and `!` marks one that must not have been researched.
  function requiredBy({ requiredTechnology, requirements }) {
    if (requiredTechnology) return [requiredTechnology];
    const named = [requirements, requirements?.All].flatMap(all => words(all?.Techs));
    return named.filter(name => !name.startsWith("!"));
  }

  function entity(name) {
    const template = templates.GetTemplate(name);
    const data = gui.GetTemplateData(player, { templateName: name });
    const classes = GetIdentityClasses(template.Identity);
    const restrictions = template.BuildRestrictions ?? template.TrainingRestrictions;
    const { width = 1, depth = 1 } = data.obstruction?.shape ?? {};
    // Cavalry only hunts, whereas a gatherer of food has to take any node of it.
    const rates = Object.keys(template.Builder && data.resourceGatherRates || {});
    const gathers = items.filter(item => rates.some(rate => rate.startsWith(item)));
    const role = classes.includes("Structure") ? "building"
      : gathers.length && !classes.includes("Soldier") ? "worker" : "soldier";
    return {
      template: name,
      role,
      classes,
      cost: priced(data.cost),
      seconds: +data.cost.time.toFixed(2),
      requires: pending(requiredBy(data)),
      makes: [
        ...entitiesIn(template.Builder?.Entities),
        ...entitiesIn(template.Trainer?.Entities),
        ...technologiesIn(template.Researcher?.Technologies),
      ],
      limit: +restrictions?.MatchLimit,
      size: Math.max(width, depth),
      supply: data.cost.population,
      provides: data.population?.bonus,
      gathers,
      accepts: data.resourceDropsite?.types,
      yields: template.ResourceSupply?.Type.split(".")[0],
      repairs: !!template.Builder,
      carries: classes.includes("Ship") && data.garrisonHolder?.capacity > 1
        && data.garrisonHolder.capacity,
      shore: restrictions?.PlacementType === "shore",
      hp: Math.round(data.health),
      speed: data.speed && +data.speed.walk.toFixed(2),
      armour: data.resistance?.Damage,
      ...weapon(template, data),
    };
  }

  const found = new Map();
  const open = Engine.QueryInterface(SYSTEM_ENTITY, IID_RangeManager)
    .GetEntitiesByPlayer(player).map(id => templates.GetCurrentTemplateName(id));
  const starts = [...new Set(open)];
  for (const name of open) {
    if (found.has(name)) continue;
    const facts = TechnologyTemplates.Has(name) ? technology(name) : entity(name);
    found.set(name, facts);
    open.push(...facts.makes ?? []);
  }
  // What a type lacks is left out.
  const present = ([, value]) => value && value.length !== 0;
  const brief = facts => Object.fromEntries(Object.entries(facts).filter(present));
  return { code: civ, items, starts, types: [...found.values()].map(brief) };
})
