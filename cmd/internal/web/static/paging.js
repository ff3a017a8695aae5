// Lists that show their newest rows first, and more of them on request.
import { coalesced, get } from "./api.js";
import { row } from "./dom.js";

const rowsPerPage = 100;

/**
 * Returns the function that reads a list from its route and draws it. That does nothing while the pane is hidden.
 * @param {HTMLElement} pane
 * @param {string} route
 * @param {(answer: any, showMore: HTMLElement | false) => void} draw gets the row that loads older ones, if there are any.
 */
export function pagedList(pane, route, draw) {
  let limit = rowsPerPage;
  const refresh = coalesced(async () => {
    if (pane.hidden) return;
    const answer = await get(route, { limit: String(limit) });
    draw(answer, Boolean(answer.more) && row("more", showMore, "Show older ones"));
  });
  function showMore() {
    limit += rowsPerPage;
    return refresh();
  }
  return refresh;
}
