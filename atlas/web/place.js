// The browser's half of address.py: it follows links within the session, and brings back the user's place.
if (!window.atlasKeepsThePlace) {
  window.atlasKeepsThePlace = true;
  const MENU = '[data-testid="stTopNavLink"], [data-testid="stTopNavDropdownLink"], [data-testid="stSidebarNavLink"]';
  // A turn or a paragraph is known by its id or its link, and a control by its key. No language changes those.
  const TEXT = ".atlas[id], .atlas [id], .atlas a[data-page]";
  const ANCHORS = `${TEXT}, .st-key-page [class*="st-key-"]`;
  const HEADER = 64; // Pixels.
  const PATIENCE = 10_000; // Milliseconds.
  const main = () => document.querySelector(".stMain");
  const column = () => document.querySelector(".stMainBlockContainer");
  const all = (selector) => [...(main()?.querySelectorAll(selector) ?? [])];
  const top = (element) => element.getBoundingClientRect().top;
  const keyOf = (element) => element.closest('[class*="st-key-"]')?.className.match(/st-key-(\S+?)(-e[ns])?(\s|$)/)[1];
  const nameOf = (anchor) => (anchor.matches(TEXT) ? anchor.id || anchor.getAttribute("href") : keyOf(anchor));
  const anchors = () => all(ANCHORS).filter((anchor) => anchor.checkVisibility());
  const namesakes = (name) => anchors().filter((anchor) => nameOf(anchor) === name);
  const sorted = (query) => String([...new URLSearchParams(query)].sort());
  const isHere = ({ page, query }) => location.pathname.endsWith(page || "/") && sorted(query) === sorted(location.search);
  const language = () => document.querySelector('.st-key-corner [aria-checked="true"]')?.textContent.toLowerCase();
  const here = () => `${location.pathname}?${sorted(location.search)}`;

  // What Python last said that it had drawn.
  let drawn = null;
  // How the user is arriving, until the page is there: "link" or "return".
  let arrival = performance.getEntriesByType("navigation")[0]?.type === "navigate" ? "link" : "return";
  const stored = (name) => JSON.parse(sessionStorage.getItem(`atlas ${drawn?.whose} ${name}`));
  const store = (name, value) => sessionStorage.setItem(`atlas ${drawn?.whose} ${name}`, JSON.stringify(value));

  // Text that Streamlit has not yet been sent: in a form, in the question box, or under the cursor.
  const typedIn = new WeakSet();
  const fields = () => [...document.querySelectorAll('textarea, [data-testid="stTextInput"] input[type="text"]')];
  // A field with no key of its own has that of what holds it.
  const fieldName = (field) => `${keyOf(field)} ${fields().filter((one) => keyOf(one) === keyOf(field)).indexOf(field)}`;
  const isHeldBack = (field) => field.closest('[data-testid="stForm"], [data-testid="stChatInput"]');
  const isUnsent = (field) => typedIn.has(field) && (isHeldBack(field) || field === document.activeElement);
  // A field that is still loading may empty itself, so the text is put back until the user does something.
  let toRetype = {};
  const retype = () => {
    for (const field of fields().filter((one) => (toRetype[fieldName(one)] ?? one.value) !== one.value && !one.disabled)) {
      // React notices a value only through the element's own setter.
      Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, toRetype[fieldName(field)]);
      if (!isHeldBack(field)) field.focus({ preventScroll: true });
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
  };

  const place = () => {
    const inSight = anchors().filter((one) => top(one) >= HEADER && top(one) < innerHeight);
    const nearest = inSight.find((one) => one.matches(TEXT)) ?? anchors().findLast((one) => one.matches(TEXT) && top(one) < HEADER);
    const anchor = main().scrollTop > 0 && (nearest ?? inSight[0] ?? anchors().findLast((one) => top(one) < HEADER));
    return anchor && { name: nameOf(anchor), number: namesakes(nameOf(anchor)).indexOf(anchor), offset: top(anchor) };
  };

  // Two columns widen the page. The text then takes fewer lines, and the browser does not keep the place.
  const width = () => getComputedStyle(column()).maxWidth;
  const latest = { width: null, anchor: null };

  const remember = () => {
    // A page that is being emptied scrolls to its top, which is not where the user was.
    if (arrival || !isHere(drawn) || language() !== drawn.language) return;
    const anchor = place();
    if (width() === latest.width) latest.anchor = anchor;
    store(location.pathname, location.search);
    store(here(), {
      anchor,
      unfolded: all(".atlas details").map((details) => details.open),
      typed: { ...toRetype, ...Object.fromEntries(fields().filter(isUnsent).map((field) => [fieldName(field), field.value])) },
    });
  };

  // Charts and widgets load late and push the text about, so a place is held until the user moves.
  let held = null;
  const release = () => {
    held = null;
    main()?.style.removeProperty("overflow-anchor");
  };
  const adjust = () => {
    if (!held) return;
    const { scrollTop, scrollHeight, clientHeight } = main();
    if (Math.abs(scrollTop - Math.min(held.scrollTop, scrollHeight - clientHeight)) > 2) return release();
    held.move();
    held.scrollTop = main().scrollTop;
  };
  const resizing = new ResizeObserver(() => {
    adjust();
    if (width() === latest.width) return;
    if (!held && !arrival && latest.anchor) returnTo(latest.anchor);
    latest.width = width();
    remember();
  });
  const hold = (move) => {
    main().style.overflowAnchor = "none"; // Or the browser's own adjustments would pass for the user's.
    held = { move, scrollTop: main().scrollTop };
    resizing.observe(column());
    adjust();
  };
  const reveal = (target) => hold(() => (target ? all(target[0]).at(target[1] ? -1 : 0)?.scrollIntoView() : (main().scrollTop = 0)));
  const returnTo = (anchor) =>
    hold(() => {
      const found = namesakes(anchor.name)[anchor.number];
      if (found) main().scrollTop += top(found) - anchor.offset;
    });
  const restore = ({ anchor, unfolded, typed }) => {
    all(".atlas details").forEach((details, number) => (details.open = unfolded[number] ?? details.open));
    toRetype = typed;
    if (anchor) returnTo(anchor);
    else reveal(null);
  };

  // Leaving a field sends its text, which must reach this page's address before a link leads to the next one.
  let sending = null;
  const send = (field) => {
    typedIn.delete(field);
    remember();
    sending = { from: location.href };
    sending.done = new Promise((end) => setTimeout((sending.end = end), PATIENCE));
  };

  const seen = new Set();
  const notice = () => {
    if (sending?.from !== location.href) sending?.end();
    for (const { dataset } of all("[data-drawn]").filter((mark) => !seen.has(mark.dataset.drawn))) {
      seen.add(dataset.drawn);
      const now = JSON.parse(dataset.drawn);
      // A run that the user has already left may still end.
      if (!isHere(now)) continue;
      if (drawn && drawn.language !== now.language) arrival = "return";
      drawn = now;
      const left = arrival === "return" && stored(here());
      if (now.moves || (arrival && !left)) reveal(now.target);
      else if (left) restore(left);
      else if (now.inSight) hold(() => all(now.inSight)[0]?.scrollIntoView({ block: "nearest" }));
      arrival = null;
      remember();
      sending?.end();
    }
    if (Object.keys(toRetype).length) setTimeout(retype);
  };
  new MutationObserver(notice).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-drawn", "value"] });
  notice();

  const leave = (how) => {
    [arrival, toRetype] = [how, {}];
    release();
  };

  // Followed in the ordinary way, a link would start a new session, with another window.
  const follow = async (address, how) => {
    await sending?.done;
    store(location.pathname, location.search);
    remember();
    if (address !== location.href) history.pushState(null, "", address);
    leave(how);
    dispatchEvent(new PopStateEvent("popstate"));
  };

  // Some of these events do not bubble, and Streamlit stops others.
  const before = (events, act) => events.split(" ").forEach((name) => addEventListener(name, act, true));
  before("wheel touchmove pointerdown keydown", release);
  before("pointerdown keydown input", (event) => event.isTrusted && (toRetype = {}));
  before("input", (event) => typedIn.add(event.target));
  before("change", (event) => fields().includes(event.target) && !isHeldBack(event.target) && send(event.target));
  before("input toggle", () => setTimeout(remember));
  before("scroll", (event) => event.target === main() && (adjust(), remember()));
  before("popstate", (event) => leave(event.isTrusted ? "return" : (arrival ?? "link")));
  before("click", (event) => {
    const link = event.target.closest(`${MENU}, .atlas a[data-page], .atlas a[data-scroll]`);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.matches("[data-scroll]")) return reveal([link.getAttribute("href")]);
    if (!link.matches(MENU)) return follow(link.href, "link");
    event.stopPropagation();
    // Streamlit never sees the click, so its list of further pages must be closed here.
    if (link.closest('[role="menu"]')) link.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
    if (link.pathname !== location.pathname) follow(link.origin + link.pathname + (stored(link.pathname) ?? ""), "return");
  });
}
