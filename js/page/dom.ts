// Building elements. Text enters the page only as text nodes.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element(tag: string, className: string, ...children: (Node | string)[]) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

/** An empty `text` hides the element. */
export function say(id: string, text: string): void {
  byId(id).textContent = visible(text);
  byId(id).hidden = text === "";
}

/** Spells out the characters with which one name could pass for another, or reverse a line. */
function visible(text: string): string {
  const spelt = (hidden: string) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spelt);
}

export function sentence(text: string): string {
  return `${text.replace(/^(its?|the|this|there|these)\b/, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function joined(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}
