/** Names and state come from other people, so they enter the page here, and only as text. */

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  text = "",
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), { textContent: text });
}

/** Fills a `dl`, leaving out the rows that have no value. What has not changed stays, so it can be selected. */
export function fillList(list: HTMLElement, rows: Record<string, string | undefined>): void {
  const texts = Object.entries(rows).flatMap(([term, value]) => (value === undefined ? [] : [term, value]));
  texts.forEach((text, i) => {
    const cell = list.children[i] ?? list.appendChild(make(i % 2 ? "dd" : "dt"));
    if (cell.textContent !== text) cell.textContent = text;
  });
  while (list.children.length > texts.length) list.lastElementChild!.remove();
}
