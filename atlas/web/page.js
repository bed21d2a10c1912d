// What Streamlit cannot do from Python. It is installed once for each page load.
if (!window.atlasIsListening) {
  window.atlasIsListening = true;
  // Until the page has been drawn whole, the target may be missing, or be the last page's.
  window.atlasScrollTo = (selector, index) => {
    clearTimeout(window.atlasScrolling);
    window.atlasScrolling = setTimeout(() => {
      // An open menu would be carried off the screen.
      if (document.querySelector('[data-testid="stPopoverBody"]')) return;
      const isDrawn = document.querySelector('[data-test-script-state="notRunning"], header.pending');
      if (isDrawn) [...document.querySelectorAll(selector)].at(index)?.scrollIntoView();
      else atlasScrollTo(selector, index);
    }, 200);
  };
  document.addEventListener("click", async (event) => {
    const button = event.target.closest(".atlas [data-copy]");
    if (button) {
      await navigator.clipboard.writeText(button.dataset.copy);
      button.classList.add("done");
      setTimeout(() => button.classList.remove("done"), 2000);
    }
    // Followed in the ordinary way, a link would start a new session, with another window and language.
    const link = event.target.closest(".atlas a[data-page]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      history.pushState(null, "", link.href);
      dispatchEvent(new PopStateEvent("popstate"));
    }
  });
}
