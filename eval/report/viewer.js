"use strict";

// The replay viewer. The moves have been checked by the engine, so this only
// carries cards from place to place and knows no rule.

const suitSigns = { C: "♣\ufe0e", D: "♦\ufe0e", H: "♥\ufe0e", S: "♠\ufe0e" };
const endings = { won: "won", lost: "no move left", gave_up: "gave up", step_limit: "ran out of steps" };
const millisecondsAMove = 260, nearbyMoves = 8;

// Lengths are in columns of the board.
const margin = 0.2, tableauTop = 2, cardHeight = 1.2, fan = 0.34, tightestFan = 0.26, tallestUnsqueezed = 12;

const words = (text) => (text ? text.split(" ") : []);
const face = (card) => card.name[0].replace("T", "10") + suitSigns[card.name[1]];

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// parseMove returns the places of a move, and how many cards it carries.
function parseMove(move) {
  if (move === "draw") return { from: "s", to: "w", count: 1 };
  if (move === "redeal") return { from: "w", to: "s" };
  const [, from, to, count = 1] = move.match(/^(w|t\d+)-(f|t\d+)(?:x(\d+))?$/);
  return { from, to, count: Number(count) };
}

// A position maps each place (s, w, t1..., f1...) to its cards, bottom first.
class Deal {
  constructor(replay) {
    const cards = (text) => words(text).map((name) => ({ name }));
    this.start = { s: cards(replay.stock).reverse(), w: cards(replay.waste) };
    this.hasStock = Boolean(replay.stock || replay.waste);
    this.piles = replay.tableau.map((_, i) => `t${i + 1}`);
    this.piles.forEach((place, i) => (this.start[place] = cards(replay.tableau[i])));
    this.cards = Object.values(this.start).flat();
    // There is a foundation for each Ace.
    this.suits = this.cards.filter((c) => c.name[0] === "A").map((c) => c.name[1]).sort();
    this.foundations = this.suits.map((_, i) => `f${i + 1}`);
    this.foundations.forEach((place) => (this.start[place] = []));
  }

  // resolve returns the cards that a move takes, and where it takes them.
  resolve(position, move) {
    let { from, to, count = position[from].length } = parseMove(move);
    const cards = position[from].slice(-count);
    if (to === "f") {
      const [rank, suit] = cards[0].name;
      const below = "A23456789TJQK".indexOf(rank);
      to = this.foundations.find((place, i) => this.suits[i] === suit && position[place].length === below);
    }
    return { from, to, cards };
  }

  positions(moves) {
    const list = [this.start];
    for (const move of moves) {
      const position = list.at(-1);
      const { from, to, cards } = this.resolve(position, move);
      if (move === "redeal") cards.reverse();
      list.push({ ...position, [from]: position[from].slice(0, -cards.length), [to]: position[to].concat(cards) });
    }
    return list;
  }

  home(position) {
    return this.foundations.reduce((sum, place) => sum + position[place].length, 0);
  }

  describe(position, move) {
    if (move === "draw" || move === "redeal") return move;
    const { from, to, cards } = this.resolve(position, move);
    const name = (place) => ({ w: "waste", f: "home" })[place[0]] ?? `pile ${place.slice(1)}`;
    return `${face(cards[0])}${cards.length > 1 ? ` +${cards.length - 1}` : ""} ${name(from)} → ${name(to)}`;
  }
}

class Board {
  constructor(node, deal, tallest) {
    const columns = Math.max(deal.piles.length, deal.foundations.length + (deal.hasStock ? 3.5 : 0), 10);
    this.deal = deal;
    this.depth = Math.max(fan * (Math.min(Math.max(tallest, 5), tallestUnsqueezed) - 1), tightestFan * (tallest - 1));
    node.style.setProperty("--columns", columns + 2 * margin - 0.12);
    node.style.setProperty("--rows", tableauTop + this.depth + cardHeight + margin);
    node.replaceChildren();

    this.slots = {};
    const slot = (place, column, y, sign) => {
      const at = { x: margin + column, y };
      this.slots[place] = { ...at, node: node.appendChild(this.put(element("div", "slot", sign), at)) };
    };
    const tag = (column, y, text) => node.appendChild(this.put(element("div", "tag", text), { x: margin + column, y }));
    if (deal.hasStock) {
      slot("s", 0, margin);
      slot("w", 1, margin);
      this.counts = { s: tag(0, margin + cardHeight + 0.06), w: tag(1, margin + cardHeight + 0.06) };
    }
    deal.foundations.forEach((place, i) => slot(place, columns - deal.foundations.length + i, margin, suitSigns[deal.suits[i]]));
    deal.piles.forEach((place, i) => {
      const column = (i + 0.5) * (columns / deal.piles.length) - 0.5;
      slot(place, column, tableauTop);
      tag(column, tableauTop - 0.24, i + 1);
    });
    for (const card of deal.cards) {
      card.node = node.appendChild(element("div", "card", face(card)));
      card.node.dataset.suit = suitSigns[card.name[1]];
      card.node.dataset.card = card.name;
    }
  }

