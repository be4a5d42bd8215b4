// Puts <csm-related> between a MkDocs theme's search box and its results.
(() => {
  const element = (box) => {
    const related = document.createElement("csm-related");
    // The themes' own searches cannot find every term, Japanese least of all, so the element lists pages.
    for (const [name, value] of Object.entries({ for: box, search: "?q={q}", pages: "" })) related.setAttribute(name, value);
    return related;
  };

  // Outside the list of results, in which Material takes every link for a result.
  const material = (results) => {
    const related = element(".md-search__input");
    results.before(related);
    // Material closes its search at Tab, which would put these links beyond the keyboard's reach.
    results.closest(".md-search").addEventListener("keydown", (event) => {
      const stops = [document.querySelector(".md-search__input"), ...related.querySelectorAll("a")];
      const shown = stops.filter((stop) => stop.offsetParent);
      const at = shown.indexOf(event.target);
      const next = event.key === "Tab" && at >= 0 && shown[at + (event.shiftKey ? -1 : 1)];
      if (!next) return;
      event.preventDefault();
      event.stopPropagation();
      next.focus();
    });
  };

  const standard = (results) => {
    const related = element("mkdocs-search-query");
    results.before(related);
    // A link to a section of this same page would leave the dialog in front of it.
    related.addEventListener("click", (event) => {
      if (event.target.closest(".csm-pages a")) related.closest(".modal")?.querySelector("[data-bs-dismiss]").click();
    });
  };

  const start = () => {
    document.querySelectorAll(".md-search-result").forEach(material);
    document.querySelectorAll("#mkdocs-search-results").forEach(standard);
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
