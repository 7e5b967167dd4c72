// The cursor and the selected tiles of a grid. Fires "changed".

export class Selection extends EventTarget {
  cursor = null;
  #anchor = null;
  #selected = new Set();

  constructor(grid) {
    super();
    this.grid = grid;
  }

  get tiles() {
    return this.grid.tiles.filter((tile) => this.#selected.has(tile));
  }

  /** Go to a tile and select it alone, or the `range` up to it, or `toggle` it. */
  choose(tile, { range = false, toggle = false, scroll = true } = {}) {
    if (!tile) return;
    if (!range || !this.#anchor) this.#anchor = tile;
    const ends = [this.#anchor, tile].map((end) => this.grid.tiles.indexOf(end));
    const between = this.grid.tiles.slice(Math.min(...ends), Math.max(...ends) + 1);
    const selected = new Set(toggle ? this.#selected : between);
    if (toggle && !selected.delete(tile)) selected.add(tile);
    this.#point(tile, scroll);
    this.#select(selected);
  }

  /** Moves by arrows, Home and End; with Shift they select a range. */
  get keys() {
    const { grid } = this;
    const moves = {
      ArrowLeft: (at) => at - 1,
      ArrowRight: (at) => at + 1,
      ArrowUp: (at) => at - grid.columns,
      ArrowDown: (at) => Math.min(at + grid.columns, grid.tiles.length - 1),
      Home: () => 0,
      End: () => grid.tiles.length - 1,
    };
    const keys = { Escape: () => this.choose(this.cursor) };
    for (const [key, move] of Object.entries(moves)) {
      const target = () => grid.tiles[move(grid.tiles.indexOf(this.cursor))];
      keys[key] = () => this.choose(target());
      keys[`Shift+${key}`] = () => this.choose(target(), { range: true });
    }
    return keys;
  }

  #point(tile, scroll) {
    if (this.cursor) this.cursor.picture.tabIndex = -1;
    this.cursor = tile;
    tile.picture.tabIndex = 0;
    if (!document.activeElement.matches("input")) tile.picture.focus({ preventScroll: true });
    if (scroll) tile.node.scrollIntoView({ block: "nearest" });
  }

  #select(selected) {
    for (const tile of [...this.#selected, ...selected]) tile.select(selected.has(tile));
    this.#selected = selected;
    this.dispatchEvent(new Event("changed"));
  }
}
