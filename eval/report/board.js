"use strict";

// A deal and its picture. The moves have been checked by the engine, so this only
// carries cards from place to place and knows no rule.

const suitSigns = { C: "♣\ufe0e", D: "♦\ufe0e", H: "♥\ufe0e", S: "♠\ufe0e" };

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
