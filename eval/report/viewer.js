"use strict";

// The viewer of the sample games, and its keys.

const endings = { won: "won", lost: "no move left", gave_up: "gave up", step_limit: "ran out of steps" };
const millisecondsAMove = 260, nearbyMoves = 8;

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
    this.section = root.closest("section").id;
    this.actions = {
      first: () => this.seek(0),
      back: (by = 1) => this.seek(this.step - by),
      play: () => this.play(!this.timer),
      forward: (by = 1) => this.seek(this.step + by),
      last: () => this.seek(Infinity),
      other: () => this.leap(() => this.follow((this.lineIndex + 1) % this.lines.length, this.step)),
      losing: () => this.winning && this.leap(() => this.follow(this.lines.indexOf(this.lost), this.loss.lastWinnable)),
      winning: () => {
        if (!this.winning) return;
        this.leap(() => this.follow(this.lines.indexOf(this.winning), this.loss.lastWinnable));
        this.play(true);
      },
    };
    select.addEventListener("change", () => this.leap(() => this.open(select.selectedIndex)));
    this.part("input").addEventListener("input", (event) => this.seek(event.target.valueAsNumber));
    for (const button of root.querySelectorAll("[data-do]")) {
      button.addEventListener("click", () => this.actions[button.dataset.do]());
    }
    // A button that kept the focus after a click would take Space for itself.
    root.addEventListener("click", (event) => event.detail && event.target.closest("button") && root.focus({ preventScroll: true }));
    // One that is scrolled away stops playing.
    new IntersectionObserver(() => this.inSight() > 0 || this.play(false)).observe(root);
    this.open(0);
  }

  // quietly makes a change without telling onmove.
  quietly(change) {
    const { onmove } = this;
    this.onmove = null;
    change();
    this.onmove = onmove;
  }

  // leap makes a change that Back should undo.
  leap(change) {
    this.quietly(change);
    this.onmove?.(true);
  }

  part(selector) {
    return this.root.querySelector(selector);
  }

  open(index) {
    const replay = this.replays[index];
    this.part("select").selectedIndex = this.index = index;
    this.deal = new Deal(replay);
    const lost = replay.lines.findIndex((line) => line.loss);
    this.loss = replay.lines[lost]?.loss;
    const winning = this.loss?.line ? [winningLine(replay.lines[lost])] : [];
    this.lines = [...replay.lines, ...winning].map((line) => {
      const moves = words(line.moves);
      let measure;
      const opinions = line.opinions?.map((o) => ({ measure: (measure = o.measure ?? measure), moves: words(o.moves), scores: o.scores ?? [] }));
      return { ...line, moves, opinions, measure, positions: this.deal.positions(moves) };
    });
    [this.lost, this.winning] = [this.lines[lost], this.lines[replay.lines.length]];
    const heights = this.lines.flatMap((line) => line.positions).flatMap((p) => this.deal.piles.map((place) => p[place].length));
    this.board = new Board(this.part(".board"), this.deal, heights.reduce((a, b) => Math.max(a, b)));
    this.part(".lines").replaceChildren(...this.lines.map((line, i) => {
      const button = Object.assign(element("button", "", line.agent), { title: line.agent });
      const cards = this.deal.home(line.positions.at(-1));
      button.append(element("small", "", line.end === "won" ? `won in ${line.moves.length}` : `lost, ${cards} home`));
      button.addEventListener("click", () => this.leap(() => this.follow(i, this.step)));
      return button;
    }));
    const [a, b = a] = this.lines.slice(0, replay.lines.length);
    this.fork = a.moves.findIndex((move, i) => move !== b.moves[i]);
    this.showLoss();
    // A lost game opens at the last position from which it is known to be winnable.
    this.follow(Math.max(lost, 0), Math.max(this.loss?.lastWinnable ?? 0, 0));
  }

  showLoss() {
    this.part(".loss").hidden = !this.loss;
    if (!this.loss) return;
    this.part(".loss p").textContent = explain(this.lost, this.deal);
    this.part("[data-do=losing]").textContent = this.loss.verdict === "thrown" ? "Go to the losing move" : "Go to its last sure chance";
    for (const button of this.root.querySelectorAll(".loss button")) button.hidden = !this.winning;
  }

  // loses reports whether the move after so many is the one that threw the game on show.
  loses(step) {
    return this.line.loss?.verdict === "thrown" && step === this.line.loss.lastWinnable;
  }

  follow(index, step) {
    [this.lineIndex, this.line] = [index, this.lines[index]];
    [...this.part(".lines").children].forEach((button, i) => button.setAttribute("aria-pressed", i === index));
    this.part("input").max = this.line.moves.length;
    this.drawTimeline();
    this.seek(step);
  }

  drawTimeline() {
    const { moves, positions, opinions = [], measure, loss } = this.line;
    const point = (step, share) => `${step / Math.max(moves.length, 1)} ${1 - share}`;
    const home = positions.map((p, i) => point(i, this.deal.home(p) / this.deal.cards.length));
    this.part(".home").setAttribute("d", `M0 1L${home.join("L")}V1Z`);
    const scores = opinions.map((o, i) => [i, o.scores[o.moves.indexOf(moves[i])]]).filter(([, score]) => score !== undefined);
    const scale = scaleOf(scores.map(([, score]) => score));
    this.part(".score").setAttribute("d", scores.map(([i, score], n) => (n ? "L" : "M") + point(i, scale(score))).join(""));
    const spanned = loss?.firstLost > 0 && loss.lastWinnable >= 0;
    const corners = spanned ? [point(loss.lastWinnable, 0), point(loss.lastWinnable, 1), point(loss.firstLost, 1), point(loss.firstLost, 0)] : [];
    this.part(".thrown").setAttribute("d", spanned ? `M${corners.join("L")}Z` : "");
    this.part(".legend").textContent = ["green: cards home", scores.length && `gold: ${measure} of the move played`, spanned && "red: where it was lost"]
      .filter(Boolean).join(" · ");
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
    this.root.classList.toggle("throwing", this.loses(this.step));
    this.part(".status").textContent = [
      move ? `${this.loses(this.step) ? "Loses" : "Next"}: ${this.deal.describe(position, move)}` : `The end: ${endings[end]}`,
      `${this.step} of ${moves.length} moves played`,
      home,
      this.fork < 0 ? "" : `The two games part at move ${this.fork + 1}.`,
    ].join("\n");
    this.showOpinion(position, move);
    this.showNearby();
    Object.assign(this.part(".link"), { href: `#${this.place()}`, textContent: "Copy link" });
    this.onmove?.(false);
  }

  showNearby() {
    const { moves, positions } = this.line;
    const first = Math.max(Math.min(this.step - 2, moves.length - nearbyMoves), 0);
    this.part(".moves").start = first + 1;
    this.part(".moves").replaceChildren(...moves.slice(first, first + nearbyMoves).map((move, i) => {
      const item = element("li", first + i === this.step ? "played" : "", this.deal.describe(positions[first + i], move));
      item.classList.toggle("losing", this.loses(first + i));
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

  // place returns the viewer's part of an address. SECTION/3/40 is that section's third game after
  // 40 moves, and SECTION/3/40/2 the same in its second line.
  place() {
    return [this.section, this.index + 1, this.step, ...(this.lineIndex ? [this.lineIndex + 1] : [])].join("/");
  }

  // inSight returns how many pixels of the viewer's height are in the window.
  inSight() {
    const { top, bottom } = this.root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }
}

// winningLine returns a lost game as it could have gone on.
function winningLine({ moves, loss }) {
  return {
    agent: "winning line",
    end: "won",
    moves: [...words(moves).slice(0, loss.lastWinnable), loss.line].join(" "),
    note: `A line that wins from move ${loss.lastWinnable + 1}, chosen with every card in sight.`,
  };
}

// explain words what is proved of a lost game.
function explain({ agent, end, moves, positions, loss }, deal) {
  const { verdict, lastWinnable, firstLost, unseen } = loss;
  if (verdict === "lost_at_deal") return "This game was lost at the deal: no play wins it.";
  if (verdict === "unfinished") return `${agent} ${endings[end]} while the game could still be won.`;
  if (verdict === "thrown") {
    const [played, better] = [moves[lastWinnable], words(loss.line)[0]].map((move) => deal.describe(positions[lastWinnable], move));
    const luck = unseen ? ` The solver sees the ${unseen} cards that were still hidden, so this may be bad luck and no mistake.` : "";
    return `${agent} threw the game at move ${firstLost}, ${played}. A win begins: ${better}.${luck}`;
  }
  const known = [lastWinnable >= 0 && `could be won after ${lastWinnable} moves`, firstLost >= 0 && `was lost after ${firstLost}`].filter(Boolean);
  return `The solver could not tell where ${agent} lost this game.${known.length ? ` It ${known.join(", and ")}.` : ""}`;
}

// scaleOf returns a map of scores onto 0 to 1, which leaves probabilities as they are.
function scaleOf(scores) {
  const least = scores.reduce((a, b) => Math.min(a, b), 0);
  const most = scores.reduce((a, b) => Math.max(a, b), 1);
  return (score) => (score - least) / (most - least);
}

const viewers = [...document.querySelectorAll(".viewer")].map((root) => new Viewer(root));

const keyActions = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", " ": "play", a: "other", l: "losing", w: "winning" };

// Keys go to the viewer that has the focus, even in its menu, which keeps Up, Down and Enter. Left
// and Right otherwise go to the viewer that is most in sight, unless a table may need them to scroll.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches(".scroll") || (key === " " && target.matches("button"))) return;
  const action = keyActions[key] ?? keyActions[key.toLowerCase()];
  const arrow = action === "back" || action === "forward";
  const focused = viewers.find((v) => v.root.contains(target) && v.inSight() > 0);
  const viewer = focused ?? (arrow && viewers.filter((v) => v.inSight() > 0).sort((a, b) => b.inSight() - a.inSight())[0]);
  if (!action || !viewer) return;
  event.preventDefault();
  viewer.root.focus({ preventScroll: true });
  viewer.actions[action](event.shiftKey ? 10 : 1);
});
