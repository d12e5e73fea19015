// A scrolling list that holds elements only for the rows in sight.

// Browsers cap an element's height; past this, a pixel of scrolling moves more than a pixel of rows.
const TALLEST_LIST = 8e6;

class Rows {
  constructor(box, height, render) {
    Object.assign(this, { box, height, render, items: [], whenEmpty: "" });
    this.window = el("div", { class: "window" });
    this.spacer = el("div", { class: "spacer" }, this.window);
    this.draw = oncePerFrame(() => this.drawNow());
    box.append(this.spacer);
    box.style.setProperty("--row", `${height}px`);
    box.addEventListener("scroll", () => this.drawNow());
    new ResizeObserver(() => this.drawNow()).observe(box);
  }

  show(items, whenEmpty) {
    Object.assign(this, { items, whenEmpty });
    this.spacer.style.height = `${Math.min(items.length * this.height, TALLEST_LIST)}px`;
    this.draw();
  }

  get scale() {
    const full = this.items.length * this.height;
    return full > TALLEST_LIST ? (full - this.box.clientHeight) / (TALLEST_LIST - this.box.clientHeight) : 1;
  }

  drawNow() {
    const top = this.box.scrollTop * this.scale;
    const first = Math.max(0, Math.floor(top / this.height) - 3);
    const last = Math.ceil((top + this.box.clientHeight) / this.height) + 3;
    const rows = this.items.slice(first, last).map(this.render);
    this.window.style.top = `${this.box.scrollTop - top + first * this.height}px`;
    this.window.replaceChildren(...(this.items.length ? rows : [empty(this.whenEmpty)]));
  }

  /** Scroll the least that leaves `margin` rows in sight on each side of the row at `index`. */
  reveal(index, margin = 1) {
    const room = Math.min(margin * this.height, (this.box.clientHeight - this.height) / 2);
    const highest = index * this.height - room;
    const lowest = (index + 1) * this.height + room - this.box.clientHeight;
    this.box.scrollTop = Math.min(highest, Math.max(lowest, this.box.scrollTop * this.scale)) / this.scale;
    this.draw();
  }
}
