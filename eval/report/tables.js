"use strict";

// Shows, by a fading edge and in words, where a table has more columns than are in sight.

for (const table of document.querySelectorAll(".scroll")) {
  const update = () => {
    const more = table.scrollLeft + table.clientWidth < table.scrollWidth - 1;
    table.nextElementSibling.querySelector(".more").hidden = !table.classList.toggle("cut", more);
  };
  table.addEventListener("scroll", update);
  new ResizeObserver(update).observe(table);
}
