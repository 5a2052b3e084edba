// Not every browser unfolds the details that hold a link's target.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  for (let e = target; e; e = e.parentElement) {
    if (e.tagName === "DETAILS") e.open = true;
  }
  target?.scrollIntoView();
}
addEventListener("hashchange", reveal);
reveal();
