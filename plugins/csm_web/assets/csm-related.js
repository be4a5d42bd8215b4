/*! csm-search <csm-related> */
(() => {
  if (customElements.get("csm-related")) return;

  const DEFAULT_SOURCE = new URL("api", document.currentScript?.src || location.href).href;
  const KINDS = ["related", "broader", "narrower"];
  const WORDING = {
    en: { related: "Related", broader: "Broader", narrower: "Narrower", all: "Suggested searches" },
    ja: { related: "関連語", broader: "上位語", narrower: "下位語", all: "検索語の候補" },
  };
  const PAUSE_MS = 150;
  const MAX_CHARACTERS = 1000;
  const MAX_WORDS = 3;

  // :where() has no specificity, so any rule of the site wins. When empty, the element has no box.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    :where(csm-related) { display: block }
    csm-related:not(:has(.csm-group)):not([hidden]) { display: contents !important }
    :where(csm-related[hidden]) { display: none }
    :where(.csm-group, .csm-terms) { display: flex; gap: .25em .9em; align-items: baseline }
    :where(.csm-label) { flex: none; font-weight: 600 }
    :where(.csm-terms) { flex-wrap: wrap; overflow-wrap: anywhere }
    .csm-status { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];

  // Strings become text nodes: nothing is ever parsed as HTML.
  const make = (tag, attributes, ...children) => {
    const node = document.createElement(tag);
    for (const name in attributes) node.setAttribute(name, attributes[name]);
    node.append(...children);
    return node;
  };

  const json = async (url, options) => {
    const response = await fetch(url, options);
    if (!response.ok) throw new Error(`${url}: ${response.status}`);
    return response.json();
  };

  const askServer = async (source, q, kinds, limit, signal) => {
    const ask = async (kind) => {
      const url = `${source.replace(/\/$/, "")}/${kind}?${new URLSearchParams({ q, limit })}`;
      return [kind, (await json(url, { signal })).map((found) => found.term)];
    };
    return Object.fromEntries(await Promise.all(kinds.map(ask)));
  };

  // fold and checksum have twins in exports/spellings.py and exports/static.py.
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

  // Files are kept while the page is open. A failure forgets them all, as a new export may have come.
  const files = new Map();
  const file = (url) => {
    if (!files.has(url)) files.set(url, json(url, { cache: "no-cache" }));
    return files.get(url).catch((error) => {
      files.clear();
      throw error;
    });
  };

  const entry = async (source, text) => {
    const key = fold(text);
    const { shards } = await file(source);
    const { terms } = await file(new URL(`csm-terms-${shards}-${checksum(key) % shards}.json`, source).href);
    return Object.hasOwn(terms, key) && Object.fromEntries(KINDS.map((kind, i) => [kind, terms[key][i]]));
  };

  // An export holds single terms. For a few words, offer what is related to them all.
  const askFiles = async (source, query) => {
    const whole = await entry(source, query).catch(() => entry(source, query));
    const words = query.split(/\s+/);
    if (whole || words.length < 2 || words.length > MAX_WORDS) return whole || {};
    const lists = await Promise.all(words.map(async (word) => (await entry(source, word)).related || []));
    return { related: lists[0].filter((term) => lists.every((list) => list.includes(term))) };
  };

  customElements.define("csm-related", class extends HTMLElement {
    static observedAttributes = ["query"];
    #status = make("span", { class: "csm-status", role: "status" });
    #connection;
    #request;
    #timer;
    #shown;

    connectedCallback() {
      this.#connection = new AbortController();
      const on = (target, type, listener) =>
        target.addEventListener(type, listener, { capture: true, signal: this.#connection.signal });
      // Listening on the window also finds a search box that is drawn later.
      const typed = (event) => {
        if (event.target !== this.#box) return;
        this.#cancel();
        if (!event.isComposing) this.#timer = setTimeout(() => this.#show(event.target.value), PAUSE_MS);
      };
      on(window, "input", typed);
      on(window, "compositionend", typed);
      on(window, "popstate", () => this.#start(this.#inAddress));
      on(window, "pageshow", () => this.#start());
      if (document.readyState === "loading") on(document, "DOMContentLoaded", () => this.#start());
      else this.#start();
    }

    disconnectedCallback() {
      this.#connection.abort();
      this.#cancel();
    }

    attributeChangedCallback() {
      if (this.#connection) this.#start();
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

    get #inAddress() {
      return new URLSearchParams(location.search).get(this.#parameter);
    }

    #start(preferred) {
      this.#show(this.getAttribute("query") ?? (preferred || this.#box?.value || this.#inAddress || ""));
    }

    #cancel() {
      clearTimeout(this.#timer);
      this.#request?.abort();
    }

    async #show(text) {
      const query = text.trim();
      if (query === this.#request?.query && !this.#request.signal.aborted) return;
      this.#cancel();
      const { signal } = (this.#request = Object.assign(new AbortController(), { query }));
      const kinds = KINDS.filter((kind) => this.getAttribute("show")?.includes(kind) ?? true);
      const limit = Math.min(Math.max(parseInt(this.getAttribute("limit")) || 8, 1), 100);
      let found = {};
      try {
        const source = new URL(this.getAttribute("src") || DEFAULT_SOURCE, document.baseURI);
        const ask = source.pathname.endsWith(".json") ? askFiles : askServer;
        if (query && query.length <= MAX_CHARACTERS) found = await ask(source.href, query, kinds, limit, signal);
      } catch (error) {
        if (!signal.aborted) console.warn("csm-related:", error);
      }
      if (signal.aborted) return;
      // A term is shown once, under the heading that says most about it.
      const list = (kind) => (kinds.includes(kind) && found[kind]?.slice(0, limit)) || [];
      const placed = [...list("broader"), ...list("narrower")];
      const groups = kinds.map((kind) => [kind, list(kind).filter((t) => kind !== "related" || !placed.includes(t))]);
      this.#draw(groups.filter(([, terms]) => terms.length));
    }

    #draw(groups) {
      // Drawing the same links again would take the keyboard's focus away.
      if (this.#shown === (this.#shown = JSON.stringify(groups))) return;
      const wording = WORDING[this.closest("[lang]")?.lang.slice(0, 2).toLowerCase()] || WORDING.en;
      const label = (kind) => this.getAttribute(`label-${kind}`) ?? wording[kind];
      // Roles in place of <ul> and <li>, which a site's rules for prose would give bullets and margins.
      const rows = groups.map(([kind, terms]) =>
        make("div", { class: `csm-group csm-${kind}` },
          make("span", { class: "csm-label", "aria-hidden": true }, label(kind)),
          make("div", { class: "csm-terms", role: "list", "aria-label": label(kind) },
            ...terms.map((term) => make("span", { role: "listitem" }, this.#link(term, kind))))));
      if (this.#status.parentNode !== this) this.replaceChildren(this.#status);
      this.#status.nextSibling?.remove();
      if (rows.length) this.append(make("div", { role: "navigation", "aria-label": label("all") }, ...rows));
      const count = groups.flatMap(([, terms]) => terms).length;
      this.#status.textContent = count ? `${label("all")}: ${count}` : "";
    }

    #link(term, kind) {
      const link = make("a", {}, term);
      const url = this.#address(term);
      if (url.protocol.startsWith("http")) link.href = url;
      link.onclick = (event) => {
        const chosen = new CustomEvent("csm-select", { bubbles: true, cancelable: true, detail: { term, kind } });
        if (!this.dispatchEvent(chosen)) event.preventDefault();
      };
      return link;
    }

    #address(term) {
      const search = this.getAttribute("search");
      if (search?.includes("{q}")) return new URL(search.replaceAll("{q}", encodeURIComponent(term)), document.baseURI);
      // A form's fields shadow its properties, so `form.action` could be an input.
      const form = !search && this.#box?.form;
      const url = new URL(search || (form && form.getAttribute("action")) || location.pathname, document.baseURI);
      if (form) url.search = new URLSearchParams(form.getAttribute("method")?.toLowerCase() === "post" ? "" : new FormData(form));
      url.searchParams.set(this.#parameter, term);
      return url;
    }
  });
})();
