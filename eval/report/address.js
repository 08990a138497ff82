"use strict";

// Keeps the page's address at the viewer that was last used. #SECTION/3/40 is that section's
// third game after 40 moves, and #SECTION/3/40/2 the same in its second line.

const placeOf = (viewer) => [viewer.section, viewer.index + 1, viewer.step, ...(viewer.lineIndex ? [viewer.lineIndex + 1] : [])].join("/");

// places holds each viewer's place when it was last written down.
const places = new Map(viewers.map((viewer) => [viewer, placeOf(viewer)]));
let retry;

// goTo shows a place, and returns its viewer if it has one.
function goTo(place) {
  const [section, game, step, line = 1] = place.split("/");
  const viewer = viewers.find((v) => v.section === section);
  if (!viewer?.replays[game - 1]) return null;
  viewer.quietly(() => {
    viewer.open(game - 1);
    viewer.follow(viewer.lines[line - 1] ? line - 1 : 0, Math.trunc(step) || 0);
  });
  places.set(viewer, placeOf(viewer));
  return viewer;
}

// record writes a viewer's place in the address. A leap, or the first move in another viewer,
// makes an entry for Back to return to. Steps do not.
function record(viewer, leap) {
  const [before, place] = [places.get(viewer), placeOf(viewer)];
  places.set(viewer, place);
  clearTimeout(retry);
  if (location.hash === `#${place}`) return;
  const elsewhere = !location.hash.startsWith(`#${viewer.section}/`);
  const write = (how, state, address) => {
    try {
      history[how](state, "", address);
    } catch {
      // Browsers refuse or ignore a burst of these, as from a key that is held down.
    }
  };
  // The entry that is left keeps where this viewer was.
  if (elsewhere) write("replaceState", before, location.href);
  const settle = (how) => {
    write(how, null, `#${place}`);
    if (location.hash !== `#${place}`) retry = setTimeout(settle, 500, how);
  };
  settle(leap || elsewhere ? "pushState" : "replaceState");
}

function followAddress() {
  clearTimeout(retry);
  viewers.forEach((viewer) => viewer.play(false));
  goTo(history.state ?? "");
  goTo(location.hash.slice(1))?.root.scrollIntoView({ block: "nearest" });
}

addEventListener("popstate", followAddress);
followAddress();
viewers.forEach((viewer) => (viewer.onmove = (leap) => record(viewer, leap)));
