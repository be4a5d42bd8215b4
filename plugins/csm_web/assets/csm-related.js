/*! csm-search <csm-related> */
(() => {
  if (customElements.get("csm-related")) return;

  const DEFAULT_SOURCE = new URL("api", document.currentScript?.src || location.href).href;
  const KINDS = ["related", "broader", "narrower"];
  const PAGE_KINDS = ["pages", "similar"];
  const FILTERS = ["where", "since", "until"];
  const WORDING = {
    en: { related: "Related", broader: "Broader", narrower: "Narrower", pages: "Pages", all: "Suggested searches",
      similar: "Similar pages", meant: "Showing terms for {q}" },
    ja: { related: "関連語", broader: "上位語", narrower: "下位語", pages: "ページ", all: "検索語の候補",
      similar: "関連記事", meant: "「{q}」の候補を表示しています" },
  };
  const PAUSE_MS = 150;
  const WATCH_MS = 200;
  const STALE_MS = 400;
  const MAX_CHARACTERS = 1000;
  const MAX_SIMILAR = 20;
  const MAX_WORDS = 4;

  // :where() has no specificity, so any rule of the site wins. When empty, the element has no box.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :where(csm-related) { display: block }
    csm-related:not(:has(.csm-group)):not([hidden]) { display: contents !important }
    :where(csm-related[hidden]) { display: none }
    :where(.csm-group, .csm-terms) { display: flex; gap: .25em .9em; align-items: baseline }
    :where(.csm-label) { flex: none; font-weight: 600 }
    :where(.csm-terms) { flex-wrap: wrap; overflow-wrap: anywhere }
    :where(.csm-pages .csm-terms, .csm-similar .csm-terms) { flex-direction: column }
    .csm-status { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

  // Strings become text nodes: nothing is ever parsed as HTML.
  const make = (tag, attributes, ...children) => {
    const node = document.createElement(tag);
    for (const name in attributes) node.setAttribute(name, attributes[name]);
    node.append(...children);
    return node;
  };

  // A document may give any address, so only a web address becomes a link.
  const address = (text, base = document.baseURI) => {
    const url = URL.canParse(text, base) && new URL(text, base);
    return url && /^https?:$/.test(url.protocol) ? url.href : "";
  };

  const json = async (url, signal) => {
    // The server is asked each time whether its answer still holds: a term may have been blocked since.
    const response = await fetch(url, { signal, cache: "no-cache" });
    if (!response.ok) throw new Error(`${url}: ${response.status}`);
    return response.json();
  };

  // Both kinds of source give { related, broader, narrower, pages, meant }, or some of them.
  // Asked for { similar }, they take the query for a page's address.
  const askServer = async (source, q, limits, filters, signal) => {
    const ask = (name, given) => json(`${source.replace(/\/$/, "")}/${name}?${new URLSearchParams([...Object.entries(given), ...filters])}`, signal);
    const links = (hits) => hits.map(({ title, url, shared }) => [title, url && address(url), shared]);
    if (limits.similar) return { similar: links(await ask("similar", { url: q, limit: Math.min(limits.similar, MAX_SIMILAR) })) };
    const row = async ([kind, limit]) => [kind, kind === "pages"
      ? links(await ask("search", { q, limit, snippets: false }))
      : (await ask(kind, { q, limit })).map((found) => found.term)];
    const meant = ask("interpret", { q }).then(({ text, changes }) => ["meant", changes.length ? text : ""]);
    return Object.fromEntries(await Promise.all([meant, ...Object.entries(limits).map(row)]));
  };

  // fold, checksum and pageKeys must agree with exports/spellings.py, exports/static.py and pages.py.
  const fold = (text) =>
    text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC").replace(/[^\p{L}\p{N}+#]/gu, "");

  const checksum = (text) => {
    let crc = -1;
    for (const byte of new TextEncoder().encode(text)) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc >>> 0;
  };

  // An export names a page by its path from the root or from the export, and by its query if that matters.
  const pageKeys = (page, source) => {
    const { pathname, search } = new URL(page, location.href);
    const [from, to] = [new URL(source).pathname.split("/").slice(0, -1), pathname.split("/")];
    while (from.length && from[0] === to[0]) [from, to].forEach((steps) => steps.shift());
    const paths = [pathname, "../".repeat(from.length) + to.join("/")].map((path) => path.replace(/(\/index)?(\.html?)?\/?$/i, "/"));
    return [...new Set([search, ""])].flatMap((query) => paths.map((path) => decodeURIComponent(path + query)));
  };

  const katakana = (text) => text.replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));

  // An export holds single terms, so other text is cut: at its spaces, or else between Japanese words.
  const partsOf = (text) => {
    if (/\s/.test(text)) return text.split(/\s+/);
    // A run of katakana stays whole: the browser would cut a name that it does not know into other words.
    const segmenter = new Intl.Segmenter("ja", { granularity: "word" });
    const words = text.split(/([ァ-ヺー]+)/).flatMap((run, at) => at % 2 ? run : [...segmenter.segment(run)].map((word) => word.segment));
    // The browser takes many compounds for one word. Those in kanji are mostly made of pairs.
    if (words.length === 1) return /^(\p{sc=Han}{2}){2,}$/u.test(text) ? text.match(/../gu) : [];
    // The hiragana between words is grammar.
    return words.filter((word) => fold(word) && !/^\p{sc=Hiragana}+$/u.test(word));
  };

  const askFiles = async (source, query, limits, filters, signal) => {
    if (filters.length) throw new Error("an export cannot be filtered here: give the filter to `export static`");
    const { shards } = await json(source, signal);
    const read = {};
    const record = async (key) => {
      const number = checksum(key) % shards;
      const { terms } = await (read[number] ??= json(new URL(`csm-terms-${shards}-${number}.json`, source), signal));
      return Object.hasOwn(terms, key) && (terms[key] ?? [[], [], [], 0]); // null: known, with nothing to show
    };
    const links = (pages) => pages.map(([title, url, shared]) => [title, address(url, source), shared]);
    if (limits.similar) {
      for (const key of pageKeys(query, source)) {
        const pages = await record(key);
        if (pages) return { similar: links(pages) };
      }
      return {};
    }
    const entry = async (text) => {
      const key = fold(text);
      let found = await record(key);
      // It is read as another term: an alias, or a katakana word that was typed in hiragana.
      const meant = found ? found.meant : /^[ぁ-ゖー]{3,}$/.test(text) && katakana(text);
      if (meant) found = await record(fold(meant));
      if (typeof found === "string") found = await record(found); // It names the usual spelling.
      if (!found) return null;
      const [related, broader, narrower, documents, pages = []] = found;
      return { key, related, broader, narrower, documents, pages: links(pages), text, meant };
    };
    const entries = async (text) => {
      const whole = await entry(text);
      if (whole) return [whole];
      const parts = partsOf(text);
      return parts.length > MAX_WORDS ? [] : (await Promise.all(parts.map(entries))).flat();
    };
    const found = await entries(query);
    if (found[0]?.key === fold(query)) return found[0];
    // What several words share comes first, then the rarest word's terms: it says most about the topic.
    const terms = found.sort((a, b) => a.documents - b.documents).flatMap(({ related }) => related);
    const votes = (term) => terms.filter((other) => other === term).length;
    // Without one word's list, the others' could be about anything unless they agree.
    const needed = found.every(({ related }) => related.length) ? 1 : 2;
    const typed = [...partsOf(query).map(fold), ...found.map(({ key, meant }) => (meant ? fold(meant) : key))];
    const kept = [...new Set(terms)].filter((term) => votes(term) >= needed && !typed.includes(fold(term)));
    const changed = found.filter(({ meant }) => meant);
    const meant = changed.length ? changed.reduce((whole, part) => whole.replace(part.text, () => part.meant), query) : "";
    return { related: kept.sort((a, b) => votes(b) - votes(a)), meant };
  };

  customElements.define("csm-related", class extends HTMLElement {
    static observedAttributes = ["query", ...FILTERS];
    #status = make("span", { class: "csm-status", role: "status" });
    #connection;
    #request;
    #timer;
    #watch;
    #typing = false;
    #seen = {};
    #query = "";
    #shown;

    connectedCallback() {
      this.#connection = new AbortController();
      const on = (target, types, listener) => types.forEach((type) =>
        target.addEventListener(type, listener, { capture: true, signal: this.#connection.signal }));
      // Listening on the window also finds a search box that is drawn later.
      on(window, ["input", "compositionend"], (event) => {
        if (event.target !== this.#box) return;
        this.#cancel();
        this.#typing = true;
        if (!event.isComposing) this.#timer = setTimeout(() => this.#show(event.target.value), PAUSE_MS);
      });
      // A link carries the form's other fields, which may have changed since it was drawn.
      on(window, ["change"], () => this.#relink());
      on(this, ["pointerover", "focusin", "click"], () => this.#relink());
      // No event tells that a script has changed the box or the address.
      this.#watch = setInterval(() => this.#follow(), WATCH_MS);
      this.#seen = {};
      this.#typing = false;
      this.#follow();
    }

    disconnectedCallback() {
      this.#connection.abort();
      clearInterval(this.#watch);
      this.#cancel();
    }

    attributeChangedCallback() {
      if (this.isConnected && this.#connection) this.#follow();
    }

    get #box() {
      const name = this.getAttribute("for");
      try {
        return name && (document.getElementById(name) || document.querySelector(name));
      } catch {
        return null; // An id that is not there yet, and is no valid selector either.
      }
    }

    get #parameter() {
      return this.getAttribute("param") || (this.#box?.form && this.#box.name) || "q";
    }

    get #filters() {
      const values = (name) => (this.getAttribute(name) ?? "").split(";").map((value) => value.trim()).filter(Boolean);
      return FILTERS.flatMap((name) => values(name).map((value) => [name, value]));
    }

    get #places() {
      return {
        given: this.getAttribute("query") ?? (this.hasAttribute("similar") ? location.href.split("#")[0] : null),
        filters: String(this.#filters),
        box: this.#box?.value ?? "",
        address: new URLSearchParams(location.search).get(this.#parameter) ?? "",
      };
    }

    // Show the query from whichever place has changed.
    #follow() {
      const [before, now] = [this.#seen, this.#places];
      if (now.given !== before.given) this.#show(now.given ?? (now.box || now.address));
      else if (this.#typing) return;
      else if (now.filters !== before.filters) this.#show(now.box === before.box ? this.#query : now.box);
      else if (now.box !== before.box) this.#show(now.box);
      else if (now.address !== before.address) this.#show(now.given ?? (now.address || now.box));
    }

    #cancel() {
      clearTimeout(this.#timer);
      this.#request?.abort();
    }

    // How many links each wanted row may have.
    get #limits() {
      const number = (name, usual) => Math.min(Math.max(parseInt(this.getAttribute(name)) || usual, 1), 100);
      if (this.hasAttribute("similar")) return { similar: number("similar", 5) };
      const kinds = KINDS.filter((kind) => this.getAttribute("show")?.includes(kind) ?? true);
      const limits = Object.fromEntries(kinds.map((kind) => [kind, number("limit", 8)]));
      return this.hasAttribute("pages") ? { ...limits, pages: number("pages", 5) } : limits;
    }

    async #show(text, chosen = false) {
      this.#cancel();
      this.#typing = false;
      this.#seen = this.#places;
      const query = (this.#query = text.trim());
      const { signal } = (this.#request = new AbortController());
      // The old terms stay for a moment, so that a quick answer replaces them without a flicker.
      this.#timer = setTimeout(() => this.#draw([]), STALE_MS);
      const limits = this.#limits;
      let found = {};
      try {
        const source = new URL(this.getAttribute("src") || DEFAULT_SOURCE, document.baseURI);
        const ask = source.pathname.endsWith(".json") ? askFiles : askServer;
        if (query && query.length <= MAX_CHARACTERS) found = await ask(source.href, query, limits, this.#filters, signal);
      } catch (error) {
        if (!signal.aborted) console.warn("csm-related:", error);
      }
      if (signal.aborted) return;
      clearTimeout(this.#timer);
      // A term is shown once, under the heading that says most about it, and never for itself.
      const taken = [fold(query), fold(found.meant || "")];
      const rows = {};
      for (const kind of PAGE_KINDS) rows[kind] = (found[kind] ?? []).filter(([, url]) => url).slice(0, limits[kind]);
      for (const kind of ["broader", "narrower", "related"]) {
        rows[kind] = (found[kind] ?? []).filter((term) => !taken.includes(fold(term))).slice(0, limits[kind] ?? 0);
        taken.push(...rows[kind].map(fold));
      }
      this.#draw(Object.keys(limits).map((kind) => [kind, rows[kind]]).filter(([, row]) => row.length), found.meant);
      this.querySelector(".csm-pages")?.classList.toggle("csm-chosen", chosen);
      // The link that had the focus has gone.
      if (chosen) (this.querySelector(".csm-pages a") || this.#box)?.focus();
    }

    #draw(groups, meant) {
      // Drawing the same links again would take the keyboard's focus away.
      const content = JSON.stringify([groups, meant || ""]);
      if (content === this.#shown) return;
      this.#shown = content;
      const wording = WORDING[this.closest("[lang]")?.lang.slice(0, 2).toLowerCase()] || WORDING.en;
      const label = (kind) => this.getAttribute(`label-${kind}`) ?? wording[kind];
      const link = (item, kind) => PAGE_KINDS.includes(kind)
        ? make("a", { href: item[1], ...(item[2]?.length && { title: item[2].join(", ") }) }, item[0] || item[1])
        : Object.assign(make("a", {}, item), { onclick: (event) => this.#choose(event, item, kind) });
      // Roles in place of <ul> and <li>, which a site's rules for prose would give bullets and margins.
      const rows = groups.map(([kind, items]) =>
        make("div", { class: `csm-group csm-${kind}` },
          make("span", { class: "csm-label", "aria-hidden": true }, label(kind)),
          make("div", { class: "csm-terms", role: "list", "aria-label": label(kind) },
            ...items.map((item) => make("span", { role: "listitem" }, link(item, kind))))));
      if (this.#status.parentNode !== this) this.replaceChildren(this.#status);
      this.#status.nextSibling?.remove();
      const name = label(this.hasAttribute("similar") ? "similar" : "all");
      const notes = meant ? [label("meant").replace("{q}", () => meant)] : [];
      const noted = notes.map((note) => make("div", { class: "csm-meant" }, note));
      if (rows.length) this.append(make("div", { role: "navigation", "aria-label": name }, ...noted, ...rows));
      const count = groups.flatMap(([, items]) => items).length;
      this.#status.textContent = count ? [...notes, `${name}: ${count}`].join(". ") : "";
      this.#relink();
    }

    #choose(event, term, kind) {
      const chosen = new CustomEvent("csm-select", { bubbles: true, cancelable: true, detail: { term, kind } });
      if (!this.dispatchEvent(chosen)) return event.preventDefault();
      if (!this.hasAttribute("pages") || event.ctrlKey || event.metaKey || event.shiftKey) return;
      // A theme that saw this click would close its search, or load the link by itself.
      event.preventDefault();
      event.stopPropagation();
      if (this.#box) {
        this.#box.value = term;
        // Some sites search at the one event, and some at the other.
        for (const type of ["input", "keyup"]) this.#box.dispatchEvent(new Event(type, { bubbles: type === "input" }));
      }
      this.#show(term, true);
    }

    #relink() {
      for (const link of this.querySelectorAll(".csm-group:not(.csm-pages, .csm-similar) a")) {
        const url = address(this.#searchFor(link.textContent));
        if (url) link.href = url;
      }
    }

    #searchFor(term) {
      const search = this.getAttribute("search");
      if (search?.includes("{q}")) return search.replaceAll("{q}", encodeURIComponent(term));
      // A form's fields shadow its properties, so `form.action` could be an input.
      const form = !search && this.#box?.form;
      const url = new URL(search || (form && form.getAttribute("action")) || location.pathname, document.baseURI);
      if (form) url.search = new URLSearchParams(form.getAttribute("method")?.toLowerCase() === "post" ? "" : new FormData(form));
      url.searchParams.set(this.#parameter, term);
      return url.href;
    }
  });
})();
