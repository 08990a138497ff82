"use strict";

// Saves a plot from its picture on the page, so that the page holds each only once.
// png gives the resolution, the chunk that states it, and where in a file that goes.

function download(name, address) {
  Object.assign(document.createElement("a"), { download: name, href: address }).click();
}

async function savePNG(name, picture) {
  const cssPixelsAnInch = 96;
  const image = Object.assign(new Image(), { src: picture.src });
  await image.decode();
  const [width, height] = [image.width, image.height].map((pixels) => Math.round((pixels * png.dpi) / cssPixelsAnInch));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  const plain = await new Promise((resolve) => canvas.toBlob(resolve));
  const chunk = Uint8Array.from(atob(png.chunk), (c) => c.charCodeAt(0));
  const address = URL.createObjectURL(new Blob([plain.slice(0, png.at), chunk, plain.slice(png.at)], { type: "image/png" }));
  download(name, address);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

for (const button of document.querySelectorAll("figure [data-save]")) {
  const [name, picture] = [button.dataset.save, button.closest("figure").querySelector("img")];
  button.addEventListener("click", () => (name.endsWith(".svg") ? download(name, picture.src) : savePNG(name, picture)));
}
