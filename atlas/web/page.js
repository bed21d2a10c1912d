// What Streamlit cannot do from Python. It is installed once for each page load.
if (!window.atlasIsListening) {
  window.atlasIsListening = true;
  const main = () => document.querySelector(".stMain");
  const place = () => `atlas-scroll ${location.pathname}${location.search}`;
  // The address whose scrolling is being remembered, and whether the user came back to it.
  let settled = null;
  let isReturning = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  let waiting;

  // Until the page has been drawn whole, the target may be missing, or be the last page's.
  const whenDrawn = (act) => {
    clearTimeout(waiting);
    waiting = setTimeout(() => {
      if (!document.querySelector('[data-test-script-state="notRunning"], header.pending')) return whenDrawn(act);
      // An open menu would be carried off the screen.
      if (!document.querySelector('[data-testid="stPopoverBody"]')) act();
      settled = place();
    }, 200);
  };
  const reveal = (selector, index) => selector && [...document.querySelectorAll(selector)].at(index)?.scrollIntoView();
  window.atlasScrollTo = (selector, index) => whenDrawn(() => reveal(selector, index));
  window.atlasArrive = (selector, index, orWhereLeft) => {
    settled = null;
    whenDrawn(() => {
      const left = sessionStorage.getItem(place());
      if (left !== null && (isReturning || orWhereLeft)) main().scrollTop = Number(left);
      else reveal(selector, index);
      isReturning = false;
    });
  };
  addEventListener("popstate", (event) => (isReturning = event.isTrusted));
  document.addEventListener("scroll", (event) => {
    if (event.target === main() && settled === place()) sessionStorage.setItem(settled, main().scrollTop);
  }, true);

  // On a phone the sidebar covers the page, so it gives way once it has been used to go somewhere.
  const closeSidebar = (from) => {
    if (innerWidth >= 768 || !from.closest('[data-testid="stSidebar"][data-collapsed="false"]')) return;
    document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  };

  document.addEventListener("click", async (event) => {
    event.target.closest(".banner")?.setAttribute("hidden", "");
    const anchor = event.target.closest(".atlas a[data-scroll]");
    if (anchor) {
      event.preventDefault();
      reveal(anchor.getAttribute("href"), 0);
    }
    // Followed in the ordinary way, a link would start a new session, with another window.
    const link = event.target.closest(".atlas a[data-page]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      history.pushState(null, "", link.href);
      dispatchEvent(new PopStateEvent("popstate"));
    }
    if (event.target.closest("a, .st-key-new-conversation button")) closeSidebar(event.target);
    const button = event.target.closest(".atlas [data-copy]");
    if (button) {
      await navigator.clipboard.writeText(button.dataset.copy);
      button.classList.add("done");
      setTimeout(() => button.classList.remove("done"), 2000);
    }
  });
}