  put(node, { x, y }) {
    node.style.setProperty("--x", x);
    node.style.setProperty("--y", y);
    return node;
  }

  // show lays the cards out, and marks those of the move that comes next.
  show(position, move) {
    const next = move ? this.deal.resolve(position, move) : { cards: [] };
    for (const [place, slot] of Object.entries(this.slots)) {
      const cards = position[place];
      slot.node.classList.toggle("target", place === next.to && cards.length === 0);
      const dy = place[0] === "t" ? Math.min(fan, this.depth / Math.max(cards.length - 1, 1)) : 0;
      cards.forEach((card, i) => {
        // The waste's top three cards are fanned.
        const shown = place === "w" ? Math.max(i - Math.max(cards.length - 3, 0), 0) : 0;
        const { classList, dataset, style } = this.put(card.node, { x: slot.x + 0.48 * shown, y: slot.y + dy * i });
        [dataset.place, style.zIndex] = [place, i + 1];
        classList.toggle("red", "DH".includes(card.name[1]));
        classList.toggle("down", place === "s");
        classList.toggle("buried", dy === 0 && i < cards.length - 3);
        classList.toggle("next", next.cards.includes(card));
        classList.toggle("target", place === next.to && place !== "w" && i === cards.length - 1);
      });
    }
    if (this.counts) {
      this.counts.s.textContent = position.s.length;
      this.counts.w.textContent = position.w.length;
    }
  }
}

