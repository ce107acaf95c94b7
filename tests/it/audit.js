// What a reader would find wrong with report.html as it is now shown.
(() => {
  const faults = [];
  const overlap = (a, b, slack) =>
    a.left < b.right - slack && b.left < a.right - slack && a.top < b.bottom - slack && b.top < a.bottom - slack;
  const within = (inner, outer) =>
    inner.left >= outer.left - 0.5 && inner.right <= outer.right + 0.5 &&
    inner.top >= outer.top - 0.5 && inner.bottom <= outer.bottom + 0.5;

  function auditPlot(svg) {
    const [frame, title] = [svg.getBoundingClientRect(), svg.querySelector("title").textContent];
    if (frame.width < 250 || frame.height < 50 || frame.right > innerWidth) faults.push(`hidden: ${title}`);
    for (const path of svg.querySelectorAll("path")) {
      if (/NaN|inf/.test(path.getAttribute("d"))) faults.push(`no number: ${title}`);
      if (!within(path.getBoundingClientRect(), frame)) faults.push(`cut off: a shape in ${title}`);
    }
    const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    texts.forEach(([text, box], index) => {
      if (!within(box, frame)) faults.push(`cut off: ${text} in ${title}`);
      for (const [other, otherBox] of texts.slice(0, index)) {
        // A line's box is higher than its letters.
        if (overlap(box, otherBox, 2)) faults.push(`overlap: ${text} and ${other} in ${title}`);
      }
    });
  }

  document.querySelectorAll("main details").forEach((details) => (details.open = true));
  const plots = document.querySelectorAll("figure:not([hidden]) svg");
  plots.forEach(auditPlot);
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push("cut off: the page is wider than its window");
  // These could reach the network without breaking the policy.
  document.querySelectorAll("link, [http-equiv=refresh], a:not([href^='#'])")
    .forEach((element) => faults.push(`request: ${element.outerHTML}`));
  for (const link of document.querySelectorAll("a")) {
    if (!document.getElementById(link.getAttribute("href").slice(1))) faults.push(`dead link: ${link.outerHTML}`);
  }
  return [plots.length, faults];
})();
