const CHECK_MILLISECONDS = 250;
const MOST_SUGGESTIONS = 30;

/** The lines of a node's form. Those that are seldom set are folded away until they have a value. */
class Form {
  #fields = new Map();
  #timer = null;

  /** `check(label)` is called while a line is typed in, `enter(label)` when that is done, and `pick(then)` for a place. */
  constructor(lines, names, { check, enter, pick }) {
    Object.assign(this, { names, check, enter, pick });
    const rows = (rare) => lines.filter((line) => line.rare === rare).map((line) => this.#row(line));
    const [usual, more] = [rows(false), rows(true)];
    this.element = el("div", { class: "form" }, ...usual, more.length ? el("details", {}, el("summary", {}, `${more.length} more`), ...more) : "");
    this.update(lines);
  }

  /** Show what the file says now, except in a line that is being changed. */
  update(lines) {
    for (const { label, text, note } of lines) {
      const field = this.#fields.get(label);
      if (field.input.value === field.text) field.input.value = text;
      field.text = text;
      setText(field.note, note ?? "");
    }
  }

  hasLines(lines) {
    return lines.length === this.#fields.size && lines.every(({ label }) => this.#fields.has(label));
  }

  /** By their labels. */
  typed(labels = [...this.#fields.keys()]) {
    return Object.fromEntries(labels.map((label) => [label, this.#fields.get(label).input.value]));
  }

  /** Say what is wrong with a line, or that nothing is. `entered` is the text that the file has taken. */
  blame(label, error = "", entered = null) {
    const field = this.#fields.get(label);
    setText(field.error, error);
    field.input.ariaInvalid = Boolean(error);
    if (field.input.value === entered) field.text = entered;
  }

  focus(label) {
    const { input } = this.#fields.get(label) ?? this.#fields.values().next().value ?? {};
    if (label && input) input.closest("details")?.setAttribute("open", "");
    input?.focus();
  }

  #row({ label, about, takes, text, choices, names, rows, place }) {
    const suggestions = el("datalist", { id: `names-${Math.random()}` });
    const options = [...new Set(["", ...choices, text])].map((choice) => new Option(choice || takes, choice));
    const input = choices.length
      ? el("select", {}, ...options)
      : el(rows ? "textarea" : "input", { placeholder: takes, spellcheck: false, autocomplete: "off", list: suggestions.id, rows: Math.min(6, text.split("\n").length + 1) });
    const field = { input, text: "", error: el("p", { class: "error", role: "alert" }), note: el("p", { class: "muted" }) };
    this.#fields.set(label, field);
    input.name = input.ariaLabel = label;
    const enter = () => (clearTimeout(this.#timer), input.value !== field.text && this.enter(label));
    input.onchange = enter;
    input.oninput = () => {
      this.#suggest(suggestions, input.value, this.names[names] ?? []);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.check(label), CHECK_MILLISECONDS);
    };
    input.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && rows && (ctrlKey || metaKey)) enter();
      if (key === "Escape") (input.value = field.text), this.blame(label);
    };
    const put = (position) => {
      const [before, after] = place === "only" ? ["", ""] : [input.value.slice(0, input.selectionStart), input.value.slice(input.selectionEnd)];
      input.value = `${before}${/[^\s:,[]$/.test(before) ? ", " : ""}[${position.join(", ")}]${after}`;
      enter();
    };
    const picker = place ? el("button", { type: "button", title: "Pick a place on the map", "aria-label": `Pick ${label} on the map`, onclick: () => this.pick(put, input) }, "Map") : "";
    return el("div", { class: "line" }, el("span", { title: about }, label), el("div", {}, input, picker), suggestions, field.error, el("p", { class: "muted" }, about), field.note);
  }

  /** Offer the names that would complete the last word. */
  #suggest(list, text, names) {
    const [, before, word] = text.match(/^(.*?)([\w.]*)$/s);
    const fitting = word ? names.filter((name) => name.startsWith(word) && name !== word) : [];
    list.replaceChildren(...fitting.slice(0, MOST_SUGGESTIONS).map((name) => new Option(name, before + name)));
  }
}