class Viewer {
  constructor(root) {
    this.root = root;
    this.replays = JSON.parse(this.part("script").textContent);
    const select = this.part("select");
    this.replays.forEach((replay, i) => {
      if (replay.group !== select.lastChild?.label) {
        select.append(Object.assign(element("optgroup", ""), { label: replay.group }));
      }
      select.lastChild.append(new Option(replay.title, i));
    });
    select.addEventListener("change", () => this.open(select.selectedIndex));
    this.part("input").addEventListener("input", (event) => this.seek(event.target.valueAsNumber));
    this.actions = {
      first: () => this.seek(0),
      back: (by = 1) => this.seek(this.step - by),
      play: () => this.play(!this.timer),
      forward: (by = 1) => this.seek(this.step + by),
      last: () => this.seek(Infinity),
      other: () => this.follow((this.lines.indexOf(this.line) + 1) % this.lines.length),
    };
    for (const button of root.querySelectorAll("[data-do]")) {
      button.addEventListener("click", () => this.actions[button.dataset.do]());
    }
    this.open(0);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  open(index) {
    const replay = this.replays[index];
    this.part("select").selectedIndex = index;
    this.deal = new Deal(replay);
    this.lines = replay.lines.map((line) => {
      const moves = words(line.moves);
      let measure;
      const opinions = line.opinions?.map((o) => ({ measure: (measure = o.measure ?? measure), moves: words(o.moves), scores: o.scores ?? [] }));
      return { ...line, moves, opinions, measure, positions: this.deal.positions(moves) };
    });
    const heights = this.lines.flatMap((line) => line.positions).flatMap((p) => this.deal.piles.map((place) => p[place].length));
    this.board = new Board(this.part(".board"), this.deal, heights.reduce((a, b) => Math.max(a, b)));
    this.part(".lines").replaceChildren(...this.lines.map((line, i) => {
      const button = Object.assign(element("button", "", line.agent), { title: line.agent });
      const cards = this.deal.home(line.positions.at(-1));
      button.append(element("small", "", line.end === "won" ? `won in ${line.moves.length} moves` : `lost, ${cards} cards home`));
      button.addEventListener("click", () => this.follow(i));
      return button;
    }));
    // A disagreement opens where the two games part.
    const [a, b = a] = this.lines;
    this.fork = a.moves.findIndex((move, i) => move !== b.moves[i]);
    this.step = Math.max(this.fork, 0);
    this.follow(0);
  }

  follow(index) {
    this.line = this.lines[index];
    [...this.part(".lines").children].forEach((button, i) => button.setAttribute("aria-pressed", i === index));
    this.part("input").max = this.line.moves.length;
    this.drawTimeline();
    this.seek(this.step);
  }

  drawTimeline() {
    const { moves, positions, opinions = [], measure } = this.line;
    const point = (step, share) => `${step / Math.max(moves.length, 1)} ${1 - share}`;
    const home = positions.map((p, i) => point(i, this.deal.home(p) / this.deal.cards.length));
    this.part(".home").setAttribute("d", `M0 1L${home.join("L")}V1Z`);
    const scores = opinions.map((o, i) => [i, o.scores[o.moves.indexOf(moves[i])]]).filter(([, score]) => score !== undefined);
    const scale = scaleOf(scores.map(([, score]) => score));
    this.part(".score").setAttribute("d", scores.map(([i, score], n) => (n ? "L" : "M") + point(i, scale(score))).join(""));
    this.part(".legend").textContent = "green: cards home" + (scores.length ? ` · gold: ${measure} of the move played` : "");
  }

  seek(step) {
    this.play(false);
    this.show(step);
  }

  show(step) {
    const { moves, positions, end } = this.line;
    this.step = Math.min(Math.max(step, 0), moves.length);
    const [position, move] = [positions[this.step], moves[this.step]];
    const home = `${this.deal.home(position)} of ${this.deal.cards.length} cards home`;
    this.board.show(position, move);
    this.part(".board").ariaLabel = `The board after ${this.step} moves, with ${home}`;
    this.part("input").value = this.step;
    this.part(".status").textContent = [
      move ? `Next: ${this.deal.describe(position, move)}` : `The end: ${endings[end]}`,
      `${this.step} of ${moves.length} moves played`,
      home,
      this.fork < 0 ? "" : `The two games part at move ${this.fork + 1}.`,
    ].join("\n");
    this.showOpinion(position, move);
    this.showNearby();
  }

  showNearby() {
    const { moves, positions } = this.line;
    const first = Math.max(Math.min(this.step - 2, moves.length - nearbyMoves), 0);
    this.part(".moves").start = first + 1;
    this.part(".moves").replaceChildren(...moves.slice(first, first + nearbyMoves).map((move, i) => {
      const item = element("li", first + i === this.step ? "played" : "", this.deal.describe(positions[first + i], move));
      item.addEventListener("click", () => this.seek(first + i));
      return item;
    }));
  }

  showOpinion(position, played) {
    const { measure, moves = [], scores = [] } = this.line.opinions?.[this.step] ?? {};
    const scale = scaleOf(scores);
    const heading = this.line.note ?? (moves.length ? `The agent's ${measure}` : played ? "The agent scored no moves here." : "");
    this.part(".opinion").classList.toggle("scored", Boolean(this.line.opinions));
    this.part(".opinion").replaceChildren(element("p", "", heading), ...moves.map((move, i) => {
      const row = element("div", move === played ? "played" : "");
      row.style.setProperty("--share", `${100 * scale(scores[i])}%`);
      row.append(element("span", "", this.deal.describe(position, move)), element("span", "", scores[i].toFixed(3)));
      return row;
    }));
  }

  play(on) {
    clearInterval(this.timer);
    this.timer = null;
    this.part("[data-do=play]").setAttribute("aria-pressed", on);
    if (!on) return;
    if (this.step === this.line.moves.length) this.show(0);
    this.timer = setInterval(() => {
      this.show(this.step + 1);
      if (this.step === this.line.moves.length) this.play(false);
    }, millisecondsAMove);
  }

  // inSight returns how many pixels of the viewer's height are in the window.
  inSight() {
    const { top, bottom } = this.root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

// scaleOf returns a map of scores onto 0 to 1, which leaves probabilities as they are.
function scaleOf(scores) {
  const least = scores.reduce((a, b) => Math.min(a, b), 0);
  const most = scores.reduce((a, b) => Math.max(a, b), 1);
  return (score) => (score - least) / (most - least);
}

const viewers = [...document.querySelectorAll(".viewer")].map((root) => new Viewer(root));

// Keys go to the viewer that has the focus. The arrows, which have no other use
// on this page, otherwise go to the one that is most in sight.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select") || (key === " " && target.matches("button"))) return;
  const arrow = { ArrowLeft: "back", ArrowRight: "forward" }[key];
  const action = arrow ?? { Home: "first", End: "last", " ": "play", a: "other", A: "other" }[key];
  const focused = viewers.find((v) => v.root.contains(target) && v.inSight() > 0);
  const viewer = focused ?? (arrow && viewers.filter((v) => v.inSight() > 0).sort((a, b) => b.inSight() - a.inSight())[0]);
  if (!action || !viewer) return;
  event.preventDefault();
  viewer.root.focus({ preventScroll: true });
  viewer.actions[action](event.shiftKey ? 10 : 1);
});

// An address that ends in #SECTION/3/40 opens that section's third game after 40 moves.
function followLink() {
  const [section, game, step] = location.hash.slice(1).split("/");
  const viewer = viewers.find((v) => v.root.closest("section").id === section);
  if (!viewer?.replays[game - 1]) return;
  viewer.open(game - 1);
  viewer.seek(Math.trunc(step) || 0);
  viewer.root.scrollIntoView({ block: "nearest" });
}
addEventListener("hashchange", followLink);
followLink();
