"use strict";

// Keeps the page's address at the viewer that was last used, and follows an address to its viewer.

// places holds each viewer's place when it was last written down.
const places = new Map(viewers.map((viewer) => [viewer, viewer.place()]));
const notice = document.getElementById("no-game");
let retry;

// goTo shows a place, and returns its viewer if it has one.
function goTo(place) {
  const [, section, game, step = 0, line = 1] = place.match(/^([^/]+)\/(\d+)(?:\/(\d+))?(?:\/(\d+))?$/) ?? [];
  const viewer = viewers.find((v) => v.section === section);
  if (!viewer?.replays[game - 1]) return null;
  let found;
  viewer.quietly(() => {
    viewer.open(game - 1);
    found = step <= viewer.lines[line - 1]?.moves.length;
    if (found) viewer.follow(line - 1, Number(step));
  });
  places.set(viewer, viewer.place());
  return found ? viewer : null;
}

// record writes a viewer's place in the address. A leap, or the first move in another viewer,
// makes an entry for Back to return to. Steps do not.
function record(viewer, leap) {
  const [before, place] = [places.get(viewer), viewer.place()];
  places.set(viewer, place);
  clearTimeout(retry);
  notice.hidden = true;
  for (const other of viewers) if (other !== viewer) other.play(false);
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
  const place = location.hash.slice(1);
  const viewer = goTo(place);
  notice.hidden = Boolean(!place || viewer || document.getElementById(place));
  viewer?.root.scrollIntoView({ block: "nearest" });
  // A browser moves the focus itself once it has followed an address.
  if (viewer) setTimeout(() => viewer.root.focus({ preventScroll: true }));
}

async function copyLink(viewer, event) {
  event.preventDefault();
  const link = viewer.part(".link");
  viewer.play(false);
  record(viewer, false);
  viewer.root.focus({ preventScroll: true });
  try {
    await navigator.clipboard.writeText(link.href);
    link.textContent = "Copied";
  } catch {
    link.textContent = "See the address bar";
  }
}

addEventListener("popstate", followAddress);
followAddress();
for (const viewer of viewers) {
  viewer.onmove = (leap) => record(viewer, leap);
  viewer.part(".link").addEventListener("click", (event) => copyLink(viewer, event));
}
